"""Holds the figures of `gridbench table` to NumPy and SciPy, on the rows of one results file."""

import io
import os
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

EXPERIMENT = """
seed: 3
repetitions: 3
problems:
  - map: {generate: random, width: 24, height: 24, density: 0.25, count: 60}
    queries: {random: 8}
algorithms:
  - dijkstra
  - {name: astar, label: exact}
  - {name: wastar, weight: 3, label: hasty}
limits: {expansions: 330}
"""
STATISTICS = {
    "mean": np.mean,
    "geomean": stats.gmean,
    "median": np.median,
    "p90": lambda values: np.percentile(values, 90),
    "p2.5": lambda values: np.percentile(values, 2.5),
    "min": np.min,
    "max": np.max,
}


def gridbench(*arguments):
    command = [os.environ["GRIDBENCH"], *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("statistics")
    (folder / "e.yaml").write_text(EXPERIMENT)
    gridbench("run", folder / "e.yaml", "-o", folder / "r.h5")
    return folder / "r.h5"


@pytest.fixture(scope="module")
def queries(results):
    """A row for each algorithm and solved query, with the median of its repetitions."""
    rows = pd.read_csv(io.StringIO(gridbench("export", results)))
    assert (rows.status == "expansion_limit").any()
    rows = rows[rows.status == "solved"].copy()
    rows["optimal"] = rows.cost < rows.optimal_cost + 1e-6
    rows["excess"] = rows.cost / rows.optimal_cost - 1
    columns = ["expanded", "time_ns", "length", "bucket", "optimal", "excess"]
    return rows.groupby(["algorithm", "problem", "query"])[columns].median()


def table(results, *flags):
    text = gridbench("table", results, "--format", "csv", *flags)
    return pd.read_csv(io.StringIO(text), index_col="algorithm")


@pytest.mark.parametrize("name", STATISTICS)
def test_values(results, queries, name):
    metrics = ["expanded", "time_ns", "length"]
    found = table(results, "--statistic", name, "--columns", ",".join(metrics))
    calls = pd.read_csv(io.StringIO(gridbench("export", results))).query("status == 'solved'")
    for label, own in queries.groupby("algorithm"):
        values = {metric: own[metric] for metric in metrics}
        if name not in ("mean", "geomean", "median"):
            values["time_ns"] = calls[calls.algorithm == label].time_ns
        expected = [STATISTICS[name](values[metric]) for metric in metrics]
        assert list(found.loc[label]) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("name", STATISTICS)
def test_ratios_are_paired_on_the_queries_that_both_solved(results, queries, name):
    pairs = queries.time_ns.unstack("algorithm")[["hasty", "dijkstra"]].dropna()
    if name == "mean":
        expected = pairs.hasty.mean() / pairs.dijkstra.mean()
    else:
        expected = STATISTICS[name](pairs.hasty / pairs.dijkstra)
    found = table(results, "--baseline", "dijkstra", "--columns", f"time_ratio:{name}")
    assert found.loc["hasty"].iloc[0] == pytest.approx(expected, rel=1e-9)


def test_shares_and_groups(results, queries):
    found = table(results, "--by", "bucket", "-a", "hasty")
    expected = queries.loc["hasty"].groupby("bucket").mean()
    assert expected.optimal.min() < 1
    for metric in ["expanded", "optimal", "excess"]:
        assert list(found[metric]) == pytest.approx(list(expected[metric]), abs=1e-8)


@pytest.mark.parametrize("name", ["mean", "geomean", "median"])
def test_intervals_are_near_scipys_bootstrap_of_maps(results, queries, name):
    """The methods differ, so with 60 maps each end is held to a fifth of the width."""
    maps = [own.to_numpy() for _, own in queries.loc["exact"].expanded.groupby("problem")]

    def of_maps(drawn):
        return STATISTICS[name](np.concatenate([maps[i] for i in drawn]))

    low, high = stats.bootstrap((np.arange(len(maps)),), of_maps, vectorized=False,
                                n_resamples=999, method="percentile",
                                random_state=1).confidence_interval
    found = table(results, "--intervals", "--columns", f"expanded:{name}").loc["exact"]
    assert list(found)[1:] == pytest.approx([low, high], abs=(high - low) / 5)


def test_a_share_without_an_exception_has_the_exact_binomial_interval(results):
    found = table(results, "--intervals", "--columns", "optimal").loc["exact"]
    assert list(found)[1:] == pytest.approx(list(stats.binomtest(60, 60).proportion_ci()))
