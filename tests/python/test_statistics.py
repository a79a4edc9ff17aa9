"""Holds the figures of `gridbench table` to NumPy and SciPy, on the rows of one results file."""

import fnmatch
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
    "se": stats.sem,
    "iqr": stats.iqr,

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
        if name not in ("mean", "geomean", "median", "se", "iqr"):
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


@pytest.mark.parametrize("maps", ["random-1", "random-1?", "random-*"])
def test_p_values_are_scipys_wilcoxon_with_holms_correction(results, queries, maps):
    """One map is tested by its queries, ten exactly by their means, and 60 approximately."""
    names = queries.index.get_level_values("problem")
    chosen = queries[[fnmatch.fnmatch(name, maps) for name in names]].expanded.unstack("algorithm")
    raw = {}
    for label in ["dijkstra", "hasty"]:
        differences = (chosen[label] - chosen.exact).dropna()
        if maps != "random-1":
            differences = differences.groupby("problem").mean()
        differences = differences[differences != 0]
        if len(differences) > 50:
            raw[label] = stats.wilcoxon(differences).pvalue
        else:  # SciPy's table of exact values ignores ties, so its signs are permuted instead.
            ranks = stats.rankdata(abs(differences)) * np.sign(differences)
            raw[label] = stats.permutation_test((ranks,), np.sum, permutation_type="samples").pvalue
    first, second = sorted(raw, key=raw.get)
    found = table(results, "--baseline", "exact", "--where", f"map={maps}",
                  "--columns", "expanded_p").expanded_p
    assert found[first] == pytest.approx(min(2 * raw[first], 1), rel=1e-9, abs=0)
    assert found[second] == pytest.approx(max(found[first], raw[second]), rel=1e-9, abs=0)
    assert np.isnan(found["exact"])
