"""The results file as other programs see it."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import numpy.lib.recfunctions
import pandas
import pytest

ROOT = Path(__file__).resolve().parents[2]
FIXTURE = ROOT / "tests/store/format-1/results.h5"
TABLES = """runs preparations replans journeys smoothings failures problems algorithms
    problem_settings algorithm_settings inputs shards""".split()
sys.path.insert(0, str(ROOT / "scripts"))

from gridbench_results import load  # noqa: E402


def gridbench(*arguments):
    return subprocess.run([os.environ["GRIDBENCH"], *arguments], capture_output=True, text=True)


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh")
    (folder / "e.yaml").write_text(
        "problems: [{name: 仓库, map: {rows: ['..@.']}, queries: [{from: [0, 0], to: [1, 0]},"
        " {from: [0, 0], to: [3, 0]}]}]\nalgorithms: [astar, {name: jps, label: '=1+1'}]\n"
    )
    assert gridbench("run", folder / "e.yaml", "-o", folder / "e.h5").returncode == 0
    return folder / "e.h5"


@pytest.fixture
def copy(fresh, tmp_path):
    return shutil.copy(fresh, tmp_path / "copy.h5")


def replace_runs(path, edit):
    with h5py.File(path, "r+") as file:
        rows = edit(file["runs"][:])
        del file["runs"]
        file["runs"] = rows


def test_h5py_and_h5dump_read_it(fresh):
    with h5py.File(fresh) as file:
        assert file.attrs["format_version"] == 1
        assert list(pandas.DataFrame(file["runs"][:])["goal_x"]) == [1, 1, 3, 3]
        assert "仓库" in file["experiment"][()].decode()
    assert b"no_path" in subprocess.run(["h5dump", fresh], capture_output=True, check=True).stdout


def test_the_loader_decodes_names_and_missing_values(fresh):
    runs = load(fresh)
    assert list(runs.algorithm) == ["astar", "=1+1", "astar", "=1+1"]
    assert list(runs[runs.algorithm == "astar"].status) == ["solved", "no_path"]
    assert set(runs.problem) == {"仓库"} and set(runs.check) == {"ok"}
    assert runs.steps.mean() == 1 and runs.instructions.isna().all()
    assert load(fresh, "replans").empty


def test_the_loader_names_the_tables(fresh):
    with pytest.raises(ValueError, match="no table 'journey'; use one of: .*journeys"):
        load(fresh, "journey")


@pytest.mark.parametrize("table", ["solutions", "counters", "functions"])
def test_a_table_that_an_older_file_lacks_is_loaded_empty(fresh, table):
    loaded = load(FIXTURE, table)
    assert loaded.empty and set(loaded) == set(load(fresh, table))


def test_format_1_has_no_other_table_and_names_no_machine():
    with h5py.File(FIXTURE) as file:
        assert set(file) == {*TABLES, "experiment"}
    for path in FIXTURE, ROOT / "results/baselines/ci.h5":
        assert re.fullmatch(r"(machine-\w{12})?", "".join(load(path, "shards").host))
        dump = subprocess.run(["h5dump", path.name], cwd=path.parent, capture_output=True).stdout
        assert b"experiment_folder" in dump and not re.search(rb'[" ]/\w', dump)


def test_the_provenance_of_format_1_is_read_alike_by_gridbench_and_by_h5py():
    exported = gridbench("export", FIXTURE, "--table", "provenance", "--format", "json").stdout
    (ours,) = load(FIXTURE, "provenance").drop(columns="format_version").to_dict("records")
    assert ours.items() <= json.loads(exported)[0].items()


@pytest.mark.parametrize("table", TABLES)
def test_format_1_is_read_alike_by_gridbench_and_by_h5py(table):
    exported = gridbench("export", FIXTURE, "--table", table, "--format", "json").stdout
    loaded = load(FIXTURE, table).replace(numpy.inf, numpy.nan)
    assert len(loaded) > 0
    assert len(json.loads(exported)) == len(loaded)
    for theirs, ours in zip(json.loads(exported), loaded.to_dict("records")):
        ours = {name: None if pandas.isna(value) else value for name, value in ours.items()}
        assert {name: theirs[name] for name in ours} == pytest.approx(ours, rel=1e-14)


def test_every_table_of_the_second_release_opens_whole():
    second = FIXTURE.parent / "second/results.h5"
    with h5py.File(second) as file:
        stored = {name: file[name] for name in set(file) - {"experiment"}}
        columns = {name: set(table.dtype.names) for name, table in stored.items()}
    assert {"solutions", "counters"} < set(columns) and "total_time_ns" in columns["runs"]
    for table, names in columns.items():
        done = gridbench("export", second, "--table", table, "--format", "json")
        exported = json.loads(done.stdout)
        loaded = load(second, table).replace(numpy.inf, numpy.nan).to_dict("records")
        assert len(exported) == len(loaded)
        for theirs, ours in zip(exported, loaded):
            ours = {name: None if pandas.isna(value) else value for name, value in ours.items()}
            assert names - {"published_decimals"} <= set(theirs)
            assert {name: theirs[name] for name in ours} == pytest.approx(ours, rel=1e-14)
    assert gridbench("compare", second, second).returncode == 0


def test_format_1_keeps_its_meaning():
    runs = pandas.read_csv(io.StringIO(gridbench("export", FIXTURE).stdout), dtype=str)
    corner = runs[(runs.problem == "corner.scen") & (runs.repetition == "0")]
    assert corner[["algorithm", "status", "cost", "published_cost"]].fillna("").values.tolist() == [
        ["astar", "solved", "2", "2.00"],
        ["A*_1 & 路", "solved", "2", "2.00"],
        ["crasher", "crashed", "", "2.00"],
    ]
    assert gridbench("table", FIXTURE).returncode == 0
    assert gridbench("compare", FIXTURE, FIXTURE).returncode == 0
    assert "corner.scen" in gridbench("export", FIXTURE, "--experiment").stdout


def test_columns_are_found_by_name(fresh, copy):
    def add_and_reverse(rows):
        fields = [(name, rows.dtype[name]) for name in reversed(rows.dtype.names)]
        return numpy.lib.recfunctions.require_fields(rows, [("later", "f4"), *fields])

    replace_runs(copy, add_and_reverse)
    assert gridbench("export", copy).stdout == gridbench("export", fresh).stdout


def test_a_later_version_may_add_tables_columns_and_attributes(fresh, copy):
    with h5py.File(copy, "r+") as file:
        for table in TABLES:
            rows = file[table][:]
            fields = [("later", "S3"), *((name, rows.dtype[name]) for name in rows.dtype.names)]
            del file[table]
            file[table] = numpy.lib.recfunctions.require_fields(rows, fields)
        file["later"] = [1, 2, 3]
        file.attrs["later"] = "text"
    for table in ["runs", "problems", "provenance"]:
        done = gridbench("export", copy, "--table", table)
        assert done.returncode == 0, done.stderr
        assert done.stdout == gridbench("export", fresh, "--table", table).stdout
    assert load(copy).drop(columns="later").equals(load(fresh))


def test_a_file_of_the_first_release_lacks_only_what_is_later(fresh, copy):
    with h5py.File(copy, "r+") as file, h5py.File(FIXTURE) as first:
        for name in set(file.attrs) - set(first.attrs):
            del file.attrs[name]
        for table in set(file) - {"experiment"}:
            rows = file[table][:]
            del file[table]
            if table in first:
                released = list(first[table].dtype.names)
                file[table] = numpy.lib.recfunctions.repack_fields(rows[released])
    assert load(copy).equals(load(fresh)[load(FIXTURE).columns])
    assert gridbench("export", copy, "--table", "counters").stdout == "name,summary,fold,better\n"
    rewritten = copy.with_name("rewritten.h5")
    assert gridbench("merge", copy, "-o", rewritten).returncode == 0
    for table in "runs", "preparations", "problems":
        later = load(rewritten, table).drop(columns=load(FIXTURE, table).columns)
        assert later.shape[1] > 0 and (later.isna() | (later == "")).all(axis=None)


def test_a_later_column_that_is_missing_does_not_shift_those_after_it(fresh, copy):
    gone, *later = load(fresh).columns.drop(load(FIXTURE).columns)
    replace_runs(copy, lambda rows: numpy.lib.recfunctions.drop_fields(rows, gone))
    rewritten = copy.with_name("rewritten.h5")
    assert gridbench("merge", copy, "-o", rewritten).returncode == 0
    assert load(rewritten)[gone].isna().all() and load(rewritten)[later].equals(load(fresh)[later])


@pytest.mark.parametrize("part", ["replans", "shards", "seed"])
def test_a_file_that_lacks_something_released_is_damaged(copy, part):
    with h5py.File(copy, "r+") as file:
        del (file if part in file else file.attrs)[part]
    done = gridbench("export", copy)
    assert done.returncode == 2 and f"damaged in '{part}'" in done.stderr


def set_field(name, value):
    def edit(rows):
        rows[name][-1] = value
        return rows

    return edit


@pytest.mark.parametrize(
    "edit",
    [
        set_field("algorithm", 2),
        set_field("problem", 1),
        set_field("status", 7),
        lambda rows: rows[::-1],
        lambda rows: rows[["problem", "query"]],
        lambda rows: rows["cost"],
        lambda rows: numpy.lib.recfunctions.drop_fields(rows, "instructions"),
    ],
)
def test_an_edit_that_breaks_the_runs_is_refused(copy, edit):
    replace_runs(copy, edit)
    done = gridbench("export", copy)
    assert done.returncode == 2 and "damaged in 'runs'" in done.stderr


def test_a_newer_file_is_refused(copy):
    with h5py.File(copy, "r+") as file:
        file.attrs["format_version"] = 2
    done = gridbench("table", copy)
    assert done.returncode == 2 and "newer gridbench" in done.stderr
    with pytest.raises(ValueError, match="format version 2"):
        load(copy)


def test_a_foreign_file_is_refused(tmp_path):
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["runs"] = [1, 2, 3]
    done = gridbench("export", tmp_path / "other.h5")
    assert done.returncode == 2 and "not gridbench's results" in done.stderr
    with pytest.raises(ValueError, match="not a gridbench"):
        load(tmp_path / "other.h5")


def test_the_loader_warns_of_a_partial_file(copy):
    with h5py.File(copy, "r+") as file:
        file.attrs["partial"] = 1
    with pytest.warns(UserWarning, match="partial"):
        load(copy)
