"""What a student's mistakes bring, after ``set_language("zh")``."""

import pickle
import re
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning

from linmod import (
    FisherDiscriminant,
    LogisticRegression,
    datasets,
    fisher,
    perceptron,
)
from linmod.language import set_language
from linmod.language.relayed import retold
from linmod.linear import Linear

X, y = datasets.two_gaussians(40)
FRAME = pd.DataFrame(X, columns=["a", "b"])
PROSE = re.compile(r"[a-z]{2,} [a-z]{2,}")


def fit(X=X, y=y, **options):
    return LogisticRegression(**options).fit(X, y)


MISTAKES = {
    "下标 [0, 0] 处是 NaN": lambda: fit(X * np.nan),
    "文本 'red' 无法": lambda: fit([["red"]] * 40),
    "文本 'tall' 无法": lambda: perceptron.pla([["tall"]], [1]),
    "列 'a' 只能包含实数": lambda: fit(FRAME.assign(a="red")),
    "却是一维数组": lambda: fit(X[:, 0]),
    "两层方括号": lambda: fit(FRAME["a"]),
    "却是单个值": lambda: fit().predict(3),
    "却是 3 维数组": lambda: fit(X[..., None]),
    "各行的长度必须相同": lambda: fit([[1, 2], [1]], [0, 1]),
    "一个样本也没有": lambda: fit(X[:0], y[:0]),
    "(40,)，不能是 (39,)": lambda: fit(y=y[1:]),
    "它的形状是 (40, 2)": lambda: fit(y=np.c_[y, y]),
    "分别是 [39, 40]": lambda: fit().score(X, y[1:]),
    "还没有训练": lambda: LogisticRegression().predict(X),
    "请先调用 fit": lambda: LogisticRegression().summary(),
    "FisherDiscriminant 还没": lambda: (
        FisherDiscriminant().get_feature_names_out()
    ),
    "训练时用的是 2 个": lambda: fit().predict(X[:, :1]),
    "模型需要 2 个": lambda: Linear(np.ones(2)).predict(X[:, :1]),
    "顺序必须": lambda: fit(FRAME).predict(FRAME[["b", "a"]]),
    "- c\n少了这些列：\n- a": lambda: fit(FRAME).predict(
        FRAME.set_axis(["c", "b"], axis=1)
    ),
    "这一个类别": lambda: fit(y=0 * y),
    "2 * y - 1": lambda: perceptron.pla(X, y > 0),
    "不能是 'lbfgs'": lambda: fit(solver="lbfgs"),
    "没有参数 'C'": lambda: LogisticRegression().set_params(C=1),
    "均值相等": lambda: fisher.direction([[0], [1], [0], [1]], [0, 0, 1, 1]),
}


@pytest.mark.parametrize("cause", MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_has_its_cause_in_chinese_and_keeps_its_type(cause):
    with pytest.raises(ValueError, match=PROSE) as english:
        MISTAKES[cause]()
    set_language("zh")
    with pytest.raises(ValueError, match=re.escape(cause)) as chinese:
        MISTAKES[cause]()
    assert chinese.type is english.type
    assert not PROSE.search(str(chinese.value))


def test_an_unknown_message_is_kept():
    set_language("zh")
    assert retold("a {new} complaint") == "a {new} complaint"


def test_our_warnings_are_chinese():
    set_language("zh")
    with pytest.warns(ConvergenceWarning, match="完全分离"):
        fit(y=X[:, 0] > 0, alpha=0)
    with pytest.warns(ConvergenceWarning, match="丢失了有效数字"):
        fit(np.r_[X, [[1e18, 1e18]] * 2], np.r_[y, -1, 1])


@pytest.mark.parametrize("data", [(np.c_[X, X], y), (X, X[:, 0] > 0)])
def test_a_pickle_has_no_language(data):
    english = pickle.dumps(fit(*data))
    set_language("zh")
    assert pickle.dumps(fit(*data)) == english
    with pytest.raises(ValueError, match="无法给出标准误") as error:
        pickle.loads(english).summary()
    assert not PROSE.search(str(error.value))


SESSION = """
import pandas as pd
from joblib import parallel_config
from linmod import LogisticRegression, OneVsAll, datasets, language
language.set_language("zh")
X, y = datasets.two_gaussians(40)
LogisticRegression().fit(pd.DataFrame(X, columns=["a", "b"]), y).predict(X)
for backend in "threading", "loky":
    try:
        with parallel_config(backend):
            OneVsAll(LogisticRegression(solver="x"), n_jobs=2).fit(X, y)
    except ValueError as error:
        print(error)
"""


def test_workers_and_the_warnings_of_scikit_learn_speak_chinese():
    command = [sys.executable, "-X", "utf8", "-c", SESSION]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert run.stdout.count("solver 只能取") == 2
    assert "UserWarning: LogisticRegression 训练时的数据有列名" in run.stderr


CELL = """
from linmod.claims import claim
warm, cold = 9, 4
claim("其一", True); claim(
    "the warm start wins", max(warm, 1) < cold
)
"""


@pytest.mark.parametrize(
    ("language", "ending"),
    [
        ("en", "is false: the warm start wins\n"),
        ("zh", "为假：max(warm, 1) < cold\n    cold = 4\n    warm = 9\n"),
    ],
)
def test_a_failed_claim_needs_no_english(language, ending, tmp_path, capsys):
    (cell := tmp_path / "cell.py").write_text(CELL, "utf-8")
    set_language(language)
    runpy.run_path(str(cell))
    assert capsys.readouterr().err.endswith(ending)
