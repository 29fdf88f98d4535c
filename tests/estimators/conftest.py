import pytest

import linmod

BUILDERS = {
    "Perceptron": linmod.Perceptron,
    "Pocket": lambda: linmod.Pocket(random_state=0),
    "LeastSquaresClassifier": linmod.LeastSquaresClassifier,
    "LogisticRegression": linmod.LogisticRegression,
    "SGDLogisticRegression": lambda: linmod.SGDLogisticRegression(
        random_state=0
    ),
    "FisherDiscriminant": linmod.FisherDiscriminant,
    "LinearSVM": linmod.LinearSVM,
    "OneVsAll": lambda: linmod.OneVsAll(linmod.LogisticRegression()),
    "OneVsOne": lambda: linmod.OneVsOne(linmod.LeastSquaresClassifier()),
}


@pytest.fixture(params=BUILDERS)
def estimator(request):
    """Each of the estimators, with default settings and a seed."""
    return BUILDERS[request.param]()
