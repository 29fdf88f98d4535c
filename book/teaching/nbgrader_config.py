"""nbgrader's settings for this course. Your changes to the copy are kept."""

from pathlib import Path

c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "linmod"
c.ClearSolutions.code_stub = {"python": "raise NotImplementedError"}

# Seconds for each cell. An endless loop that keeps a path fills the memory.
c.Execute.timeout = 15
# Else each kernel prints a warning about its connection to this machine.
c.Execute.extra_arguments = ["--log-level=ERROR"]
