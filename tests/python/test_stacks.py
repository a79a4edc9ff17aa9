"""Stacks of maps, their starts and goals, and stored estimates.

The two maps are ..@../..@../..... from 0,0 to 4,0, and ...../@@@@./..... from 0,0 to 1,2.
"""

import io
import os
import struct
import subprocess
import zipfile
from pathlib import Path

import h5py
import numpy
import pandas
import pytest

ROWS = ["..@../..@../.....", "...../@@@@./....."]
MAPS = numpy.array([[[cell == "." for cell in row] for row in each.split("/")] for each in ROWS])
GOALS = numpy.array([[4, 0], [1, 2]])
COSTS = pytest.approx([6.828427, 9])


def one_hot(points):
    planes = numpy.zeros((len(points), 1, 3, 5), "f4")
    for plane, (x, y) in zip(planes, points):
        plane[0, y, x] = 1
    return planes


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    numpy.save("maps.npy", MAPS)
    numpy.savez("ends.npz", starts=one_hot([(0, 0), (0, 0)]), goals=one_hot(GOALS), pairs=GOALS)


def gridbench(*arguments, code=0):
    done = subprocess.run([os.environ["GRIDBENCH"], *arguments], capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stderr if code else done.stdout


ENDS = "{starts: {file: ends.npz, array: starts}, goals: {file: ends.npz, array: goals}}"


def run(maps="maps.npy", queries=ENDS, algorithms="astar", more="", code=0):
    Path("e.yaml").write_text(
        f"terrain: {{1: free, 0: blocked}}\nproblems: [{{map: {maps}, queries: {queries}}}]\n"
        f"algorithms: [{algorithms}]\n{more}"
    )
    said = gridbench("run", "e.yaml", "--force", code=code)
    return said if code else pandas.read_csv(io.StringIO(gridbench("export", "e.h5")))


def refusal(*arguments, **keys):
    return run(*arguments, **keys, code=2)


def test_each_plane_is_a_map_and_its_index_is_a_key():
    runs = run()
    assert list(runs.cost) == COSTS and list(runs["map"]) == ["maps-0", "maps-1"]
    said = gridbench("table", "e.h5", "--where", "index=1", "--columns", "cost", "--format", "csv")
    assert list(pandas.read_csv(io.StringIO(said)).cost) == [9]


@pytest.mark.parametrize("kind", ["u1", "<f2", ">f2", ">i8"])
@pytest.mark.parametrize("order", "CF")
def test_a_stack_may_have_any_type_and_order(kind, order):
    array = numpy.array(MAPS[:, None], kind, order=order)
    numpy.save("a.npy", array)
    numpy.savez_compressed("a.npz", array)
    assert list(run("a.npy").cost) == COSTS and list(run("a.npz").cost) == COSTS


def test_a_deflated_archive_may_have_the_zip64_marker_for_its_sizes():
    with zipfile.ZipFile("a.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open("maps.npy", "w", force_zip64=True) as member:
            numpy.save(member, MAPS)
    content = Path("a.npz").read_bytes()
    Path("a.npz").write_bytes(content[:18] + b"\xff" * 8 + content[26:])
    assert list(run("a.npz").cost) == COSTS


@pytest.mark.parametrize("kind", ["?", ">f2", "f8"])
def test_hdf5_is_read_once_its_axes_are_named(kind):
    with h5py.File("a.mat", "w", userblock_size=512) as file:
        file.create_dataset("test/julia", data=MAPS.T.astype(kind), compression="gzip")
        file["plain"] = MAPS.astype(kind)
        file["middle"] = MAPS.transpose(1, 0, 2).astype(kind)
    assert list(run("{file: a.mat, array: /test/julia, axes: [x, y, index]}").cost) == COSTS
    assert list(run("{file: a.mat, array: middle, axes: [y, index, x]}").cost) == COSTS
    assert list(run("{file: a.mat, array: plain}").cost) == COSTS
    assert "is for 2 maps, but there are 5" in refusal("{file: a.mat, array: test/julia}")


class Trap:
    def __reduce__(self):
        return os.mkdir, ("unpickled",)


def test_an_array_is_chosen_by_name_and_objects_are_never_unpickled():
    numpy.savez("a.npz", maps=MAPS, notes=numpy.array([Trap()]), goals=GOALS)
    assert "it has maps (2, 3, 5), notes (1), goals (2, 2)" in refusal("a.npz")
    assert "no array 'map'; it has maps" in refusal("{file: a.npz, array: map}")
    assert "never unpickled" in refusal("{file: a.npz, array: notes}")
    runs = run("{file: a.npz, array: maps}", "{starts: [0, 0], goals: {array: goals, order: xy}}")
    assert list(runs.cost) == COSTS and runs["map"][1] == "a/maps-1"
    assert not Path("unpickled").exists()


def test_a_range_of_planes_keeps_their_indices():
    numpy.save("one.npy", GOALS[1:])
    only_chosen = "{starts: [0, 0], goals: {file: one.npy, order: xy}}"
    for planes, queries in ("1..", ENDS), ("1", only_chosen):
        runs = run(f"{{file: maps.npy, planes: {planes}}}", queries)
        assert list(runs.cost) == [9] and list(runs["map"]) == ["maps-1"]
    assert "maps.npy has 0..1" in refusal("{file: maps.npy, planes: 0..2}")


def test_the_order_of_pairs_is_asked_and_never_guessed():
    numpy.save("rows.npy", numpy.asfortranarray(GOALS[:, ::-1]))
    assert "`order: yx`" in refusal(queries="{starts: [0, 0], goals: rows.npy}")
    ends = "{starts: [0, 0], goals: {file: rows.npy, order: %s}}"
    assert list(run(queries=ends % "yx").cost) == COSTS
    assert "index 0 of the goals: the point 0,4 is off the map" in refusal(queries=ends % "xy")


def test_a_csv_file_gives_each_index_its_queries():
    rows = "index,start_x,start_y,goal_x,goal_y\n1,0,0,1,2\n0,0,0,4,0\n"
    Path("q.csv").write_text(rows)
    assert list(run(queries="q.csv").cost) == COSTS
    Path("q.csv").write_text(gridbench("export", "e.h5"))
    assert list(run(queries="q.csv").cost) == COSTS
    Path("q.csv").write_text(rows + "2,0,0,0,0\n")
    assert "q.csv:4: the query needs an `index` from 0 to 1" in refusal(queries="q.csv")


def test_a_plane_that_is_not_one_hot_is_refused():
    assert "13 cells are not 0" in refusal(queries="{starts: maps.npy, goals: [0, 0]}")


def test_starts_are_drawn_within_bands_of_distance():
    ends = "{starts: {random: 20, distance: %s}, goals: {file: ends.npz, array: goals}}"
    four = "movement: {connectivity: 4}"
    runs = run(queries=ends % "[2..3, 80%..100%]", more=four)
    drawn = runs.groupby(["map", runs["query"] // 20]).cost.apply(set)
    assert list(drawn) == [{2, 3}, {7, 8}, {2, 3}, {8, 9}]
    assert "no cell of the map maps-0" in refusal(queries=ends % "50..")


def test_an_array_that_claims_too_much_is_refused_at_once():
    def claiming(shape):
        header = io.BytesIO()
        keys = {"descr": "|u1", "fortran_order": False, "shape": shape}
        numpy.lib.format.write_array_header_1_0(header, keys)
        with zipfile.ZipFile("a.npz", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.npy", header.getvalue())
        content = bytearray(Path("a.npz").read_bytes())
        struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, 2**32 - 2)
        Path("a.npz").write_bytes(content)
        return refusal("a.npz")

    assert "64 GiB" in claiming((2**40, 2**12, 2**12))
    assert "32768 a side" in claiming((2, 2, 40000))
    assert "holds less than its shape of (100000, 64, 64)" in claiming((100000, 64, 64))
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("unwritten", (100000, 64, 64), "u1", chunks=True)
    assert "holds less" in refusal("a.h5")


def test_a_damaged_archive_is_refused():
    numpy.savez("a.npz", numpy.ones((3, 300, 300), "u1"))
    content = Path("a.npz").read_bytes()
    for damaged in content[:-30], content[:200000] + b"\0" + content[200001:]:
        Path("a.npz").write_bytes(damaged)
        assert "a.npz: the archive is damaged" in refusal("a.npz", "corners")


# The true distances to the goals under four moves, and 0 on obstacles.
DISTANCES = numpy.array(
    [
        [[8, 7, 0, 1, 0], [7, 6, 0, 2, 1], [6, 5, 4, 3, 2]],
        [[9, 8, 7, 6, 5], [0, 0, 0, 0, 4], [1, 0, 1, 2, 3]],
    ]
)
STORED = "{name: astar, heuristic: {name: stored, file: h.npz}}"
FOUR = "movement: {connectivity: 4}"


def test_stored_estimates_guide_a_search_and_have_no_time():
    numpy.savez_compressed("h.npz", DISTANCES.astype("f2"))
    ranked = "{name: focal, weight: 3, rank: {name: stored, file: h.npz}}"
    runs = run(algorithms=f"{STORED}, {ranked}, dijkstra", more=FOUR)
    guided = runs[runs.algorithm != "dijkstra"]
    assert list(guided.expanded) == list(guided.cost) and set(guided.cost) == {8, 9}
    assert guided.time_ns.isna().all() and runs.time_ns.notna().sum() == 2
    prepared = pandas.read_csv(io.StringIO(gridbench("export", "e.h5", "--table", "preparations")))
    assert set(prepared.dropna(subset="prepare_ns").algorithm) == {"dijkstra"}
    numpy.savez("h.npz", DISTANCES[1:])
    assert list(run("{file: maps.npy, planes: 1}", ENDS, STORED, FOUR).expanded) == [9]


def test_a_stored_plane_serves_one_map_and_one_goal():
    numpy.savez("h.npz", DISTANCES)
    numpy.save("other.npy", MAPS[::-1])
    assert "belongs to one goal" in refusal(queries="{random: 5}", algorithms=STORED)
    seeds = "seed: [1, 2, 3]"
    assert "belongs to one goal" in refusal(queries="{random: 1}", algorithms=STORED, more=seeds)
    assert "and another map" in refusal("[maps.npy, other.npy]", algorithms=STORED)
    numpy.savez("h.npz", DISTANCES[:, :2])
    assert "h.npz: the plane has 5 x 2 cells" in refusal(algorithms=STORED)
