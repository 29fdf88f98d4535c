"""Errors of a score ``s`` against a label ``y`` of +1 or -1.

Each error works elementwise and has the shape that its arguments
broadcast to. With ``y`` left at 1, it is the error as a function of ys.
"""

import numpy as np
from numpy.typing import ArrayLike

from linmod.arrays import Floats
from linmod.inputs import signs
from linmod.linear import sign


def zero_one(s: ArrayLike, y: ArrayLike = 1) -> Floats:
    r"""Return the 0/1 error :math:`[\operatorname{sign}(s) \ne y]`.

    >>> zero_one([2.0, -1.0, 0.0, 0.0], [1, 1, 1, -1])
    array([0., 1., 1., 0.])
    """
    return (sign(s) != signs(y)).astype(float)


def squared(s: ArrayLike, y: ArrayLike = 1) -> Floats:
    r"""Return the squared error :math:`(s - y)^2 = (ys - 1)^2`.

    >>> squared([3.0, 0.5], [1, -1])
    array([4.  , 2.25])
    """
    return (np.asarray(s, dtype=float) - signs(y)) ** 2


def cross_entropy(s: ArrayLike, y: ArrayLike = 1) -> Floats:
    r"""Return the cross-entropy error :math:`\ln(1 + e^{-ys})`.

    >>> cross_entropy([0.0, -5000.0]).round(3).tolist()
    [0.693, 5000.0]
    """
    ys = signs(y) * np.asarray(s, dtype=float)
    # The same value, with an exponent that cannot overflow.
    return np.log1p(np.exp(-np.abs(ys))) - np.minimum(ys, 0)


def scaled_cross_entropy(s: ArrayLike, y: ArrayLike = 1) -> Floats:
    r"""Return :math:`\log_2(1 + e^{-ys})`, which bounds the 0/1 error.

    >>> float(scaled_cross_entropy(0.0))
    1.0
    """
    return cross_entropy(s, y) / np.log(2.0)


def hinge(s: ArrayLike, y: ArrayLike = 1) -> Floats:
    r"""Return the hinge error :math:`\max(0, 1 - ys)`.

    >>> hinge([2.0, 0.5, 0.5], [1, 1, -1])
    array([0. , 0.5, 1.5])
    """
    return np.maximum(0, 1 - signs(y) * np.asarray(s, dtype=float))


# The power may overflow to infinity, and 1 / infinity is the right answer.
@np.errstate(over="ignore")
def sigmoid(s: ArrayLike) -> Floats:
    r"""Return :math:`\theta(s) = 1 / (1 + e^{-s})`, elementwise.

    >>> sigmoid([-5000.0, 0.0, np.log(3)])
    array([0.  , 0.5 , 0.75])
    """
    return 1 / (1 + np.exp(np.multiply(-1.0, s)))


def log_softmax(S: ArrayLike) -> Floats:
    r"""Return :math:`s_k - \ln \sum_j e^{s_j}` for scores S of shape (N, K).

    >>> log_softmax([[-9000.0, -8000.0]]).tolist()
    [[-1000.0, 0.0]]
    """
    S = np.asarray(S, dtype=float)
    shifted = S - S.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def softmax(S: ArrayLike) -> Floats:
    r"""Return :math:`e^{s_k} / \sum_j e^{s_j}` for scores S of shape (N, K).

    >>> softmax([[0.0, np.log(3)]])
    array([[0.25, 0.75]])
    """
    S = np.asarray(S, dtype=float)
    powers = np.exp(S - S.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
