"""A published table comes out of a CSV file to the digit."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from linmod import datasets, own_data
from linmod.language import set_language
from linmod.own_data import DataWarning

VOTERS = sm.datasets.anes96.load_pandas().data[["age", "educ", "vote"]]


def test_spector_and_mazzeo(read):
    """The logit of Greene's Econometric Analysis, on whether grades rose."""
    pupils = sm.datasets.spector.load_pandas().data
    pupils["PSI"] = pupils["PSI"].map({0: "no", 1: "yes"})
    content = pupils.to_csv(index=False, sep=";", decimal=",")
    table = own_data.coefficients(read(content, "grade")).round(3)
    assert table.columns.name == "GRADE: 1 vs 0"
    assert list(table.index) == ["intercept", "GPA", "TUCE", "PSI: yes vs no"]
    assert table["coef"].tolist() == [-13.021, 2.826, 0.095, 2.379]
    assert table["std_err"].tolist() == [4.931, 1.263, 0.142, 1.065]


def test_chosen_references_and_rows_with_gaps(read):
    voters = VOTERS.assign(age=VOTERS["age"].mask(VOTERS.index % 10 == 0))
    data = read(voters.to_csv(index=False), "vote", categories=["educ"])
    with pytest.warns(DataWarning, match="95 of 944"):
        table = own_data.coefficients(data, {"Educ": 3, "vote": 1})
    formula = "I(1 - vote) ~ age + C(educ, Treatment(3.0))"
    result = smf.logit(formula, voters).fit(disp=False)
    order = [0, 7, *range(1, 7)]
    assert table.index[2] == "educ: 1.0 vs 3.0"
    assert_allclose(table["coef"], result.params.iloc[order], atol=1e-6)
    assert_allclose(table["std_err"], result.bse.iloc[order], rtol=1e-5)


def test_three_classes_against_a_chosen_one(read):
    birds = datasets.penguins_frame()[["species", "bill_length_mm"]].dropna()
    data = read(birds.to_csv(index=False), "species")
    table = own_data.coefficients(data, {"species": "Gentoo"})
    y = birds["species"].map({"Gentoo": 0, "Adelie": 1, "Chinstrap": 2})
    result = sm.MNLogit(y, sm.add_constant(data.X.to_numpy())).fit(disp=False)
    assert_allclose(table.loc["Chinstrap", "coef"], result.params[1], 1e-5)


def test_no_table_where_it_would_mean_nothing(read):
    birds = datasets.penguins_frame().to_csv(index=False)
    twice = VOTERS.assign(months=12 * VOTERS["age"]).to_csv(index=False)
    with pytest.warns(DataWarning):
        twice = read(twice, "vote")
    with pytest.raises(ValueError, match=r"ignore=.*\['age', 'months'\]"):
        own_data.coefficients(twice)
    with pytest.raises(ValueError, match="list it in categories="):
        own_data.coefficients(twice, {"educ": 3})
    with pytest.raises(ValueError, match="no value 'x'.*It has 0, 1"):
        own_data.coefficients(twice, {"vote": "x"})
    set_language("zh")
    with pytest.raises(ValueError, match="完全分开"):
        own_data.coefficients(read(birds, "species"))


def test_groups_make_the_standard_errors_doubtful(read):
    voters = VOTERS.assign(town=np.arange(len(VOTERS)) // 8)
    data = read(voters.to_csv(index=False), "vote", groups="town")
    with pytest.warns(DataWarning, match="not independent"):
        own_data.coefficients(data)
