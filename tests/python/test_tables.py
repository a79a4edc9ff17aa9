"""Holds the averages, layouts and joins of `gridbench table` to pandas, on the exported rows."""

import io
import json
import os
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import stats

# The maps have unequal numbers of queries, so that the ways of averaging differ.
PROBLEMS = [
    {"name": name, "queries": {"random": queries}, "tags": {"set": kind, "split": split},
     "map": {"generate": kind, "width": size, "height": size + 1, "count": 3, "seed": seed}}
    for seed, (name, kind, split, size, queries) in enumerate([
        ("a", "random", "train", 20, 12), ("b", "random", "test", 36, 5),
        ("c", "rooms", "train", 30, 7), ("d", "rooms", "test", 44, 16)])]
FIRST = ["dijkstra", {"name": "astar", "label": "A*"}, "jps_plus"]
SECOND = [{"name": "wastar", "weight": [1.1, 3, 1.5], "label": "WA* {weight}"}]


def gridbench(*arguments, status=0):
    command = [os.environ["GRIDBENCH"], *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


def run(path, problems, algorithms, **keys):
    path.with_suffix(".yaml").write_text(
        json.dumps({"problems": problems, "algorithms": algorithms, **keys}))
    gridbench("run", path.with_suffix(".yaml"), "-o", path)
    return path


def frame(*arguments):
    return pd.read_csv(io.StringIO(gridbench(*arguments).stdout))


def table(*arguments):
    return frame("table", "--format", "csv", *arguments)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(scope="module")
def whole(folder):
    return run(folder / "whole.h5", PROBLEMS, FIRST + SECOND)


@pytest.fixture(scope="module")
def parts(folder):
    """The second has its problems in another order."""
    return run(folder / "first.h5", PROBLEMS, FIRST), run(folder / "second.h5", PROBLEMS[::-1],
                                                          SECOND)


@pytest.fixture(scope="module")
def rows(whole):
    found = frame("export", whole)
    tags = {entry["name"]: entry["tags"] for entry in PROBLEMS}
    for key in ("set", "split"):
        found[key] = [tags[name[0]][key] for name in found.problem]
    return found


def samples(rows, metric, average):
    """A column for each algorithm, and a row for each query or map."""
    keys = ["map", "query"] if average == "queries" else ["map"]
    return rows.pivot_table(index=keys, columns="algorithm", values=metric)


def assert_column(found, expected):
    assert found.set_index("algorithm").iloc[:, 0].to_dict() == pytest.approx(
        expected.to_dict(), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("average", ["queries", "maps"])
@pytest.mark.parametrize("name, reduce", {
    "mean": np.mean, "median": np.median, "sum": np.sum, "sd": pd.Series.std}.items())
def test_averages_of_values(whole, rows, average, name, reduce):
    found = table(whole, "--average", average, "--columns", f"expanded:{name}")
    assert_column(found, samples(rows, "expanded", average).apply(reduce))
    assert ("average" in found) == (average == "maps")


@pytest.mark.parametrize("average", ["queries", "maps"])
@pytest.mark.parametrize("column, expected", {
    "generated_ratio": lambda own, base: own.mean() / base.mean(),
    "generated_ratio:mean_of_ratios": lambda own, base: (own / base).mean(),
    "generated_speedup:mean_of_ratios": lambda own, base: (base / own).mean(),
    "generated_ratio:geomean": lambda own, base: stats.gmean(own / base),
    "generated_saving": lambda own, base: 1 - own.mean() / base.mean(),
    "generated_saving:mean_of_ratios": lambda own, base: (1 - own / base).mean(),
    "generated_saving:p25": lambda own, base: (1 - own / base).quantile(0.25),
    "generated_saving:max": lambda own, base: (1 - own / base).max(),
    "generated_wins": lambda own, base: (own < base).sum(),
    "generated_losses": lambda own, base: (own > base).sum()}.items())
def test_averages_against_a_baseline(whole, rows, average, column, expected):
    values = samples(rows, "generated", average)
    found = table(whole, "--average", average, "--baseline", "WA* 1.5", "--columns", column)
    assert_column(found, values.apply(lambda own: expected(own, values["WA* 1.5"])))


@pytest.mark.parametrize("average", ["queries", "maps"])
def test_wins_without_a_baseline_are_against_all_others(whole, rows, average):
    values = samples(rows[rows.algorithm != "jps_plus"], "generated", average)
    expected = values.apply(lambda own: (own < values.drop(columns=own.name).min(axis=1)).sum())
    shown = [flag for label in values for flag in ("-a", label)]
    assert_column(table(whole, "--average", average, "--columns", "generated_wins", *shown),
                  expected)
    assert expected.sum() > 0


def test_one_metric_per_another(whole, rows):
    sums = rows.groupby("algorithm")[["time_ns", "generated"]].sum()
    assert_column(table(whole, "--columns", "time/generated"), sums.time_ns / sums.generated)


def test_payoff(whole, rows):
    prepared = frame("export", whole, "--table", "preparations")
    means = rows.merge(prepared, on=["problem", "algorithm"]).groupby("algorithm")[
        ["time_ns", "prepare_ns"]].mean()
    more = means.loc["jps_plus"] - means.loc["dijkstra"]
    found = table(whole, "--baseline", "dijkstra", "--columns", "payoff").set_index("algorithm")
    assert found.payoff["jps_plus"] == np.ceil(max(more.prepare_ns, 0) / -more.time_ns)
    assert np.isnan(found.payoff["dijkstra"])
    found = table(whole, "--baseline", "jps_plus", "--columns", "payoff").set_index("algorithm")
    assert found.payoff["dijkstra"] == np.inf


@pytest.mark.parametrize("index, key", [
    (["algorithm"], "set"), (["split", "algorithm"], "set"), (["set"], "algorithm")])
def test_wide_is_a_pivot(whole, rows, index, key):
    found = table(whole, "--wide", key, "--by", index[0], "--columns", "expanded,cost")
    expected = rows.pivot_table(index=index, columns=key, values=["expanded", "cost"])
    expected.columns = [f"{metric}[{value}]" for metric, value in expected.columns]
    pd.testing.assert_frame_equal(found.set_index(index), expected, check_like=True,
                                  check_dtype=False)


def test_wide_by_an_option_gives_a_sweep_one_line(whole, rows):
    found = table(whole, "--wide", "weight", "--where", "weight=1.05..", "--columns", "expanded")
    means = rows.groupby("algorithm").expanded.mean()
    assert list(found) == ["algorithm", "expanded[1.1]", "expanded[1.5]", "expanded[3]"]
    assert found.values.tolist() == [
        ["WA*", *(pytest.approx(means[f"WA* {weight}"]) for weight in (1.1, 1.5, 3))]]


def test_wide_json_has_intervals_unless_they_are_left_out(whole):
    flags = [whole, "--format", "json", "--wide", "set", "--baseline", "A*", "--columns", "speedup"]
    assert "speedup_low[rooms]" in json.loads(gridbench("table", *flags).stdout)[0]
    assert list(json.loads(gridbench("table", *flags, "--no-intervals").stdout)[0]) == [
        "algorithm", "speedup[random]", "speedup[rooms]"]


def test_bins(whole, rows):
    found = table(whole, "--by", "bucket:3", "-a", "A*", "--columns", "expanded")
    own = rows[rows.algorithm == "A*"]
    assert list(found.expanded) == pytest.approx(list(own.groupby(own.bucket // 3).expanded.mean()))


def test_a_table_of_maps_counts_each_once(whole):
    maps = frame("export", whole, "--table", "problems")
    found = table(whole, "--by", "family", "--columns", "maps,width,height:max,passable:sum")
    expected = maps.groupby("family").agg(maps=("map", "size"), width=("width", "mean"),
                                          height_max=("height", "max"),
                                          passable_sum=("passable", "sum"))
    pd.testing.assert_frame_equal(found.set_index("family"), expected, check_dtype=False)


@pytest.mark.parametrize("metric", ["expanded", "cost"])
def test_a_setting_is_chosen_on_some_queries_and_reported_on_the_rest(whole, rows, metric):
    means = rows.groupby(["split", "algorithm"])[metric].mean()
    best = means["train"].filter(like="WA*").idxmin()
    found = table(whole, "--choose-on", "split=train", "--columns", metric)
    assert_column(found, means["test"][["dijkstra", "A*", "jps_plus", best]])


def test_joined_files_give_the_table_of_one_run(whole, parts):
    flags = ["--wide", "set", "--baseline", "A*", "--columns",
             "queries,expanded,expanded_ratio,prepare_bytes,passable"]
    pd.testing.assert_frame_equal(table(*parts, *flags), table(whole, *flags))


def test_a_long_file_is_joined_out_of_order(tmp_path):
    """It has more rows than are read at once, so its reader has to go back."""
    problems = [{"name": f"p{side}", "map": {"generate": "open", "width": side, "height": 2},
                 "queries": {"random": 12000}} for side in (2, 3, 4)]
    files = [run(tmp_path / f"{label}.h5", order, [{"name": "astar", "label": label}])
             for label, order in (("a", problems), ("b", problems[::-1]))]
    found = table(*files, "--by", "problem", "--baseline", "a", "-a", "b", "--columns",
                  "solved,cost_wins,cost_losses")
    assert found.iloc[:, 2:].values.tolist() == [[12000, 0, 0]] * 3


def test_times_of_another_run_are_marked(parts):
    lines = gridbench("table", *parts, "--columns", "expanded,time").stdout.splitlines()
    assert [line.split()[0] for line in lines if "‡" in line] == ["WA*"] * 3 + ["‡"]
    assert "Timed in another run" in gridbench("table", *parts, "--format", "csv").stderr
    assert "‡" not in gridbench("table", *parts, "--columns", "expanded").stdout


def test_a_ratio_of_times_from_two_runs_settles_no_claim(tmp_path, parts):
    claims = [{"metric": metric, "algorithm": "dijkstra", "divided_by": "WA* 3", "above": 0}
              for metric in ("expanded", "time")]
    (tmp_path / "c.yaml").write_text(json.dumps({"claims": claims}))
    found = table(*parts, "--claims", tmp_path / "c.yaml", "--show", "claims")
    assert list(found.verdict) == ["holds", "undecided"]
    assert found.reason[1] == "timed in different runs"


def test_files_on_other_maps_add_their_problems(folder, whole):
    halves = [run(folder / f"half{i}.h5", PROBLEMS[i::2], (FIRST + SECOND)[::1 - 2 * i])
              for i in range(2)]
    flags = ["--columns", "queries,unanswered,expanded"]
    pd.testing.assert_frame_equal(table(*halves, *flags), table(whole, *flags))


@pytest.mark.parametrize("problem, algorithm, keys, cause", [
    ({}, "dijkstra", {}, "also has 'dijkstra'"),
    ({}, {"name": "jps", "label": "A*"}, {}, "the label 'A*' stands for"),
    ({}, "greedy", {"movement": {"diagonal_cost": 1.5}}, "other rules"),
    ({"map": {"generate": "maze", "width": 9, "height": 9}}, "greedy", {}, "another map"),
    ({"queries": "corners"}, "greedy", {}, "another start or goal"),
    ({"tags": {"set": "other"}}, "greedy", {}, "has the tag set")])
def test_files_that_clash_are_refused(tmp_path, parts, problem, algorithm, keys, cause):
    other = run(tmp_path / "other.h5", [{**PROBLEMS[0], **problem}], [algorithm], **keys)
    done = gridbench("table", parts[0], other, status=2)
    assert cause in done.stderr and "other.h5" in done.stderr and not done.stdout
