"""Run the benchmarks, or some of them."""

import warnings
from argparse import ArgumentParser
from itertools import product
from pathlib import Path

import linmod
from benchmarks import curves, report
from benchmarks.inputs import INPUTS, load
from benchmarks.jobs import COUNTERPARTS, JOBS
from benchmarks.measure import STREAMING, measure, measure_defaults, stream

DOCS = Path(__file__).parents[1] / "docs"
NAMES = [*JOBS, *COUNTERPARTS, "stream", "curves"]


def main() -> None:
    """Print each result as it comes; with --write, publish them too."""
    parser = ArgumentParser(
        "python -m benchmarks",
        description="Measure linmod beside its peers. An estimator's name is "
        "the job of timing its defaults.",
    )
    parser.add_argument("--job", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--input", nargs="+", choices=INPUTS, default=INPUTS)
    parser.add_argument(
        "--write", action="store_true", help="put the results in docs/"
    )
    args = parser.parse_args()
    # Peers are cut short on purpose, and some dislike singular data.
    warnings.simplefilter("ignore")
    # Time the loops compiled; the first fit of a process is timed apart.
    for warm in (
        linmod.Perceptron(max_epochs=20),
        linmod.SGDLogisticRegression(),
    ):
        warm.fit(*load("medium", True, 20_000))

    rows, failures = [], []
    for name, job in product(args.input, args.job):
        if job in JOBS and name in JOBS[job].inputs:
            try:
                rows.append(measure(job, name))
            except LookupError as reason:
                print(f"{job} on {name}: {reason}")
            except AssertionError as error:
                failures.append(f"{job} on {name}: {error}")
            else:
                print(report.describe(rows[-1]), flush=True)
        elif job in COUNTERPARTS:
            for binary in (True,) if "cancer" in name else (True, False):
                rows.append(measure_defaults(job, name, binary))
                print(report.describe(rows[-1]), flush=True)
    if "stream" in args.job:
        for name in STREAMING:
            rows.append(stream(name))
            print(report.describe(rows[-1]), flush=True)
    if args.write and rows:
        report.write(DOCS / "performance.md", rows)
    if "curves" in args.job:
        accuracies = curves.measure()
        print(curves.table(accuracies))
        if args.write:
            curves.write(DOCS / "defaults.md", accuracies)
    if failures:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
