"""Chapter 12: odds, a ranking, two penalties, and standard errors."""

import numpy as np
from numpy.random import Generator
from scipy.special import logit

from book.teaching.bank import Problem, Values
from linmod import logistic, ranking, uncertainty
from linmod.arrays import Floats, Ints
from linmod.exercises.lessons.reading_a_model import lasso_step
from linmod.least_squares import least_squares
from linmod.linear import Linear
from linmod.losses import sigmoid


def odds_from_three_patients(
    ages: Ints, outputs: Floats, age_new: int, r: int
) -> Values:
    X = np.column_stack([ages, [0, 0, 1]])
    model = least_squares(X, logit(outputs))
    s = model.decision_function([age_new, 1])
    return {
        "odds_ratios": np.exp(model.w * [10, 1]),
        "output_new": sigmoid(s),
        "risk": sigmoid(s - np.log(r)),
    }


def _draw_patients(rng: Generator) -> Values | None:
    first = 5 * rng.integers(6, 10)
    ages = first + np.array([0, rng.choice([20, 25]), rng.choice([5, 10, 15])])
    age_new = ages[2] + rng.choice([-10, 10, 15, 20])
    s = rng.uniform(-1.8, -0.5) + rng.uniform(0.04, 0.08) * (ages - first)
    outputs = sigmoid(s + np.array([0, 0, rng.uniform(0.4, 1.3)])).round(2)
    if age_new in ages:
        return None
    given = {"ages": ages, "outputs": outputs, "age_new": age_new}
    return given | {"r": rng.integers(2, 7)}


def five_grades(positives: Ints, negatives: Ints, share: float) -> Values:
    s, y = _graded(positives, negatives)
    fpr, tpr, thresholds = ranking.roc_curve(s, y)
    f1 = [ranking.f1(s, y, c) for c in thresholds]
    hits, alarms = share * tpr, (1 - share) * fpr
    best = np.argmax(f1)
    return {
        "auc": ranking.auc(s, y),
        "best_f1": f1[best],
        "rare_precision": hits[best] / (hits[best] + alarms[best]),
    }


def _graded(positives: Ints, negatives: Ints) -> tuple[Ints, Ints]:
    s = np.repeat(np.tile(np.arange(1, 6), 2), np.r_[positives, negatives])
    return s, np.repeat([1, -1], [positives.sum(), negatives.sum()])


def _draw_grades(rng: Generator) -> Values | None:
    rising = rng.uniform(1.3, 2.2) ** np.arange(5)
    rising /= rising.sum()
    positives = 1 + rng.multinomial(rng.choice([15, 20]), rising)
    negatives = 1 + rng.multinomial(rng.choice([25, 35]), rising[::-1])
    s, y = _graded(positives, negatives)
    f1 = [ranking.f1(s, y, threshold) for threshold in range(5)]
    if np.diff(np.sort(f1))[-1] < 0.01 or np.argmax(f1) == 0:
        return None
    share = rng.choice([0.04, 0.05, 0.08, 0.1, 0.12, 0.15])
    return {"positives": positives, "negatives": negatives, "share": share}


def penalty_undone(alphas: Ints, fitted: Floats) -> Values:
    # The L2 weight w satisfies h u - h w = alpha w, which is a line in w.
    line = least_squares(np.c_[fitted], alphas * fitted)
    h = -line.w[0]
    u = line.b / h
    lasso = [
        lasso_step(np.array([0, u]), np.zeros(2), 1 / h, a) for a in alphas
    ]
    return {
        "u": u,
        "lasso": np.array(lasso)[:, 1],
        "same_at": h * (abs(u) - 1),
    }


def _draw_penalties(rng: Generator) -> Values | None:
    h, u = rng.uniform(3, 9), rng.choice([-1, 1]) * rng.uniform(1.6, 3.2)
    alphas = rng.integers([2, 10], [6, 25])
    return {"alphas": alphas, "fitted": (h * u / (h + alphas)).round(2)}


def surest_dose(doses: Ints, counts: Ints, w: Floats, dose_new: int) -> Values:
    model, X = Linear.from_augmented(w), np.c_[doses]
    weights = counts.astype(float)
    # Measured from the new dose, the bias is that dose's score.
    moved = Linear.from_augmented(logistic.moved(w, np.array([dose_new])))
    errors = uncertainty.standard_errors(moved, X - dose_new, weights)
    table = uncertainty.wald(moved.augmented(), errors)
    H = logistic.hessian(model, X, weights)
    return {
        "errors": uncertainty.standard_errors(model, X, weights),
        "interval": sigmoid([table["lower"][0], table["upper"][0]]),
        "surest": H[0, 1] / H[0, 0],
    }


def _draw_doses(rng: Generator) -> Values | None:
    *doses, dose_new = rng.choice(4, 4, replace=False)
    w = rng.integers([-20, 6], [-4, 14]) / 10
    if dose_new == 0:
        return None
    given = {"doses": np.sort(doses), "counts": rng.integers(6, 21, 3)}
    return given | {"w": w, "dose_new": dose_new}


PROBLEMS = [
    Problem(odds_from_three_patients, _draw_patients),
    Problem(five_grades, _draw_grades),
    Problem(penalty_undone, _draw_penalties),
    Problem(surest_dose, _draw_doses),
]
