import pytest

from linmod.exercises import exercises, own


@pytest.fixture(autouse=True)
def only_the_books_exercises():
    yield
    while own._added:
        del exercises()[own._added.pop()]
