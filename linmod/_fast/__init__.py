"""What the estimators need for large or awkward data.

Each path here is the mathematics compiled, or another algorithm on the same
formulas. Nothing in this folder is public, and none of it is pickled.
"""
