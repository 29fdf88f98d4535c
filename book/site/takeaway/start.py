"""Open the notebooks in JupyterLab, after installing it the first time."""

import hashlib
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin") / "python"
# Holds the wheel's hash, so that a newer zip unpacked here is installed.
READY = ENVIRONMENT / ".ready"


def run(python: object, *arguments: object) -> None:
    command = [str(word) for word in (python, "-m", *arguments)]
    # Kernels and Jupyter's commands are found on PATH.
    path = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    variables = {**os.environ, "PATH": path}
    if subprocess.run(command, cwd=HERE, env=variables).returncode:
        sys.exit(
            "That step failed; the cause is above. Run this again to retry.\n"
            "这一步失败了，原因见上方。再次运行即可重试。"
        )


def install(wheel: Path) -> None:
    print("Installing; this takes a few minutes. 正在安装，需要几分钟。")
    run(sys.executable, "venv", "--clear", ENVIRONMENT)
    run(PYTHON, "pip", "install", "-c", "constraints.txt", wheel, "jupyterlab")
    # JupyterLab hides the sliders of a notebook that it does not trust.
    run(PYTHON, "jupyter", "trust", *HERE.glob("chapters/*/*.ipynb"))


def main() -> None:
    if not (3, 11) <= sys.version_info[:2] <= (3, 15):
        sys.exit("Python 3.11 to 3.15 is needed. 需要 Python 3.11 至 3.15。")
    wheels = sorted(HERE.glob("linmod-*.whl"), key=os.path.getmtime)
    if not wheels:
        sys.exit("Unpack the whole zip first. 请先解压整个压缩包。")
    installed = hashlib.sha256(wheels[-1].read_bytes()).hexdigest()
    if not READY.exists() or READY.read_text() != installed:
        install(wheels[-1])
        READY.write_text(installed)
    run(PYTHON, "jupyterlab", "chapters", *sys.argv[1:])


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
