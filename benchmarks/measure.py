"""Measure one job on one input: time, memory and the first call."""

import pickle
import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from time import perf_counter, sleep
from typing import Any

import numpy as np
from sklearn.base import clone

import linmod
from benchmarks.inputs import load
from benchmarks.jobs import COUNTERPARTS, INTELEX, JOBS, MULTICLASS_ROWS
from benchmarks.peers import fastest_settings, thread_pools
from linmod.arrays import Floats, Ints

Row = dict[str, Any]
Call = Callable[[], object]

STREAMING = (
    "Perceptron",
    "SGDLogisticRegression",
    "LeastSquaresClassifier",
    "FisherDiscriminant",
)
FIRST_CALLS = ("perceptron", "sgd", "least-squares", "fisher", "logistic")
FUNCTION_INPUTS = ("iris", "digits", "medium")
ROUNDS = 3
BURST_SECONDS = 0.06
PATIENCE_SECONDS = 2.0
# A contender's idle threads spin for a while, and would slow the next one.
REST_SECONDS = 0.12

FIRST_CALL = """
import pickle, sys, time, warnings
warnings.simplefilter("ignore")
X, y, pickled = pickle.load(sys.stdin.buffer)
estimator = pickle.loads(pickled)
started = time.perf_counter()
estimator.fit(X, y)
print(time.perf_counter() - started)
"""


def measure(job_name: str, input_name: str) -> Row:
    """Return a row of results; times are in seconds."""
    job = JOBS[job_name]
    X, y = load(input_name, job.binary, job.max_rows)
    contest = job.contest(X)

    def call(estimator: Any) -> Call:
        if job.predicts:
            return partial(estimator.fit(X, y).predict, X)
        return partial(estimator.fit, X, y)

    settings = fastest_settings(contest, X, y)
    if all(one.peer.library == INTELEX for one in settings):
        raise LookupError("no peer reaches the same result")
    # scikit-learn's thread pools can hinder each other on quick fits.
    settings += [
        replace(one, threads=1)
        for one in settings
        if one.peer.library != INTELEX and one.seconds < PATIENCE_SECONDS
    ]
    calls: dict[str, tuple[Call, int | None]] = {
        "linmod": (call(clone(contest.ours)), None)
    }
    calls |= {
        f"{one.peer.library} {one.label}": (call(one.estimator()), one.threads)
        for one in settings
    }
    if input_name in FUNCTION_INPUTS and contest.plain:
        calls["function"] = partial(contest.plain, X, y), None
    times = interleaved(calls)

    row: Row = {"job": job_name, "input": input_name}
    row |= {"rows": len(X), "columns": X.shape[1]}
    row |= {key: times.get(key) for key in ("linmod", "function")}
    row["classes"] = y.max() + 1
    row["memory"] = peak_bytes(calls["linmod"][0]) / X.nbytes
    ranked = sorted(
        (times[f"{one.peer.library} {one.label}"], n)
        for n, one in enumerate(settings)
    )
    for seconds, n in reversed(ranked):
        one = settings[n]
        key = "intelex" if one.peer.library == INTELEX else "peer"
        row |= {key: seconds, f"{key}_setting": one.label}
        if key == "peer":
            best = one.estimator()
    if row["peer"] < PATIENCE_SECONDS:
        row["peer_memory"] = peak_bytes(call(best)) / X.nbytes
    if input_name in ("iris", "medium", "large") and job_name in FIRST_CALLS:
        row["first_fit"] = first_fit(contest.ours, X, y)
    return row


def measure_defaults(name: str, input_name: str, binary: bool) -> Row:
    """Time an estimator and its counterpart, both with no settings."""
    X, y = load(input_name, binary, 500_000 if binary else MULTICLASS_ROWS)
    peer = partial(COUNTERPARTS[name].fit, X, y)
    ours = partial(getattr(linmod, name)().fit, X, y)
    times = interleaved(
        {"linmod": (ours, None), "peer": (peer, None), "alone": (peer, 1)}
    )
    times["peer"] = min(times["peer"], times.pop("alone"))
    row: Row = {"job": name, "input": input_name, "classes": y.max() + 1}
    return row | {"rows": len(X), "columns": X.shape[1]} | times


def interleaved(
    calls: Mapping[str, tuple[Call, int | None]],
) -> dict[str, float]:
    """Let the calls take turns, and return the best time of each."""
    best = dict.fromkeys(calls, np.inf)
    for turn in range(ROUNDS):
        for name, (call, threads) in calls.items():
            if turn and turn * best[name] > PATIENCE_SECONDS:
                continue
            sleep(REST_SECONDS)
            with thread_pools().limit(limits=threads):
                until = perf_counter() + BURST_SECONDS
                while (started := perf_counter()) < until:
                    call()
                    best[name] = min(best[name], perf_counter() - started)
    return best


def peak_bytes(call: Call) -> int:
    """Return the most memory that Python and NumPy hold during a call."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def first_fit(estimator: Any, X: Floats, y: Ints) -> float:
    """Time the first fit in a fresh process, after its imports."""
    printed = subprocess.check_output(
        [sys.executable, "-c", FIRST_CALL],
        input=pickle.dumps((X, y, pickle.dumps(estimator))),
    )
    return float(printed)


def stream(name: str, n_rows: int = 20_000_000) -> Row:
    """Feed an estimator batches of 100,000 x 10 through ``partial_fit``."""
    rng, estimator = np.random.default_rng(0), getattr(linmod, name)()
    seconds = []

    def feed(n_batches: int) -> None:
        for _ in range(n_batches):
            X = rng.random((100_000, 10))
            y = X[:, 0] + X[:, 1] > rng.random(len(X)) + 0.5
            started = perf_counter()
            estimator.partial_fit(X, y, classes=[False, True])
            seconds.append(perf_counter() - started)

    feed(1)
    early = peak_bytes(partial(feed, 9))
    late = peak_bytes(partial(feed, n_rows // 100_000 - 10))
    row: Row = {"job": "stream", "input": name, "rows": n_rows, "columns": 10}
    return row | {"classes": 2, "linmod": sum(seconds), "growth": late / early}
