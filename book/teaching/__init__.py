"""What a lecturer needs and a reader does not. None of it is on the site."""

import sys

# jsonschema, which nbformat imports, spends over a second on this optional
# grammar of web addresses. No schema of a notebook needs it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
