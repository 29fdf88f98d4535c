"""What the labs share whose steps return a path of weights."""

from linmod.arrays import Floats
from linmod.exercises.grading import Function
from linmod.language import translatable


def path_slips(train: Function) -> dict[str, Function]:
    """Return the wrong ways to record a path, which any training shares."""

    def one_array(*case: object) -> list[Floats]:
        path = train(*case)
        return [path[-1]] * len(path)

    return {
        translatable(
            "Every row is the last one: w += ... changes the array that is "
            "already in your list. Write w = w + ..., or append w.copy()."
        ): one_array,
        translatable("The path begins with the starting weights, all zero."): (
            lambda *case: train(*case)[1:]
        ),
        translatable(
            "Those are the final weights. Return the whole path, "
            "with a row for each step."
        ): lambda *case: train(*case)[-1],
    }
