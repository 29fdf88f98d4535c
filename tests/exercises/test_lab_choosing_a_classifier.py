"""Chapter 11's lab agrees with scikit-learn, and with its text."""

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss
from sklearn.model_selection import (
    PredefinedSplit,
    StratifiedKFold,
    cross_val_predict,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import linmod
from linmod.exercises import exercises


def status(name, answer):
    return exercises()[name].grade(answer).status


def by_pipeline(X, y, fold_of, alpha, method="decision_function"):
    model = linmod.LogisticRegression(alpha=alpha, tol=1e-14)
    model = make_pipeline(StandardScaler(), model)
    folds = PredefinedSplit(fold_of)
    return cross_val_predict(model, X, y, cv=folds, method=method)


def test_any_stratified_folds_pass():
    def answer(y, n_folds):
        fold_of = np.empty(len(y))
        folds = StratifiedKFold(n_folds, shuffle=True, random_state=0)
        for fold, (_, rows) in enumerate(folds.split(y, y)):
            fold_of[rows] = fold
        return fold_of.tolist()

    assert status("deal_folds", answer) == "passed"


def test_a_pipeline_gives_the_same_scores():
    assert status("held_out_scores", by_pipeline) == "passed"


def test_scikit_learns_loss_chooses_the_same_penalty():
    def answer(X, y, fold_of, alphas):
        errors = [
            log_loss(y, by_pipeline(X, y, fold_of, alpha, "predict_proba"))
            for alpha in alphas
        ]
        return min(zip(errors, alphas, strict=True))[1], errors

    assert status("choose_penalty", answer) == "passed"


def test_the_curve_falls_and_then_rises_towards_ln_2():
    step = exercises()["choose_penalty"]
    _, errors = step.solution(*step.cases()[-1])
    assert 0 < errors.argmin() < len(errors) - 1
    assert abs(errors[-1] - np.log(2)) < 0.03


def test_groups_by_pandas_pass():
    def answer(P, y, edges):
        rows = pd.DataFrame({"stated": P.max(1), "right": P.argmax(1) == y})
        groups = pd.cut(rows["stated"], [0, *edges, 2], right=False)
        return rows.groupby(groups, observed=True).mean().to_numpy()

    assert status("reliability_table", answer) == "passed"


def test_the_model_in_the_picture_is_too_sure():
    step = exercises()["reliability_table"]
    stated, right = step.solution(*step.cases()[-1]).T
    assert (right < stated).all()
