"""Install the book's pinned packages into ``.venv``, beside this file.

It serves a clone and the zip of notebooks alike. An old Python must get as
far as the version check, so it uses no syntax newer than 3.6.
"""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin") / "python"


def say(message: str) -> None:
    encoding = sys.stdout.encoding
    print(message.encode(encoding, "replace").decode(encoding), flush=True)


def check_version() -> None:
    if not (3, 11) <= sys.version_info[:2] <= (3, 15):
        found = f"Python {sys.version.split()[0]} ({sys.executable})"
        with_make = "\n    make PYTHON=python3.13"
        sys.exit(
            f"Python 3.11 to 3.15 is needed, and this is {found}.\n"
            f"需要 Python 3.11 至 3.15，现在用的是 {found}。\n"
            "Run this with another. 请换一个 Python 再运行。"
            + (with_make if "MAKELEVEL" in os.environ else "")
        )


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


def is_sound() -> bool:
    """Say whether ``.venv`` has pip, and a Python that suits and starts."""
    code = "import install, pip; install.check_version()"
    check = [str(PYTHON), "-B", "-c", code]
    try:
        subprocess.check_output(check, cwd=HERE, stderr=subprocess.STDOUT)
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


def wheel() -> Path:
    wheels = sorted(HERE.glob("linmod-*.whl"), key=os.path.getmtime)
    if not wheels:
        sys.exit("Unpack the whole zip first. 请先解压整个压缩包。")
    return wheels[-1]


def install() -> None:
    """Bring ``.venv`` up to date; replace it if it cannot be used."""
    is_clone = (HERE / "pyproject.toml").exists()
    wanted = ["-e", ".[book,test]"] if is_clone else [wheel(), "jupyterlab"]
    # pip would not replace a wheel by another of the same version.
    if not (is_clone and is_sound()):
        check_version()
        say("Making .venv. 正在创建 .venv。")
        run(sys.executable, "venv", "--clear", ENVIRONMENT)
    say("Installing; this takes a few minutes. 正在安装，需要几分钟。")
    run(PYTHON, "pip", "install", "-c", "constraints.txt", *wanted)
    # JupyterLab hides the sliders of a notebook that it does not trust.
    # Jupyter prints each path, and this folder's may not be printable.
    found = HERE.glob("chapters/*/*.ipynb")
    run(PYTHON, "jupyter", "trust", *(n.relative_to(HERE) for n in found))


if __name__ == "__main__":
    install()
