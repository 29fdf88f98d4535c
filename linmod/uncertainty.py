"""How sure the weights of a logistic regression are.

The formulas hold at the maximum of the likelihood, with no penalty, for
independent examples, and for N large beside the number of weights.
"""

from math import erfc, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from linmod import inputs
from linmod.arrays import Floats
from linmod.language import tr
from linmod.linear import Linear
from linmod.logistic import hessian


def standard_errors(
    model: Linear, X: ArrayLike, weights: Floats | None = None
) -> Floats:
    """Return the standard error of each weight, the bias first."""
    X = inputs.features(X)
    N = len(X) if weights is None else np.sum(weights)
    H = N * hessian(model, X, weights)  # of the summed error, not the mean
    covariance = inverse(against_first_class(H, model))
    return np.sqrt(covariance.diagonal()).reshape(coefficients(model).shape)


@np.errstate(over="ignore")
def wald(
    coef: Floats, std_err: Floats, level: float = 0.95
) -> dict[str, Floats]:
    """Return the columns of a summary: Wald's test and interval."""
    inputs.check_number("level", level, positive=True, at_most=1 - 1e-12)
    z = coef / std_err
    reach = NormalDist().inv_cdf((1 + level) / 2) * std_err  # 1.96 at 95%
    return {
        "coef": coef,
        "std_err": std_err,
        "z": z,
        "p": np.vectorize(erfc)(np.abs(z) / sqrt(2)),  # both normal tails
        "lower": coef - reach,
        "upper": coef + reach,
        "odds_ratio": np.exp(coef),
    }


def coefficients(model: Linear) -> Floats:
    """Return the weights that have standard errors, the bias first.

    Of K scores only the differences matter, so each later class is set
    against the first, and the shape is (d + 1, K - 1). The result of
    `standard_errors` has the same shape; its ``weights`` count rows.

    >>> from linmod.logistic import logistic_regression
    >>> X, y = [[0]] * 4 + [[1]] * 4, [-1, -1, 1, 1, -1, 1, 1, 1]
    >>> model = logistic_regression(X, y)
    >>> table = wald(coefficients(model), standard_errors(model, X))
    >>> table["odds_ratio"].round(3), table["std_err"].round(3)
    (array([1., 3.]), array([1.   , 1.528]))
    """
    w = model.augmented()
    return w if w.ndim == 1 else w[:, 1:] - w[:, :1]


def against_first_class(H: Floats, model: Linear) -> Floats:
    """Return the part of a Hessian that belongs to the `coefficients`."""
    if model.w.ndim == 1:
        return H
    later = np.arange(len(H)) % model.w.shape[1] > 0
    return H[np.ix_(later, later)]


class Collinear(ValueError):
    """The likelihood is flat along some mix of the ``involved`` weights."""

    def __init__(self, involved: list[int]):
        super().__init__(involved)
        self.involved = involved

    def __str__(self) -> str:
        return tr(
            "the weights {involved}, counting the bias as 0, have no "
            "standard errors: their columns are constant or collinear, or "
            "nearly so",
            involved=self.involved,
        )


def inverse(H: Floats, noise: Floats | float = 0.0) -> Floats:
    """Invert a Hessian, or raise `Collinear` if under five digits survive.

    ``noise`` is what rounding in the data may have added to the diagonal.

    >>> inverse(np.diag([4.0, 1e-30])).diagonal()
    array([2.5e-01, 1.0e+30])
    """
    unit = np.sqrt(np.where(H.diagonal() > 0, H.diagonal(), 1))
    scaled = H / unit / unit[:, None]
    firm = scaled - np.diag(1e-11 + noise / unit**2)
    try:
        np.linalg.cholesky(firm)
    except np.linalg.LinAlgError:
        values, axes = np.linalg.eigh(firm)
        flat = np.abs(axes[:, values <= max(values[0], 0)]).max(axis=1)
        raise Collinear(np.flatnonzero(flat > 1e-3).tolist()) from None
    return np.linalg.inv(scaled) / unit / unit[:, None]
