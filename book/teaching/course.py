"""The course's folder, and nbgrader's work on it."""

import hashlib
import json
import logging
import shutil
import warnings
from concurrent.futures import ThreadPoolExecutor, wait
from io import StringIO
from pathlib import Path
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader.api import Base, Gradebook
from nbgrader.converters import BaseConverter, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import NullPool, create_engine, inspect
from sqlalchemy.exc import SAWarning
from traitlets.config.loader import PyFileConfigLoader

CONFIG = Path(__file__).with_name("nbgrader_config.py")
# Whoever tries the course out can use this id, which is on every list.
EXAMPLE = "example"
# In the main thread, nbclient would take Ctrl-C for a notebook's failure.
_WORKER = ThreadPoolExecutor(1)


class Course:
    """A folder that nbgrader's own commands can work on too."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        (self.root / "inbox").mkdir(parents=True, exist_ok=True)
        if not (self.root / CONFIG.name).exists():
            shutil.copy(CONFIG, self.root)
        loader = PyFileConfigLoader(CONFIG.name, str(self.root))
        self.config = loader.load_config()
        _create_gradebook(CourseDirectory(config=self.config).db_url)

    def gradebook(self) -> Gradebook:
        folder = CourseDirectory(config=self.config)
        return Gradebook(folder.db_url, folder.course_id)

    def students(self) -> list[str]:
        with self.gradebook() as gradebook:
            return [student.id for student in gradebook.students]

    def source(self, name: str) -> Path:
        return self.root / "source" / name / f"{name}.ipynb"

    def key(self, file: str) -> dict[str, Any]:
        path = self.root / "key" / file
        return json.loads(path.read_text("utf-8")) if path.exists() else {}

    def digest(self, *files: Path, more: object = None) -> str:
        """Hash what a step depends on, to tell whether it must be redone."""
        contents = [
            file.is_file() and file.read_bytes()
            for file in [self.root / CONFIG.name, *files]
        ]
        return hashlib.sha256(repr([contents, more]).encode()).hexdigest()

    def run(
        self, step: type[BaseConverter], name: str, student: str = "*"
    ) -> str:
        """Run one of nbgrader's steps; if it fails, return its log's path."""
        folder = CourseDirectory(
            config=self.config, assignment_id=name, student_id=student
        )
        log, lines = logging.Logger("nbgrader", logging.INFO), StringIO()
        log.addHandler(logging.StreamHandler(lines))
        converter = step(coursedir=folder, config=self.config, log=log)
        converter.force = True
        # nbgrader's own use of its database, which no teacher can mend
        with warnings.catch_warnings(action="ignore", category=SAWarning):
            running = _WORKER.submit(converter.start)
            try:
                running.result()
            except NbGraderException:
                file = Path("logs", f"{student}-{name}.txt".removeprefix("*-"))
                (self.root / "logs").mkdir(exist_ok=True)
                (self.root / file).write_text(lines.getvalue(), "utf-8")
                return str(file)
            finally:
                wait([running])
        return ""


def _create_gradebook(url: str) -> None:
    """nbgrader would ask the program alembic, which takes seconds to start."""
    with create_engine(url, poolclass=NullPool).begin() as database:
        if not inspect(database).get_table_names():
            Base.metadata.create_all(database)
            versions = ScriptDirectory(ALEMBIC_DIR)
            MigrationContext.configure(database).stamp(versions, "head")


def holds(stamp: Path, digest: str) -> bool:
    return stamp.exists() and stamp.read_text("ascii") == digest
