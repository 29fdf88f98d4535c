"""Time reading a file beside pandas: ``python -m benchmarks.own_data``."""

import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression as PeerRegression
from sklearn.pipeline import Pipeline

from linmod import LogisticRegression, own_data


def table(rows: int) -> pd.DataFrame:
    """Make a survey: six measurements, two counts and six categories."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(50, 10, (rows, 6)).round(2)).add_prefix("x")
    for k in range(2):
        X[f"n{k}"] = rng.poisson(30, rows)
    for k in range(6):
        X[f"c{k}"] = rng.choice(["north", "south", "far east", "west"], rows)
    return X.assign(y=np.where(X["x0"] > rng.normal(50, 10, rows), "a", "b"))


def milliseconds(job: Callable[[], object]) -> float:
    return 1000 * min(repeat(job, timer=process_time, repeat=5, number=1))


def compare(file: Path) -> dict[str, tuple[float, float]]:
    def ours() -> own_data.Model:
        data = own_data.prepare(file, "y")
        return own_data.train(data, LogisticRegression(alpha=1))

    def theirs() -> Pipeline:
        X = pd.read_csv(file)
        y = X.pop("y")
        return own_data.pipeline(PeerRegression())[1:].fit(X, y)

    model, peer = ours(), theirs()
    jobs = {
        "prepare": (
            lambda: own_data.prepare(file, "y"),
            lambda: pd.read_csv(file),
        ),
        "prepare and train": (ours, theirs),
        "predict_file": (
            lambda: model.predict_file(file),
            lambda: peer.predict_proba(pd.read_csv(file)),
        ),
    }
    return {
        k: (milliseconds(a), milliseconds(b)) for k, (a, b) in jobs.items()
    }


def main() -> None:
    warnings.simplefilter("ignore", own_data.DataWarning)
    with TemporaryDirectory() as folder:
        for rows in 300, 100_000:
            table(rows).to_csv(file := Path(folder, "a.csv"), index=False)
            for job, (ours, peer) in compare(file).items():
                print(f"| {rows:,} | {job} | {ours:.0f} | {peer:.0f} |")


if __name__ == "__main__":
    main()
