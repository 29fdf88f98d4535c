"""Standard errors in one threaded pass, wherever the origin lies."""

import numpy as np

from linmod._fast.scales import middle, sample
from linmod._fast.threads import blocks, threaded_map, total
from linmod.algebra import ROUNDING
from linmod.arrays import Floats
from linmod.linear import Linear
from linmod.logistic import curvatures
from linmod.losses import softmax
from linmod.uncertainty import Collinear, inverse


def standard_errors(
    model: Linear, X: Floats, weights: Floats | None, fit_intercept: bool
) -> Floats:
    """Do `linmod.uncertainty.standard_errors`, with a row for each score.

    Without an intercept, there is no column for one. `Collinear` names
    columns of the result.
    """
    x0, n_scores = int(fit_intercept), max(np.size(model.b) - 1, 1)
    origin, width = middle(sample(X, 33)) * x0, X.shape[1] + x0

    def block(rows: slice) -> Floats:
        # NumPy scales a few long rows far faster than many short ones.
        A = np.empty((width, len(X[rows])))
        A[:x0], A[x0:] = 1, X[rows].T
        s = np.dot(model.w.T, A[x0:]).T + model.b
        A[x0:] -= origin[:, None]
        return _hessian(A, s, 1.0 if weights is None else weights[rows])

    with threaded_map(X.size * n_scores) as each:
        H = total(each, block, blocks(len(X), min(width * n_scores, 128) * 4))
        shift = np.append(np.zeros(x0), origin)
        noise = np.outer(H.diagonal()[::width], (ROUNDING * shift) ** 2)
        try:
            C = inverse(H, noise.ravel())
        except Collinear as flat:
            raise Collinear(
                sorted({j % width for j in flat.involved})
            ) from None
    variances = C.diagonal().reshape(n_scores, width).copy()
    if fit_intercept:  # b is the centred model's bias, less origin @ w
        mix, C = np.append(1, -origin), C.reshape(2 * variances.shape)
        variances[:, 0] = np.einsum("i,kikj,j->k", mix, C, mix)
    return np.sqrt(variances)


def _hessian(A: Floats, s: Floats, v: Floats | float) -> Floats:
    """Sum over the columns of A, for each class but the first; spoils A."""
    if s.ndim == 1:
        A *= np.sqrt(v * curvatures(s))
        return np.dot(A, A.T)
    p, width = softmax(s).T[1:], len(A)
    B = ((np.sqrt(v) * p)[:, None] * A).reshape(-1, len(s))
    H = -np.dot(B, B.T)
    for k, h in enumerate(v * p * (1 - p)):
        own = slice(k * width, (k + 1) * width)
        H[own, own] = np.dot(A * h, A.T)
    return H
