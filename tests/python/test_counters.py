"""The counters that a plugin declares, through every command."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas
import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from gridbench_results import load  # noqa: E402

STEPS = [9, 8, 7, 6, 5, 4]
QUERIES = ", ".join(f"{{from: [{9 - steps}, 0], to: [9, 0]}}" for steps in STEPS)
EXPERIMENT = f"""
plugins: ['{ROOT / "tests/run/plugins/counting.c"}']
problems: [{{name: row, map: {{rows: ['..........']}}, queries: [{QUERIES}]}}]
"""
ALL = "algorithms: [counting, other, astar]\n"


@pytest.fixture(scope="module")
def gridbench(tmp_path_factory):
    folder = tmp_path_factory.mktemp("counters")

    def call(*arguments, code=0):
        done = subprocess.run(
            [os.environ["GRIDBENCH"], *arguments],
            cwd=folder,
            env=os.environ | {"XDG_CACHE_HOME": str(folder)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stderr if code == 2 else done.stdout

    def run(name, rest, start=EXPERIMENT, code=0):
        (folder / f"{name}.yaml").write_text(start + rest)
        return call("run", f"{name}.yaml", "--force", code=code)

    call.folder, call.run = folder, run
    run("all", ALL)
    return call


def cells(text):
    return pandas.read_csv(io.StringIO(text), dtype=str).fillna("")


def test_each_is_a_column_that_is_empty_where_it_was_not_counted(gridbench):
    runs = cells(gridbench("export", "all.h5"))
    assert list(runs.columns[-4:]) == ["looks", "farthest", "notes_bytes", "own"]
    assert runs.iloc[:6, -4:].values.tolist() == [
        ["90", "9", "2048", ""],
        ["1", "", "", "0"],
        ["", "", "", ""],
        ["80", "8", "", ""],
        ["1", "", "", "0"],
        ["", "", "", ""],
    ]
    declared = cells(gridbench("export", "all.h5", "--table", "counters"))
    assert declared.values.tolist()[1] == ["farthest", "the steps", "max", "lower"]


def test_one_that_needs_a_flag_has_a_column_only_with_it(gridbench):
    gridbench.run("dear", "algorithms: [{name: counting, count_dear: [true, false]}]")
    assert list(cells(gridbench("export", "dear.h5")).dear[:2]) == ["7", ""]


def test_the_loader_gives_them(gridbench):
    means = load(gridbench.folder / "all.h5").groupby("algorithm").looks.mean()
    assert means["counting"] == 65 and means["other"] == 1 and pandas.isna(means["astar"])


def test_tables_and_plots_take_them(gridbench):
    arguments = ["--columns", "looks,notes,farthest:max,looks_ratio", "--baseline", "other"]
    table = cells(gridbench("table", "all.h5", *arguments, "--format", "csv"))
    columns = ["looks", "notes_bytes", "farthest_max", "looks_ratio"]
    expected = [["65", "2048", "9", "65"], ["1", "", "", "1"], ["", "", "", ""]]
    assert table[columns].values.tolist() == expected
    assert "Looks" in gridbench("table", "all.h5", "--columns", "looks")
    gridbench("plot", "all.h5", "--metric", "looks", "-o", "p.svg", "--keep-script")
    assert ",65," in (gridbench.folder / "p-data.csv").read_text()
    assert "'looks'" in gridbench("table", "all.h5", "--columns", "loks", code=2)


def test_solve_shows_them(gridbench):
    answers = json.loads(gridbench("solve", "all.yaml", "--query", "1", "--format", "json"))
    assert [each["counters"] for each in answers["results"]] == [
        {"looks": 80, "farthest": 8, "notes_bytes": None},
        {"own": 0, "looks": 1},
        {},
    ]
    assert "looks 80, farthest 8\n" in gridbench("solve", "all.yaml", "--query", "1")


def test_claims_name_them_and_a_typo_is_found_before_the_run(gridbench):
    claim = "claims: [{metric: %s, statistic: max, algorithm: %s, at_least: 90}]\n"
    verdicts = {"counting": "holds", "other": "fails", "astar": "undecided"}
    for algorithm, verdict in verdicts.items():
        assert verdict in gridbench.run("claim", ALL + claim % ("looks", algorithm))
    assert "'looks'" in gridbench.run("claim", ALL + claim % ("loks", "astar"), code=2)


def test_a_threshold_gates_one_that_has_another_place_in_the_baseline(gridbench):
    more = "algorithms: [other, {name: counting, each: 11, label: counting}, astar]\n"
    for allowed, code in ("5%", 1), ("15%", 0):
        gridbench.run("more", more + f"thresholds: {{looks: {allowed}}}")
        said = gridbench("compare", "all.h5", "more.h5", code=code)
        assert ("looks rose from 90 to 99" in said) == bool(code)


def test_a_journey_folds_each_as_it_declares(gridbench):
    """It plans at columns 0 and 1, with 9 and 8 steps to go."""
    journey = """problems:
      - map: {rows: ['..........', '..........']}
        queries: {from: [0, 0], to: [9, 0]}
        journey: {script: [{step: 1, at: [5, 1], set: '@'}]}\n"""
    gridbench.run("walk", journey + "algorithms: [counting]", EXPERIMENT.split("problems")[0])
    runs = cells(gridbench("export", "walk.h5"))
    assert runs[["looks", "farthest", "notes_bytes"]].values.tolist() == [["170", "9", ""]]


def test_shards_merge_with_them(gridbench):
    for shard in "0", "1":
        gridbench("run", "all.yaml", "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    gridbench("merge", "1.h5", "0.h5", "-o", "merged.h5")
    whole, merged = (cells(gridbench("export", name)) for name in ["all.h5", "merged.h5"])
    assert merged.iloc[:, -4:].equals(whole.iloc[:, -4:])


@pytest.mark.parametrize(
    "search, cause", [("disagreeing", "another fold"), ("usurping", "gridbench uses that name")]
)
def test_a_name_that_would_mean_two_things_is_refused(gridbench, search, cause):
    said = gridbench.run("bad", f"algorithms: [counting, {search}]", code=2)
    assert said.startswith("bad.yaml:4:") and cause in said
