"""Turn timings into docs/performance.md, its chart and its CSV file."""

import os
import platform
from importlib.metadata import distributions
from pathlib import Path
from statistics import geometric_mean

import pandas as pd
from cpuinfo import get_cpu_info

from benchmarks.chart import draw
from benchmarks.jobs import COUNTERPARTS, JOBS
from benchmarks.measure import Row
from benchmarks.pages import rewrite, table

PACKAGES = ("numba", "numpy", "scikit-learn", "scikit-learn-intelex")
KEY = ["job", "input", "classes"]

# An input with this many numbers is medium or large.
BIG = 250_000


def describe(row: Row) -> str:
    """Format one result for the terminal."""
    text = "{job} on {input}, {rows} x {columns}, K = {classes}".format(**row)
    text += f": {1000 * row['linmod']:,.1f} ms"
    for key in ("peer", "intelex"):
        if key in row:
            text += f"; {row[key] / row['linmod']:.2f}x {key}"
            text += f" {row.get(key + '_setting', '')}"
    return text


def write(page: Path, rows: list[Row]) -> None:
    """Merge the rows into the page's CSV file, and summarise that file."""
    path, results = page.with_suffix(".csv"), pd.DataFrame(rows)
    if path.exists():
        results = pd.concat([pd.read_csv(path), results])
    results = results.drop_duplicates(KEY, keep="last").sort_values(KEY)
    results.to_csv(path, index=False, float_format="%.4g")

    results = pd.read_csv(path)
    results["ratio"] = results["peer"] / results["linmod"]
    fastest = results[["peer", "intelex"]].min(axis=1)
    results["over_all"] = fastest / results["linmod"]
    same = results[results["job"].isin(JOBS)]
    draw(same).savefig(page.with_suffix(".png"), dpi=110)
    rewrite(
        page,
        "## Results",
        f"{_machine()} [{path.name}]({path.name}) has each time, in seconds.",
        "### For the same result",
        _headline(same),
        _by_job(same),
        f"![Speed-up of each job on each input]({page.stem}.png)",
        "### Defaults against defaults",
        _defaults(results[results["job"].isin(COUNTERPARTS)]),
        "### The functions",
        "The speed-up of the plain function over the same peer.",
        _pivot(
            same.assign(
                cell=(same["peer"] / same["function"]).dropna().map(_ratio)
            )
        ),
        "### The first fit of a process",
        "In milliseconds, after the imports.",
        _pivot(same.assign(cell=same["first_fit"].dropna().map(_ms))),
        "### Streams",
        _streams(results[results["job"] == "stream"]),
    )


def _headline(same: pd.DataFrame) -> str:
    fitting = [name for name, job in JOBS.items() if not job.predicts]
    big = same["rows"] * same["columns"] >= BIG
    fits = same[big & same["job"].isin(fitting)]
    return (
        f"On the {len(fits)} fits to {BIG:,} numbers or more, linmod runs at "
        f"{geometric_mean(fits['ratio']):.1f} times scikit-learn's speed in "
        f"geometric mean. {sum(fits['ratio'] >= 2)} reach twice its speed, "
        f"and {sum(fits['over_all'] < 1)} are slower than some peer. The "
        "table covers the small inputs too."
    )


def _by_job(same: pd.DataFrame) -> str:
    lines = []
    for job in JOBS:
        rows = same[same["job"] == job].sort_values("over_all")
        losses = [
            f"{row.input} {row.over_all:.2f}×"
            + " (intelex)" * (row.over_all < row.ratio)
            for row in rows[rows["over_all"] < 1].itertuples()
        ]
        lines.append(
            [
                job,
                _ratio(geometric_mean(rows["ratio"])),
                f"{sum(rows['ratio'] >= 2)} of {len(rows)}",
                ", ".join(losses) or "none",
            ]
        )
    return table(["job", "mean speed-up", "at least 2×", "losses"], lines)


def _defaults(defaults: pd.DataFrame) -> str:
    lines = []
    for name, peer in COUNTERPARTS.items():
        rows = defaults[defaults["job"] == name].sort_values("ratio")
        worst = rows.iloc[0]
        lines.append(
            [
                f"`{name}`",
                f"`{type(peer).__name__}`",
                _ratio(geometric_mean(rows["ratio"])),
                f"{_ratio(worst.ratio)} ({worst.input}, K = {worst.classes})",
            ]
        )
    return table(["linmod", "peer", "mean speed-up", "the worst"], lines)


def _pivot(results: pd.DataFrame) -> str:
    cells = results.dropna(subset="cell").pivot(
        index="job", columns="input", values="cell"
    )
    return table(["job", *cells.columns], cells.fillna("").itertuples())


def _streams(streams: pd.DataFrame) -> str:
    names = ["estimator", "rows", "seconds", "peak memory, late over early"]
    return table(
        names,
        (
            [
                f"`{r.input}`",
                f"{r.rows:,}",
                f"{r.linmod:.1f}",
                f"{r.growth:.2f}",
            ]
            for r in streams.itertuples()
        ),
    )


def _machine() -> str:
    versions = {
        f"{package.name} {package.version}"
        for package in distributions()
        if package.name.replace("_", "-") in PACKAGES
    }
    return (
        f"{get_cpu_info()['brand_raw']}, {os.cpu_count()} cores, "
        f"{platform.system()}; Python {platform.python_version()}, "
        f"{', '.join(sorted(versions))}."
    )


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f}"


def _ratio(ratio: float) -> str:
    """Format a speed-up; a loss is in bold."""
    return f"{ratio:.1f}×" if ratio >= 1 else f"**{ratio:.2g}×**"
