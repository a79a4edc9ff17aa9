"""Maps and queries as people keep them.

Unless a test says otherwise, the map is 3 x 2 with the top middle cell blocked, and the way from
0,0 to 2,0 costs 4.
"""

import io
import json
import os
import struct
import subprocess
import zlib
from pathlib import Path

import h5py
import numpy
import pandas
import pytest

GRID = numpy.array([[0, 1, 0], [0, 0, 0]])
ZERO_IS_FREE = ["--terrain", "{0: free, 1: blocked}"]
MAP = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 9\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def gridbench(*arguments, code=0):
    done = subprocess.run([os.environ["GRIDBENCH"], *arguments], capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done


def solve(name, *more, code=0):
    return gridbench("solve", name, "--from", "0,0", "--to", "2,0", *more, code=code)


def cost(name, *more, warning=""):
    done = solve(name, *more, "--format", "json")
    assert warning in done.stderr and bool(warning) == bool(done.stderr), done.stderr
    return json.loads(done.stdout)["results"][0]["cost"]


def refusal(name, *more):
    return solve(name, *more, code=2).stderr


def run(entry, code=0, table="runs"):
    write("e.yaml", f"problems: [{{{entry}}}]\nalgorithms: [astar]\n")
    done = gridbench("run", "e.yaml", "--force", code=code)
    if code:
        return done.stderr
    return pandas.read_csv(io.StringIO(gridbench("export", "e.h5", "--table", table).stdout))


def pgm(middle=0, white=255):
    levels = [white, middle, white, white, white, white]
    return b"P5\n3 2\n%d\n" % white + struct.pack(">6" + "BH"[white > 255], *levels)


def converted(name):
    subprocess.run(["gm", "convert", "-quality", "100", "pgm:-", name], input=pgm(), check=True)
    return name


def ros(image, **changes):
    keys = dict(resolution=1, origin="[0, 0, 0]", negate=0, occupied_thresh=0.65, free_thresh=0.196)
    lines = [f"{key}: {value}\n" for key, value in (dict(image=image) | keys | changes).items()]
    return write("map.yaml", "".join(lines))


@pytest.mark.parametrize("ending", ["bmp", "jpg", "pbm", "ppm", "png", "pam"])
def test_a_ros_map_may_have_any_of_these_images(ending):
    assert cost(ros(converted(f"i.{ending}"))) == 4
    assert cost(f"i.{ending}") == 4


@pytest.mark.parametrize(
    "content",
    [
        b"P6\n3 2\n255\n" + b"\xff" * 3 + b"\0" * 3 + b"\xff" * 12,
        pgm() + b"\n\r\n\n\n",
        b"P5\r\n3 2\r\n255\r\n\xff\0\xff\xff\xff\xff\r\n",
        b"P1\n# dense\n3 # wide\n2\n010\n000",
        b"\xef\xbb\xbfP2 3 2 1 1 0 1 1 1 1",
    ],
)
def test_a_netpbm_file_is_read_by_its_content(content):
    assert cost(ros(write("i.pgm", content))) == 4


@pytest.mark.parametrize("ending", ["bmp", "jpg", "pbm", "ppm"])
def test_a_truncated_image_is_refused(ending):
    whole = Path(converted(f"i.{ending}")).read_bytes()
    for size in len(whole) // 2, len(whole) - 4:
        assert refusal(write(f"i.{ending}", whole[:size])).startswith(f"i.{ending}: ")


def png_header(side):
    def chunk(kind, data):
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"\0"))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def test_an_image_that_claims_too_much_is_refused():
    assert "40000 x 40000" in refusal(write("i.pgm", b"P5 40000 40000 255\n"))
    assert "truncated" in refusal(write("i.pgm", b"P5 30000 30000 255\n"))
    assert "must give a width" in refusal(write("i.pgm", b"P1 22535P 22535P1"))
    assert "over 32768" in refusal(write("i.png", png_header(40000)))
    assert "truncated" in refusal(write("i.png", png_header(30000)))


def test_no_other_decoder_is_reached():
    assert "not a PNG" in refusal(ros(converted("i.gif")))
    assert "not a PNG" in refusal(ros(write("i.svg", "<svg/>")))


@pytest.mark.parametrize("path", ["/home/ann/maps/i.pgm", r"C:\maps\i.pgm", "maps/i.pgm"])
def test_an_image_of_another_machine_is_found_beside_the_yaml(path):
    write("i.pgm", pgm())
    assert cost(ros(path), warning="beside") == 4


def test_a_yaw_of_nan_is_0():
    assert cost(ros(write("i.pgm", pgm()), origin="[0, 0, -nan]"), warning="yaw") == 4


def test_unmapped_cells_are_unknown_whatever_the_threshold():
    ros(write("i.pgm", pgm(205)), free_thresh=0.25)
    assert cost("map.yaml") == 4 and cost("map.yaml", "--set", "unknown: free") == 2
    assert cost(ros(write("i.pgm", pgm(206)), free_thresh=0.25)) == 2


def test_a_robot_keeps_away_from_obstacles_but_not_from_unknown_cells():
    robot = ["--set", "robot: {radius: 1}"]
    assert cost(ros(write("i.pgm", pgm(205))), *robot) == 4
    assert "within the robot's radius" in solve(ros(write("i.pgm", pgm())), *robot).stdout


def test_the_advice_for_a_grey_image_keeps_its_walls():
    said = refusal(write("i.pgm", b"P2 3 2 255 180 100 180 180 180 180"))
    assert cost(said[said.index("{"):].strip().replace("FILE", "i.pgm")) == 4


def test_a_netpbm_file_with_more_pixels_than_its_header_is_refused():
    for content in b"P2 3 1 1 1 0 1 1 1 1", pgm().replace(b"3 2", b"3 1"):
        assert "more than the 3 x 1 pixels" in refusal(write("i.pgm", content))


def test_greys_on_a_threshold_fall_as_in_nav2():
    unknown_is_free = ["--set", "unknown: free"]
    assert cost(ros(write("i.pgm", pgm(153)), occupied_thresh=0.4), *unknown_is_free) == 2
    assert cost(ros(write("i.pgm", pgm(22938, 65535))), *unknown_is_free) == 4


def test_an_end_on_an_unknown_cell_is_named():
    ros(write("i.pgm", pgm(205)))
    said = gridbench("solve", "map.yaml", "--from", "1,0", "--to", "2,0").stdout
    assert "The start is on an unknown cell" in said and "`unknown: free`" in said


TEXTS = {
    "plain": "0,1,0\n0,0,0\n",
    "spaces": "0 1 0\n 0  0\t0 ",
    "tabs": "0\t1\t0\r0\t0\t0\r",
    "excel": "\ufeffsep=;\r\n0,0;1,0;0,0;\r\n0;0;0;\r\n;;;\r\n",
    "utf-16": "0\t1\t0\r\n0\t0\t0\r\n".encode("utf-16"),
    "quoted": '"0", "1", "0"\n"0", "0", "0"\n',
    "titled": "Second floor\n\nA,B,C\n0,1,0\n0,0,0\n",
    "padded title": "Second floor,,\n,,\n0,1,0\n0,0,0\n",
    "indexed": "row,a,b,c\n0,0,1,0\n1,0,0,0\n",
    "tiled": "0,-2147483647,1610612736\n0,0,0\n",
    "tiled json": '{"layers": [{"width": 3, "height": 2, "data": [0, 2147483649, 0, 0, 0, 0]}]}',
    "pandas": pandas.DataFrame(GRID).to_csv(),
    "r": '"","V1","V2","V3"\n"1",FALSE,TRUE,FALSE\n"2",FALSE,FALSE,FALSE\n',
    "savetxt": "# a comment\n0.0e+00 1.000000000000000000e+00 0.0\n-0.0 0 0\n",
    "runs": "010\n000\n",
    "json": json.dumps(GRID.tolist(), indent=1).replace("\n", "\r\n"),
    "booleans": "\ufeff[[false, true, false], [false, false, false]]",
    "printed": str(GRID),
}


@pytest.mark.parametrize("form", TEXTS)
def test_a_matrix_may_be_saved_in_these_ways(form):
    assert cost(write("grid.csv", TEXTS[form]), *ZERO_IS_FREE) == 4
    if form not in ("excel", "titled", "r", "indexed", "padded title"):
        assert cost(write("grid.txt", TEXTS[form]), *ZERO_IS_FREE) == 4


@pytest.mark.parametrize("kind", ["?", "u1", "i1", ">i2", "u4", "i8", "f2", "f4", ">f8"])
def test_an_array_may_have_any_type_and_order(kind):
    for array in GRID.astype(kind), numpy.asfortranarray(GRID.astype(kind)[None]):
        numpy.save("grid.npy", array)
        assert cost("grid.npy", *ZERO_IS_FREE) == 4


def size(entry):
    problem = run(f"{entry}, queries: {{from: [1, 0], to: [1, 0]}}", table="problems").iloc[0]
    return problem.width, problem.height, problem.passable


@pytest.mark.parametrize(
    "empty", [numpy.s_[1], numpy.s_[2], numpy.s_[0], numpy.s_[:, 0], numpy.s_[:, 2]]
)
@pytest.mark.parametrize("separator", ",;")
def test_empty_cells_are_nan(empty, separator):
    grid = numpy.zeros((3, 3))
    grid[empty] = numpy.nan
    pandas.DataFrame(grid).to_csv("g.csv", header=False, index=False, sep=separator)
    assert size("map: g.csv, terrain: {0: free, nan: blocked}") == (3, 3, 6)


@pytest.mark.parametrize(
    "content, key, without, kept",
    [
        ("0,1,2\n0,1,0\n0,0,0\n", "header", (3, 2, 5), (3, 3, 6)),
        ("1,2,3\n0,1,0\n0,0,0\n", "header", (3, 2, 5), (3, 3, 5)),
        ("n,a,b\n0,0,0\n1,0,0\n2,0,0\n", "labels", (2, 3, 6), (3, 3, 7)),
    ],
)
def test_a_row_or_column_that_counts_up_is_asked_about(content, key, without, kept):
    assert f"{key}: true" in refusal(write("g.csv", content), *ZERO_IS_FREE)
    entry = "terrain: {0: free, other: blocked}, map: {file: g.csv, %s: %s}"
    assert size(entry % (key, "true")) == without and size(entry % (key, "false")) == kept


@pytest.mark.parametrize(
    "kind, named", [("f2", "0.1"), ("f4", "0.1"), ("f4", "3.4028235e+38"), ("f2", "65500")]
)
def test_a_named_float_is_compared_in_the_precision_of_the_file(kind, named):
    numpy.save("grid.npy", (GRID * float(named)).astype(kind))
    assert cost("grid.npy", "--terrain", f"{{{named}: blocked, other: free}}") == 4


@pytest.mark.parametrize(
    "content",
    [".#.\n...\n", "\ufeff.#.\r\n...", " # #\n   #\n####\n", ". @ .\n. . .\n", ".,#,.\n.,.,.\n",
     "S#G\n...\n"],
)
def test_rows_of_letters_need_no_header(content):
    assert cost(write("maze.txt", content)) == 4


def test_a_moving_ai_map_may_be_utf_16():
    assert cost(write("m.map", MAP.encode("utf-16"))) == 4


def test_a_layer_of_tiled_is_chosen_by_name():
    walls = {"name": "walls", "width": 3, "height": 2, "data": "AAAAAAEAAIA" + "A" * 21}
    floor = walls | {"name": "floor", "data": [1] * 6}
    write("t.tmj", json.dumps({"layers": [floor, {"name": "group", "layers": [walls]}]}))
    assert "it has 'floor', 'walls'" in refusal("t.tmj")
    assert cost("{file: t.tmj, layer: walls}", *ZERO_IS_FREE) == 4


def test_an_hdf5_file_without_results_is_a_map():
    with h5py.File("a.h5", "w") as file:
        file["grid"] = GRID
    assert cost("a.h5", *ZERO_IS_FREE) == 4
    with h5py.File("a.h5", "a") as file:
        file["height"] = GRID
    assert "it has grid (2, 3), height (2, 3)" in refusal("a.h5")


def test_which_number_is_free_is_asked_and_never_guessed():
    said = refusal(write("grid.csv", TEXTS["plain"]))
    assert "`terrain: {0: free, 1: blocked}`" in said and "`terrain: {0: blocked, 1: free}`" in said
    said = refusal(write("grid.csv", "0,100,0\n-1,0,0\n"))
    assert "`terrain: {-1: blocked, 0: free, 100: blocked}`" in said
    assert cost("grid.csv", "--terrain", "{-1: blocked, 0: free, 100: 1.5}") == 2.5
    assert cost("grid.csv", "--terrain", "{0: free, other: 1.25}") == 2.25


def test_numbers_can_be_costs():
    own = ["--terrain", "{other: cost}"]
    assert cost(write("grid.csv", "1,inf,2.5\n1,0.25,12\n"), *own) == 15.75
    assert "{0: blocked, other: cost}" in refusal(write("grid.csv", "1,0,1\n1,1,1\n"), *own)
    for ambiguous in "1\t1,500\t1\n", "1;1.500;2,5\n":
        assert "thousands" in refusal(write("grid.csv", ambiguous), *own)


def test_an_array_of_many_costs_is_priced_cell_by_cell():
    costs = numpy.random.default_rng(1).uniform(1, 9, (1, 600))
    numpy.save("row.npy", numpy.vstack([costs, numpy.zeros(600)]))
    runs = run("map: row.npy, terrain: {0: blocked, other: cost}, queries: corners")
    assert list(runs.check) == ["ok"] and runs.cost[0] == pytest.approx(costs[0, 1:].sum(), 1e-6)


def test_a_map_has_one_hash_however_it_is_saved_and_another_for_other_numbers():
    costs = numpy.array([[1.1, 20, 3], [0.5, 0.5, 20]])
    numpy.savetxt("a.csv", costs, delimiter=",", fmt="%g")
    numpy.save("b.npy", numpy.asfortranarray(costs.astype("f4")))
    numpy.save("c.npy", numpy.where(costs == 20, 30, costs))
    entry = "map: [a.csv, b.npy, c.npy], terrain: {other: cost}, queries: corners"
    first, second, third = run(entry, table="problems").map_hash
    assert first == second != third


def test_a_matrix_is_a_layer():
    write("m.map", MAP)
    write("traffic.json", "[[1, NaN, 2], [3, 1, 1.5]]")
    entry = "map: m.map, layers: {t: {matrix: traffic.json}}, queries: {from: [0, 0], to: [2, 0]}"
    assert list(run(entry + ", cost_model: {name: freight, congestion: t}").cost) == [7.5]
    write("traffic.json", "[[1, 1, null], [1, 1, 1]]")
    assert "the cell 2,0 is passable" in run(entry, code=2)


@pytest.mark.parametrize(
    "content, said",
    [
        ("0,1,0\n0,0\n", "grid.csv:2:1: the row has 2 numbers, but the first has 3"),
        ("0,1,0\n0,,0\n", "nan (or an empty cell)"),
        ("0,1,0\r\n0,x,0\r\n", "grid.csv:2:3: expected a number, not 'x'"),
        ("0,1,0\n#N/A,0,0\n", "grid.csv:2:1: expected a number, not '#N/A'"),
        ("[[0, 1, 0],\n [0, 0, 0]", "grid.csv:2:11: expected a row"),
        ("[0, 1, 0]", "grid.csv:1:2: expected a row"),
        ("", "grid.csv: the file has no row of numbers"),
        ("0," * 40000, "a map has from 1 to 32768 a side"),
    ],
    ids=range(8),
)
def test_a_fault_in_a_matrix_is_located(content, said):
    assert said in refusal(write("grid.csv", content), *ZERO_IS_FREE)


def test_an_array_that_is_no_map_is_refused():
    def with_shape(shape):
        with open("a.npy", "wb") as file:
            header = {"descr": "<f8", "fortran_order": False, "shape": shape}
            numpy.lib.format.write_array_header_2_0(file, header)
        return refusal("a.npy", *ZERO_IS_FREE)

    assert "40000 x 2 cells" in with_shape((2, 40000))
    assert "truncated" in with_shape((30000, 30000))
    assert "(4, 5, 2, 3)" in with_shape((4, 5, 2, 3))
    numpy.save("a.npy", numpy.array([["a"]]))
    assert "integers or floats" in refusal("a.npy")
    numpy.save("a.npy", numpy.array([[0, 1], [0]], object))
    assert "rows differ in length" in refusal("a.npy")


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.tmx", '<?xml version="1.0"?><map/>'),
        ("a.json", '{"layers": []}'),
        ("a.map", "hello"),
        ("a.txt", "3 2\n0 1 0\n0 0 0\n"),
        ("a.txt", "3 2\n.@.\n...\n"),
        ("a.yaml", "agents: []\nmap: {dimensions: [3, 2], obstacles: []}\n"),
        ("a.asc", "ncols 3\nnrows 2\n0 1 0\n0 0 0\n"),
        ("a.mat", "MATLAB 5.0 MAT-file"),
    ],
)
def test_another_format_gets_the_list_of_those_that_are_read(name, content):
    said = refusal(write(name, content))
    assert all(each in said for each in ["Moving AI", "ROS", "PNG", "CSV", ".npy"])


def test_a_git_lfs_pointer_is_named_in_every_place():
    write("m.map", MAP)
    for ending in "map csv npy png yaml scen h5 c so txt".split():
        write(f"p.{ending}", POINTER)
    said = [refusal(f"p.{ending}") for ending in ["map", "csv", "npy", "png", "yaml"]]
    said += [refusal(ros("p.png")), refusal("m.map", "--terrain", "p.txt")]
    said += [refusal("m.map", "--plugin", name) for name in ["p.c", "p.so"]]
    said += [gridbench("run", name, code=2).stderr for name in ["p.scen", "p.yaml"]]
    said += [gridbench("compare", "p.h5", "p.h5", code=2).stderr]
    said += [run("map: m.map, queries: p.csv", code=2)]
    for each in said:
        assert "Git LFS pointer" in each and "git lfs pull" in each


def test_all_unknown_letters_are_named_with_the_line_to_paste():
    said = refusal(write("m.map", MAP.replace(".@.\n...", ".B.\n#AB")))
    assert said.startswith("m.map:5:2: the letters '#', 'A', 'B' have no value")
    line = said.split("`terrain: ")[1].split("`")[0]
    assert cost("m.map", "--terrain", line.replace("blocked", "free")) == 2


def test_a_scenario_of_the_wrong_size_gets_both_sizes():
    write("m.map", "height 2\nwidth 4\nmap\n....\n....\n")
    said = gridbench("run", write("m.scen", "version 1\n0 m.map 2 4 0 0 3 0 3\n"), code=2).stderr
    assert "2 x 4" in said and "4 x 2" in said and "the width, and then the height" in said


def test_ends_on_water_are_not_blamed_on_the_file():
    write("m.map", "height 1\nwidth 4\nmap\n.WWW\n")
    said = gridbench("run", write("m.scen", "version 1\n0 m.map 4 1 1 0 3 0 2\n")).stderr
    assert "on water (W), which is blocked" in said and "wrong" not in said


@pytest.mark.parametrize(
    "content",
    [
        "start_x,start_y,goal_x,goal_y\n0,0,2,0\n0,1,2,1\n",
        "\ufeffMy queries\r\nGoal X;Goal Y;note;Start X;Start Y\r\n"
        "2;0;\"a;b\";0;0\r\n;;;;\r\n2,0;1;;0;1",
        "start_x\tstart_y\tgoal_x\tgoal_y\r\n0\t0\t2\t0\r\n0\t1\t2\t1\r\n".encode("utf-16"),
        'id,start_x,start_y,goal_x,goal_y,note\n#a,0,0,2,0,"two\n\nlines"\n# said\nb,0,1,2,1,\n',
    ],
    ids=range(4),
)
def test_queries_come_from_a_csv(content):
    write("m.map", MAP)
    write("q.csv", content)
    assert list(run("map: m.map, queries: q.csv").cost) == [4, 2]


def test_an_export_gives_each_map_its_own_queries_once():
    maps = "map: {generate: random, width: 9, height: 9, count: 2}"
    entry = f"{maps}, queries: {{random: 6}}, every: 2"
    write("a.yaml", f"problems: [{{{entry}}}]\nalgorithms: [astar, jps]")
    gridbench("run", "a.yaml")
    write("q.csv", gridbench("export", "a.h5").stdout)
    first = pandas.read_csv("q.csv").query("algorithm == 'astar'")
    columns = ["map", "query", "start_x", "start_y", "goal_x", "goal_y", "cost"]
    assert run(f"{maps}, queries: q.csv")[columns].values.tolist() == first[columns].values.tolist()
    write("m.map", MAP)
    assert "no query for the map 'm'" in run("map: m.map, queries: q.csv", code=2)


def test_each_query_goes_to_its_map_or_is_refused():
    for name in "d1/m.map", "d2/m.map", "g.map":
        Path(name).parent.mkdir(exist_ok=True)
        write(name, MAP)
    entry = "map: [d1/m.map, d2/m.map, g.map], queries: q.csv"
    rows = "map,start_x,start_y,goal_x,goal_y\nd1/m,0,0,2,0\nd2/m.map,0,1,2,1\ng.map,0,0,0,1\n"
    write("q.csv", rows)
    expected = [["d1/m", 4], ["d2/m", 2], ["g", 1]]
    assert run(entry)[["map", "cost"]].values.tolist() == expected
    write("q.csv", gridbench("export", "e.h5").stdout)
    assert run(entry)[["map", "cost"]].values.tolist() == expected
    for name in "", "m":
        write("q.csv", f"{rows}{name},0,0,0,0\n")
        assert "q.csv:5: the query may be for several maps" in run(entry, code=2)
    write("q.csv", rows + "h,0,0,0,0\n")
    assert "such as 'h', are left out" in gridbench("run", "e.yaml", "--force").stderr


def test_a_fault_in_the_queries_is_located():
    write("m.map", MAP)
    for rows, said in [
        ("x,y\n0,0\n", "q.csv:1: no row names the columns"),
        ("start_x,start_y,goal_x,goal_y\n0,0,3,0\n", "q.csv:2:5: the point 3,0 is off the map"),
        ("start_x,start_y,goal_x,goal_y\n0,0.5,2,0\n", "q.csv:2:3: expected start_y as a whole"),
        ("start_x,start_y,goal_x,goal_y\n0,0,2\n", "q.csv:2:1: expected goal_y"),
        ('start_x,start_y,goal_x,goal_y,a\n0,0,2,0,"a\n0,0,1,1,b\n', "q.csv:2:9: the quote"),
    ]:
        write("q.csv", rows)
        assert said in run("map: m.map, queries: q.csv", code=2)
