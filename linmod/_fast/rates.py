"""Gradient methods that choose their own learning rate.

No single rate suits columns in different units. So these functions take
their steps on whitened features, where the right rate is known, and
convert the result back.
"""

from typing import Any

import numpy as np

from linmod import sgd
from linmod._fast.compiled import quickest
from linmod._fast.whitening import (
    SAFE_RATE,
    Spread,
    Whitened,
    moments,
    spread_of,
)
from linmod.arrays import Floats, Labels
from linmod.linear import Linear, Run
from linmod.logistic import gradient_descent


def automatic_descent(
    X: Floats, y: Labels, *, alpha: float, init: Linear, **options: Any
) -> Run:
    """Do `gradient_descent` at the largest rate that cannot overshoot."""
    spread = spread_of(X, options["sample_weight"])
    data = Whitened(X, spread, alpha, options["fit_intercept"])
    run = gradient_descent(
        data.Z[:, 1:],
        y,
        # Softmax has twice the curvature, and the groups may be correlated.
        learning_rate=SAFE_RATE / init.w.ndim / len(spread),
        alpha=data.alpha[:, None] if init.w.ndim == 2 else data.alpha,
        init=data.express(init),
        **options,
    )
    return data.restore(run, init)


def automatic_sgd(
    data: Whitened,
    y: Floats,
    start: Linear,
    *,
    max_epochs: int,
    batch_size: int,
    n_seen: int | None = None,
    **options: Any,
) -> Run:
    """Do SGD at a rate that falls smoothly to zero at the last step.

    A stream that has had ``n_seen`` rows has no known end, so there the rate
    falls as 1/t, and the penalty is shared among all the rows so far.
    """
    n_steps = sgd.count_steps(len(y), batch_size, max_epochs, None)
    # A bold first rate: the squared length of a row of Z is about its rank.
    rate = min(SAFE_RATE, 12 * batch_size / (data.rank + 1))

    def schedule(t: np.ndarray) -> Floats:
        if n_seen is None:
            return rate * (1 - t / n_steps) ** 2
        return 1 / (4 / rate + (n_seen / batch_size + t) / 40)

    alpha = data.alpha * len(y) / ((n_seen or 0) + len(y))
    walk = sgd.Walk(
        data.Z, y, schedule, batch_size, alpha, quickest(sgd.sgd_pass)
    )
    run = walk.run(data.express(start).augmented(), n_steps, **options)
    return data.restore(run, start)


def carry_over(
    model: Linear, old: Spread, new: Spread, fit_intercept: bool
) -> Linear:
    """Shrink the weight of each column whose spread has grown.

    The first rows of a stream may happen to lie close together. Weights
    that suited them would be huge on the rest.
    """
    mean, before = moments(old, fit_intercept)
    after = moments(new, fit_intercept)[1]
    grown = np.isfinite(after) & (after > np.sqrt(2) * before)
    w = model.w.copy()
    w.T[..., grown] *= np.sqrt(2) * before[grown] / after[grown]
    return Linear(w, model.b + mean @ (model.w - w))
