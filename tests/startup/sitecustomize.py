"""Each Python that ``make test`` starts, kernels too, runs this first."""

import gc
import sys

# By default, searching loaded modules and parsed pages for cycles takes up to
# a sixth of the time.
gc.set_threshold(100_000)

# If it can, jsonschema spends a second on importing this grammar of web
# addresses, which no notebook's schema uses.
sys.modules["rfc3987_syntax"] = None
