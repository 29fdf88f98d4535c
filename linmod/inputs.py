"""The checks that every training function makes on its input.

Each returns its argument in the form that the mathematics expects, or
raises a ``ValueError`` that names the cause. An array that is already in
that form is not copied, so callers must not write to it.
"""

from collections.abc import Collection
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linmod.algebra import typical_size
from linmod.arrays import Floats, Ints, Labels
from linmod.language import tr, translatable
from linmod.language.relayed import retold

MAX_CLASSES = 1000

# The square of a shorter column is too near underflow to work with.
TINY = 1e-145

HAS_NAN = translatable(
    "{name} contains NaN at index {index}; drop or fill missing values"
)
HAS_INFINITY = translatable(
    "{name} contains infinity at index {index}; drop or replace it"
)


def real_array(name: str, values: ArrayLike) -> Floats:
    """Return ``values`` as float64.

    >>> real_array("X", [1, True])
    array([1., 1.])
    """
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(tr("its type is {dtype}", dtype=array.dtype))
        return array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            tr(
                "{name} must hold real numbers: {error}",
                name=name,
                error=retold(str(error)),
            )
        ) from None


def check_finite(name: str, values: Floats) -> None:
    """Refuse NaN, infinity, and numbers whose squares overflow.

    >>> check_finite("X", np.array([[1.0, np.nan]]))
    Traceback (most recent call last):
    ValueError: X contains NaN at index [0, 1]; drop or fill missing values
    """
    flat = values.ravel(order="K")
    if isfinite(np.vdot(flat, flat)):
        return
    for found, message in (np.isnan, HAS_NAN), (np.isinf, HAS_INFINITY):
        if (bad := found(values)).any():
            index = list(map(int, np.unravel_index(bad.argmax(), bad.shape)))
            raise ValueError(tr(message, name=name, index=index))
    raise ValueError(
        tr(
            "{name} holds values as large as {largest:.0e}, whose squares "
            "overflow; rescale it",
            name=name,
            largest=np.abs(flat).max(),
        )
    )


def features(X: ArrayLike) -> Floats:
    """Return X as a finite float64 array of shape (N, d), with N, d >= 1.

    >>> features([[1, 2]])
    array([[1., 2.]])
    """
    X = real_array("X", X)
    if X.ndim != 2:
        raise ValueError(
            tr(
                "X must have shape (examples, features), not {found}; for a "
                "single feature use X.reshape(-1, 1)",
                found=X.shape,
            )
        )
    if X.size == 0:
        raise ValueError(
            tr("X has no columns: its shape is {found}", found=X.shape)
            if len(X)
            else tr("X has no rows: its shape is {found}", found=X.shape)
        )
    check_finite("X", X)
    return X


def one_per_row(name: str, values: ArrayLike, n_rows: int) -> Any:
    """Return ``values`` as an array of shape (n_rows,).

    >>> one_per_row("y", [1, -1], 3)
    Traceback (most recent call last):
    ValueError: X has 3 rows, so y must have shape (3,), not (2,)
    """
    values = np.asarray(values)
    if values.shape != (n_rows,):
        raise ValueError(
            tr(
                "X has {n_rows} rows, so {name} must have shape ({n_rows},), "
                "not {found}",
                n_rows=n_rows,
                name=name,
                found=values.shape,
            )
        )
    return values


def binary_data(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return the `features` X and the labels y, each -1.0 or +1.0.

    One of the two labels may be absent, as in a batch of a stream.

    >>> binary_data([[0], [1]], [0, 1])
    Traceback (most recent call last):
    ValueError: the labels y must be -1 or +1, but one is 0
    """
    X = features(X)
    y = real_array("y", one_per_row("y", y, len(X)))
    if (wrong := np.abs(y) != 1).any():
        raise ValueError(
            tr(
                "the labels y must be -1 or +1, but one is {label:g}",
                label=y[wrong][0],
            )
        )
    return X, y


def signs(y: ArrayLike) -> Floats:
    """Return labels of any shape, each -1.0 or +1.0.

    >>> signs([1, -1])
    array([ 1., -1.])
    """
    y = np.asarray(y)
    wrong = (y != 1) & (y != -1)
    if np.count_nonzero(wrong):
        raise ValueError(
            tr(
                "Labels must be +1 or -1, but y holds {label!r}. For labels "
                "0 and 1, pass 2 * y - 1.",
                label=y[wrong].tolist()[0],
            )
        )
    return y.astype(float, copy=False)


def labels_for(
    y: ArrayLike, shape: tuple[int, ...], n_scores: int | None = None
) -> Labels:
    """Return labels of the given shape: ±1, or below a model's ``n_scores``.

    A single label stands for every row.

    >>> labels_for([[1], [-1]], (2,))
    Traceback (most recent call last):
    ValueError: y must have shape (2,), a label for each row of X, not (2, 1)
    """
    y = np.asarray(y)
    if y.ndim == 0:
        y = np.full(shape, y)
    if y.shape != shape:
        raise ValueError(
            tr(
                "y must have shape {shape}, a label for each row of X, not "
                "{found}",
                shape=shape,
                found=y.shape,
            )
        )
    if n_scores is None:
        return signs(y)
    return class_indices(y.ravel(), n_scores)[0].reshape(shape)


def class_indices(
    y: ArrayLike, n_classes: int | None = None
) -> tuple[Ints, int]:
    """Return the labels y as integers in 0..K-1, and K.

    Without ``n_classes``, K is one more than the largest label.

    >>> y, K = class_indices([0.0, 2.0])
    >>> y.tolist(), K
    ([0, 2], 3)
    """
    y = np.asarray(y)
    if y.ndim != 1 or y.size == 0:
        raise ValueError(
            tr("y must have shape (N,) with N > 0, not {found}", found=y.shape)
        )
    if y.dtype.kind not in "iu":
        y = real_array("y", y)
        check_finite("y", y)
        if (y % 1).any():
            raise ValueError(tr("the labels y must be whole numbers, 0..K-1"))
    lowest, highest = int(y.min()), int(y.max())
    K = highest + 1 if n_classes is None else n_classes
    if lowest < 0 or highest >= K:
        raise ValueError(
            tr(
                "the labels y must be 0..{last}, but one is {label}",
                last="K-1" if n_classes is None else K - 1,
                label=lowest if lowest < 0 else highest,
            )
        )
    check_class_count(K)
    return y.astype(np.intp, copy=False), K


def class_labels(
    y: ArrayLike, n_rows: int, n_classes: int | None = None
) -> tuple[Ints, int]:
    """Do as `class_indices` does, but take labels ±1 for classes 0 and 1.

    >>> y, K = class_labels([1, -1], 2)
    >>> y.tolist(), K
    ([1, 0], 2)
    """
    y = one_per_row("y", y, n_rows)
    if (y == -1).any() and (np.abs(y) == 1).all():
        y, n_classes = y > 0, n_classes or 2
    return class_indices(y, n_classes)


def check_class_count(n_classes: int) -> None:
    """Refuse more than `MAX_CLASSES` classes.

    >>> check_class_count(10)
    """
    if n_classes > MAX_CLASSES:
        raise ValueError(
            tr(
                "y has {n_classes:,} classes and the limit is {limit:,}; is "
                "it an ID column or a measurement?",
                n_classes=n_classes,
                limit=MAX_CLASSES,
            )
        )


def class_data(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints, int]:
    """Return the `features` X, the labels y in 0..K-1, and K.

    There must be at least two classes, and an example of each.

    >>> class_data([[0], [1]], [1, 2])
    Traceback (most recent call last):
    ValueError: the labels y must be 0..K-1, but class 0 has no example
    """
    X = features(X)
    y, K = class_indices(one_per_row("y", y, len(X)))
    check_every_class(np.bincount(y))
    return X, y, K


def regression_data(X: ArrayLike, targets: ArrayLike) -> tuple[Floats, Floats]:
    """Return the `features` X, and finite targets (N,) or (N, K).

    >>> regression_data([[0], [1]], [0.5, 2])[1]
    array([0.5, 2. ])
    """
    X, T = features(X), real_array("targets", targets)
    if T.ndim not in (1, 2) or len(T) != len(X) or T.size == 0:
        raise ValueError(
            tr(
                "X has {n_rows} rows, so targets must have shape ({n_rows},) "
                "or ({n_rows}, K), not {found}",
                n_rows=len(X),
                found=T.shape,
            )
        )
    check_finite("targets", T)
    return X, T


def check_every_class(counts: Floats | Ints) -> None:
    """Require at least two classes, and an example of each.

    >>> check_every_class(np.array([3, 1]))
    """
    if np.count_nonzero(counts) < 2:
        raise ValueError(tr("y has only one class; at least two are needed"))
    if not counts.all():
        raise ValueError(
            tr(
                "the labels y must be 0..K-1, but class {k} has no example",
                k=counts.argmin(),
            )
        )


def example_weights(
    sample_weight: ArrayLike | None, n_rows: int
) -> Floats | None:
    """Return one weight >= 0 for each row, or None if none was given.

    >>> example_weights([1, 0, 2], 3)
    array([1., 0., 2.])
    """
    if sample_weight is None:
        return None
    weights = real_array("sample_weight", sample_weight)
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    check_finite(
        "sample_weight", one_per_row("sample_weight", weights, n_rows)
    )
    if weights.min() < 0:
        raise ValueError(tr("sample_weight must not be negative"))
    if not weights.any():
        raise ValueError(tr("sample_weight is zero for every row"))
    return weights


def weighted_rows(
    X: Floats, y: Any, sample_weight: ArrayLike | None
) -> tuple[Floats, Any, Floats | None]:
    """Return X, y and their `example_weights`, less the rows of weight 0.

    >>> weighted_rows(np.array([[5.0], [6.0]]), np.array([0, 1]), [0, 2])[0]
    array([[6.]])
    """
    weights = example_weights(sample_weight, len(X))
    if weights is None or weights.all():
        return X, y, weights
    check_finite("X", X)
    return X[weights > 0], y[weights > 0], weights[weights > 0]


def shares(weights: ArrayLike | None, n_rows: int) -> Floats:
    """Return each row's share in a mean: 1/N, or in proportion to weights.

    >>> shares(None, 2), shares([3, 1], 2)
    (array([0.5, 0.5]), array([0.75, 0.25]))
    """
    v = example_weights(weights, n_rows)
    return np.full(n_rows, 1 / n_rows) if v is None else v / v.sum()


def examples(
    model: Any, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None
) -> tuple[Floats, Labels, Floats]:
    """Return X, labels that suit the model, and `shares` to weigh scores by.

    >>> from linmod.linear import Linear
    >>> examples(Linear(np.ones((1, 3))), [[5.0]], [2], None)[2]
    array([[1.]])
    """
    X, classes = real_array("X", X), np.shape(model.w)[1:]
    y, share = labels_for(y, X.shape[:1], *classes), shares(weights, len(X))
    return X, y, share[:, None] if classes else share


def scored_data(
    X: ArrayLike, y: ArrayLike, multinomial: bool
) -> tuple[Floats, Labels, tuple[int, ...]]:
    """Return `class_data` or `binary_data`, and the shape of their weights.

    >>> scored_data([[0], [1], [2]], [0, 1, 2], multinomial=True)[2]
    (1, 3)
    """
    if multinomial:
        X, indices, K = class_data(X, y)
        return X, indices, (X.shape[1], K)
    X, y = binary_data(X, y)
    return X, y, X.shape[1:]


def starting_weights(
    init: Any, shape: tuple[int, ...], fit_intercept: bool
) -> Floats:
    """Return the augmented weights of ``init``, or zeros if it is None.

    ``shape`` is that of the weights without the bias. The result is a copy.

    >>> starting_weights(None, (2,), True)
    array([0., 0., 0.])
    """
    check_choice("fit_intercept", fit_intercept, (True, False))
    start = np.zeros((shape[0] + 1, *shape[1:]))
    if init is None:
        return start
    if not (hasattr(init, "w") and hasattr(init, "b")):
        raise ValueError(
            tr("init must be a Linear or None, not {init!r}", init=init)
        )
    w, b = real_array("init", init.w), real_array("init", init.b)
    if w.shape != shape or b.shape not in ((), shape[1:]):
        raise ValueError(
            tr(
                "init must have weights of shape {shape} and a bias of shape "
                "{bias}, not {w} and {b}",
                shape=shape,
                bias=shape[1:],
                w=w.shape,
                b=b.shape,
            )
        )
    if b.any() and not fit_intercept:
        raise ValueError(tr("init has a bias, but fit_intercept is False"))
    start[0], start[1:] = b, w
    check_finite("init", start)
    return start


def check_number(
    name: str,
    value: Any,
    *,
    positive: bool = False,
    at_most: float = inf,
) -> None:
    """Require a finite number that is >= 0, or > 0 if ``positive``.

    >>> check_number("alpha", -1)
    Traceback (most recent call last):
    ValueError: alpha must be a finite number >= 0, not -1
    """
    number = float(value) if isinstance(value, Real) else inf
    if (
        isinstance(value, bool)
        or not isfinite(number)
        or not 0 <= number <= at_most
        or (positive and number == 0)
    ):
        message = (
            translatable(
                "{name} must be a finite number {low} and <= {high:.15g}, "
                "not {value!r}"
            )
            if at_most < inf
            else translatable(
                "{name} must be a finite number {low}, not {value!r}"
            )
        )
        low = "> 0" if positive else ">= 0"
        raise ValueError(
            tr(message, name=name, low=low, high=at_most, value=value)
        )


def check_integer(name: str, value: Any, *, at_least: int = 1) -> None:
    """Require an integer that is not below ``at_least``.

    >>> check_integer("max_iter", 2.5)
    Traceback (most recent call last):
    ValueError: max_iter must be an integer >= 1, not 2.5
    """
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or value < at_least:
        raise ValueError(
            tr(
                "{name} must be an integer >= {at_least}, not {value!r}",
                name=name,
                at_least=at_least,
                value=value,
            )
        )


def check_no_underflow(A: Floats, lengths: Floats) -> None:
    """Refuse a column of A that varies, but whose squares underflow."""
    if lengths.min() < TINY and A[:, lengths < TINY].any():
        raise ValueError(
            tr(
                "a column of X varies by less than {tiny:g}, so its squares "
                "underflow; rescale it",
                tiny=TINY,
            )
        )


def check_within_reach(deviations: Floats, multinomial: bool) -> None:
    """Refuse a value so far out that a Hessian would lose the other rows."""
    distances = np.abs(deviations).max(axis=0) / typical_size(deviations)
    if distances.max() > (1e10 if multinomial else 1e14):
        raise ValueError(
            tr(
                "column {column} of X has a value {times:.0e} times as far "
                "out as its others; drop or fill it, or use the estimator "
                "LogisticRegression",
                column=distances.argmax(),
                times=distances.max(),
            )
        )


def check_stopping_rule(tol: Any, max_iter: Any) -> None:
    """Require a tolerance and a number of steps.

    >>> check_stopping_rule(1e-8, 100)
    """
    check_number("tol", tol)
    check_integer("max_iter", max_iter)


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Require one of ``choices``.

    >>> check_choice("fit_intercept", "yes", (True, False))
    Traceback (most recent call last):
    ValueError: fit_intercept must be one of True, False, not 'yes'
    """
    if not np.isscalar(value) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(
            tr(
                "{name} must be one of {listed}, not {value!r}",
                name=name,
                listed=listed,
                value=value,
            )
        )
