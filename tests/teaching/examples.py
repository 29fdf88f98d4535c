"""The file of exercises that the teachers' page shows."""

import re

from book.authoring import notebooks


def teachers_file(folder, language):
    page = notebooks.read("teachers", language)
    text = "\n".join(cell.source for cell in page.cells)
    blocks = re.findall(r"```python\n(.*?)```", text, re.S)
    (code,) = (block for block in blocks if "EXERCISES" in block)
    (file := folder / "week-3.py").write_text(code, "utf-8")
    return file
