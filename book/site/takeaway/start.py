"""Open the notebooks in JupyterLab, after installing it the first time."""

import hashlib
import sys
from contextlib import suppress

try:
    import install
except ModuleNotFoundError:  # Windows runs a file from inside a zip alone
    sys.exit("Unpack the whole zip first. 请先解压整个压缩包。")

# Holds the wheel's hash, so that a newer zip unpacked here is installed.
READY = install.ENVIRONMENT / ".ready"


def main() -> None:
    wanted = hashlib.sha256(install.wheel().read_bytes()).hexdigest()
    installed = READY.exists() and READY.read_text("ascii")
    if installed != wanted or not install.is_sound():
        install.install()
        READY.write_text(wanted, "ascii")
    install.run(install.PYTHON, "jupyterlab", "chapters", *sys.argv[1:])


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
