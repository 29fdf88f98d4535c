"""Repack the standard library and NumPy, so that the browser starts sooner.

bytecode.js runs this in Pyodide. Each module that a start imports gets its
bytecode, and NumPy loses the files that only its developers use.
"""

import marshal
import re
import shutil
import site
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

UNUSED = re.compile(r"/tests/|\.(a|h|pxd|pyi)$")
# Python takes bytecode with these flags without a look at its source.
HEADER = MAGIC_NUMBER + (1).to_bytes(12, "little")


def repack(
    source: str, home: str, target: str, place: Callable[[str], str]
) -> None:
    """Copy a zip of modules that are imported from ``home``."""
    modules = list(sys.modules.values())
    imported = {getattr(module, "__file__", None) for module in modules}
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            if UNUSED.search(name):
                continue
            new.writestr(ZipInfo(name), old.read(name), ZIP_DEFLATED, 9)
            path = f"{home}/{name}"
            if name.endswith(".py") and path in imported:
                code = compile(old.read(name), path, "exec")
                data = HEADER + marshal.dumps(code)
                new.writestr(ZipInfo(place(name)), data, ZIP_DEFLATED, 9)


if __name__ == "__main__":
    (packages,) = site.getsitepackages()
    (library,) = (path for path in sys.path if path.endswith(".zip"))
    shutil.unpack_archive("/numpy.whl", packages, "zip")
    for name in "pkgutil", "numpy.ma", "numpy.random", "runtime.playground":
        import_module(name)
    import_module("runtime.exercise").run("def f(): 0\ncheck(f)", "zh", "f")
    # In a zip, Python looks for bytecode beside the source.
    repack(library, library, "/target/python_stdlib.zip", "{}c".format)
    repack("/numpy.whl", packages, "/target/numpy.zip", cache_from_source)
