"""Python plugins, and the package as a user installs it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))
import gridbench  # noqa: E402

PROGRAM = os.path.abspath(os.environ["GRIDBENCH"])
ROOMS = {"name": "rooms", "map": {"generate": "rooms", "width": 24, "height": 17, "room": 5},
         "queries": {"random": 4}}
CORRIDOR = {"name": "corridor", "map": {"rows": ["...."]},
            "queries": [{"from": [0, 0], "to": [x, 0]} for x in (1, 2, 3)]}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRIDBENCH", PROGRAM)
    monkeypatch.setenv("PYTHON", sys.executable)
    monkeypatch.setenv("PATH", os.path.dirname(PROGRAM) + os.pathsep + os.environ["PATH"])
    monkeypatch.delenv("PYTHONPATH", raising=False)


def shell(command, code=0):
    done = subprocess.run(["bash", "-ec", command], capture_output=True, text=True)
    assert done.returncode == code, command + "\n" + done.stdout + done.stderr
    return done.stdout + done.stderr


def plugin(source, name="idea.py"):
    Path(name).write_text("import numpy\nimport gridbench\n" + source)
    return [name]


def test_the_starters_match_the_built_ins_under_every_rule():
    shell("gridbench new search mine --python; gridbench new heuristic plain.py")
    swamp = {"name": "swamp", "map": {"rows": [".SS..", ".@S@.", "....."]}, "terrain": {"S": 2.5},
             "queries": {"random": 3}, "cost_model": "mean"}
    corners = {**ROOMS, "name": "corners", "map": {"generate": "random", "width": 9, "height": 7},
               "movement": {"corner_cutting": ["one_blocked", "always"], "diagonal_cost": 1.5}}
    four = {**ROOMS, "name": "four", "movement": {"connectivity": 4}}
    walk = {**ROOMS, "name": "walk", "journey": {"known": "none"}, "queries": {"random": 1}}
    runs = gridbench.run({
        "plugins": ["mine.py", "plain.py"], "problems": [ROOMS, swamp, corners, four, walk],
        "algorithms": ["mine", {"name": "astar", "heuristic": "plain", "label": "plain"}, "astar"]})
    assert set(runs.check) == {"ok"} and set(runs.status) == {"solved"}
    rooms = runs[runs.problem == "rooms-0"].pivot(index="query", columns="algorithm")
    assert list(rooms.expanded.plain) == list(rooms.expanded.astar)
    assert (rooms.expanded.mine >= rooms.expanded.astar).all()


def test_options_preparation_counters_and_data_reach_a_function():
    Path("there").mkdir()
    Path("there/helper.py").write_text("FACTOR = 100\n")
    Path("there/corridor.txt").write_text("7")
    plugin("""from helper import FACTOR
def read(grid, extra):
    return int(open(grid.name + ".txt").read()) + extra

@gridbench.search(prepare=read, files="*.txt")
def mine(grid, start, goal, extra=0, *, scale=1.0, word="1"):
    print({"not": "a reply"})
    assert isinstance(extra, int) and isinstance(scale, float) and word == "1"
    grid.counters["mark"] += numpy.int64(grid.prepared * FACTOR + goal[0])
    return numpy.array([start, goal])
""", "there/idea.py")
    runs = gridbench.run({"plugins": [Path("idea.py")], "problems": [CORRIDOR],
                          "algorithms": [{"name": "mine", "extra": range(2)}]},
                         "kept.h5", folder="there")
    assert sorted(runs["mark"]) == [701, 702, 703, 801, 802, 803]
    inputs = gridbench.load("kept.h5", "inputs")
    assert list(inputs.path) == ["idea.py", "helper.py", "corridor.txt"]


@pytest.mark.parametrize("source, algorithm", [
    ("@gridbench.search\ndef mine(grid, start, goal):\n    1 / (goal[0] - 2)\n"
     "    return [start, goal]\n", "mine"),
    ("@gridbench.heuristic\ndef mine(grid, goal):\n    1 / (goal[0] - 2)\n"
     "    return numpy.zeros(grid.shape)\n", {"name": "astar", "heuristic": "mine"}),
])
def test_an_exception_costs_its_row_and_shows_its_traceback_once(source, algorithm):
    with pytest.warns(gridbench.FindingsWarning) as caught:
        runs = gridbench.run({"plugins": plugin(source), "problems": [CORRIDOR],
                              "algorithms": [algorithm], "repetitions": 2})
    assert list(runs.status) == ["solved"] * 2 + ["crashed"] * 2 + ["solved"] * 2
    message = str(caught[0].message)
    assert message.count('idea.py", line 5, in mine') == 1 and "_host" not in message
    assert "ZeroDivisionError: division by zero (idea.py, line 5)" in message


@pytest.mark.parametrize("body, cause", [
    ("numpy.full(grid.shape, 9)", "not admissible"),
    ("numpy.zeros(grid.shape).T", "shape (4, 1); the grid's shape is (1, 4)"),
    ("numpy.full(grid.shape, numpy.nan)", "nan"),
    ("grid.pasable", 'idea.py", line 5, in mine'),
])
def test_the_audit_finds_what_is_wrong_with_a_heuristic(body, cause):
    plugin(f"@gridbench.heuristic(admissible=True)\ndef mine(grid, goal):\n    return {body}\n")
    Path("e.yaml").write_text(f"plugins: [idea.py]\nproblems: [{CORRIDOR}]\n"
                              "algorithms: [{name: astar, heuristic: mine}]\n")
    assert cause in shell("gridbench audit e.yaml", code=1)


def test_the_audit_of_a_program_samples_the_goals():
    plugin("@gridbench.heuristic\ndef mine(grid, goal):\n    return numpy.zeros(grid.shape)\n")
    Path("e.yaml").write_text(f"plugins: [idea.py]\nproblems: [{ROOMS}]\nalgorithms: "
                              "[{name: astar, heuristic: {name: max, of: [mine, zero]}}]\n")
    assert "toward 32 goals" in shell("gridbench audit e.yaml")


@pytest.mark.parametrize("source, cause", [
    ("def mine(:\n", "SyntaxError"),
    ("import sys; sys.exit(0)\n", "SystemExit"),
    ("import os; os._exit(0)\n", "exited with status 0"),
    ("while True: pass\n", "still loading after 1 s"),
    ("def mine(grid, goal): pass\n", "no function is marked"),
    ("@gridbench.search\ndef mine(start, goal): pass\n", "must take (grid, start, goal)"),
    ("@gridbench.search\ndef astar(grid, start, goal): pass\n", "idea.py: the name 'astar' is"),
])
def test_a_plugin_that_does_not_load_is_bad_input(source, cause):
    limits = {"preparation": "1s" if "while" in source else "60s"}
    with pytest.raises(gridbench.GridbenchError, match=re.escape(cause)):
        gridbench.run({"plugins": plugin(source), "problems": [CORRIDOR], "algorithms": ["astar"],
                       "limits": limits})


def test_a_missing_interpreter_or_numpy_is_named():
    plugin("")
    assert "name an interpreter in PYTHON" in shell(
        "PYTHON=no-python gridbench list --plugin idea.py", code=3)
    Path("bare").write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    assert "has no NumPy" in shell(
        "chmod +x bare; PYTHON=./bare gridbench list --plugin idea.py", code=2)


def test_the_wheel_is_typed_and_works_outside_the_checkout():
    shutil.copytree(ROOT / "scripts", "source/scripts")
    shutil.copy(ROOT / "pyproject.toml", "source")
    shutil.copy(ROOT / "LICENSE", "source")
    shell(f"'{sys.executable}' -m build --wheel --no-isolation --outdir . source; rm -r source; "
          "unzip -q gridbench-*.whl -d site")
    version = shell("gridbench --version").split()[1]
    assert Path("site/gridbench/py.typed").exists()
    assert list(Path(f"site/gridbench-{version}.dist-info").rglob("LICENSE"))
    Path("use.py").write_text(
        "import gridbench, gridbench_results\n"
        "assert gridbench.load is gridbench_results.load and '/site/' in gridbench.__file__\n"
        f"print(list(gridbench.run(dict(problems=[{CORRIDOR}], algorithms=['jps'])).cost))\n")
    assert "[1.0, 2.0, 3.0]" in shell(f"PYTHONPATH=$PWD/site '{sys.executable}' use.py")


def test_run_replaces_a_results_file_only_when_it_is_told_to():
    gridbench.run({"problems": [CORRIDOR], "algorithms": ["astar"]}, "old.h5")
    again = {"problems": [CORRIDOR], "algorithms": ["jps"]}
    with pytest.raises(gridbench.GridbenchError, match="--force"):
        gridbench.run(again, "old.h5")
    assert set(gridbench.load("old.h5").algorithm) == {"astar"}
    assert set(gridbench.run(again, "old.h5", flags=["--force"]).algorithm) == {"jps"}


def test_a_plugin_that_is_edited_during_a_run_is_refused():
    plugin("""@gridbench.heuristic
def mine(grid, goal):
    open(__file__, "a").write("# edited\\n")
    return numpy.zeros(grid.shape)
""")
    with pytest.raises(gridbench.GridbenchError, match="idea.py: this file changed during the run"):
        gridbench.run({"plugins": ["idea.py"], "problems": [CORRIDOR, ROOMS],
                       "algorithms": [{"name": "astar", "heuristic": "mine"}]})


def test_every_view_of_a_map_of_many_costs_is_true_under_every_cost_model():
    costs = numpy.random.default_rng(1).uniform(1, 9, (20, 30))
    costs[5, 3:20] = 0
    numpy.save("costs.npy", costs)
    plugin("""@gridbench.heuristic(reuse=True)
def mine(grid, goal):
    costs, east = grid.costs, grid.move_costs[0, :-1, 1]
    true = numpy.load("costs.npy")
    if numpy.allclose(east, 3 * true[0, 1:]):
        assert numpy.allclose(costs, 3 * true)
    else:
        assert (costs == true).all() and (grid.passable == (true > 0)).all()
        assert numpy.allclose(east, true[0, 1:]) or numpy.allclose(
            east, (true[0, 1:] + true[0, :-1]) / 2)
    return numpy.zeros(grid.shape)
""")
    problem = {"map": "costs.npy", "terrain": {"0": "blocked", "other": "cost"},
               "queries": [{"from": [0, 0], "to": [29, 0]}],
               "cost_model": ["enter", "mean", {"name": "freight", "rate": 3}]}
    runs = gridbench.run({"plugins": ["idea.py"], "problems": [problem],
                          "algorithms": [{"name": "astar", "heuristic": "mine"}]})
    assert list(runs.check) == ["ok"] * 3 and runs.cost[2] == pytest.approx(3 * runs.cost[0])


def random_maps(count, width=8):
    return {"name": f"width{width}", "queries": {"random": 2},
            "map": {"generate": "random", "width": width, "height": 6, "count": count}}


@pytest.mark.parametrize("reuse, processes", [(True, 2), (False, 6)])
def test_only_a_function_that_allows_reuse_serves_many_maps(reuse, processes):
    plugin(f"""import os
@gridbench.heuristic(reuse={reuse})
def mine(grid, goal, height=0):
    print(os.getpid(), height, grid.name, file=open("calls", "a"))
    return numpy.full(grid.shape, height)
""")
    both = {"name": "max", "of": [{"name": "mine", "height": 0}, {"name": "mine", "height": 1}]}
    gridbench.run({"plugins": ["idea.py"], "problems": [random_maps(3)],
                   "algorithms": [{"name": "astar", "heuristic": both}]}, flags=["--jobs", "1"])
    calls = {tuple(line.split()) for line in open("calls")}
    assert len(calls) == 6 and len({call[0] for call in calls}) == processes
    assert len({call[:2] for call in calls}) == processes


CORRIDOR_TO_GOAL = """
def toward(grid, goal, start):
    y, x = numpy.indices(grid.shape)
    detour = abs(x - start[0]) + abs(y - start[1]) + grid.costs
    return numpy.hypot(x - goal[0], y - goal[1]) * 2 - detour / 4
"""


def test_a_batch_gives_the_rows_of_single_queries_and_shares_its_time():
    plugin(CORRIDOR_TO_GOAL + """import time
@gridbench.heuristic
def single(grid, goal, start):
    return toward(grid, goal, start)

@gridbench.heuristic(batch=4)
def many(grids, goals, starts):
    print(len(grids), len({grid.shape for grid in grids}), file=open("calls", "a"))
    time.sleep(0.04)
    return [toward(*query) for query in zip(grids, goals, starts)]
""")
    swamp = {"name": "swamp", "map": {"rows": [".SS..", ".@S@.", "....."]}, "terrain": {"S": 2.5},
             "queries": [{"from": [x, 0], "to": [4, 2]} for x in range(4)]}
    runs = gridbench.run({
        "plugins": ["idea.py"], "problems": [random_maps(2), swamp],
        "algorithms": [{"name": "astar", "heuristic": name, "label": name}
                       for name in ("single", "many")]}, flags=["--jobs", "1"])
    single, many = (runs[runs.algorithm == name] for name in ("single", "many"))
    assert set(runs.status) == {"solved"} and list(single.expanded) == list(many.expanded)
    assert Path("calls").read_text() == "4 1\n4 1\n"
    waits = many.total_time_ns - many.time_ns
    for shares in waits[:4], waits[4:]:
        assert shares.min() >= 10e6 and shares.max() < 1.5 * shares.min() + 20e6


@pytest.mark.parametrize("fault", ["1 / 0", "os._exit(3)"])
def test_a_fault_in_a_batch_costs_only_the_row_that_causes_it(fault):
    plugin(f"""import os
@gridbench.heuristic(batch=8)
def many(grids, goals):
    if (2, 0) in goals:
        {fault}
    return numpy.zeros((len(grids), 1, *grids[0].shape), "f4")
""")
    with pytest.warns(gridbench.FindingsWarning, match="one at a time"):
        runs = gridbench.run({"plugins": ["idea.py"], "problems": [CORRIDOR],
                              "algorithms": [{"name": "astar", "heuristic": "many"}]})
    assert list(runs.status) == ["solved", "crashed", "solved"]


def test_the_javascript_starter_is_right_under_every_rule_and_is_told_of_changes():
    Path("package.json").write_text('{"type": "module"}')
    shell("gridbench new search mine --javascript; rm package.json; gridbench new search other.js")
    assert "command: [node, mine.cjs]" in Path("mine.yaml").read_text()
    told = Path("other.js").read_text().replace("{ prepare,", """{ prepare, update(grid, cells) {
        console.log({ changed: cells.length }); },""")
    Path("other.js").write_text(told.replace("function find", "async function find"))
    swamp = {"name": "swamp", "map": {"rows": [".SS..", ".@S@.", "....."]}, "terrain": {"S": 2.5},
             "queries": {"random": 3}, "cost_model": "mean"}
    corners = {**random_maps(1), "movement": {"corner_cutting": ["one_blocked", "always"],
                                              "diagonal_cost": 1.5}}
    four = {**ROOMS, "name": "four", "movement": {"connectivity": 4}}
    walks = [{**each, "name": each["name"] + "_walk", "journey": {"known": "none"}}
             for each in (ROOMS, swamp)]
    runs = gridbench.run({
        "programs": [{"name": name, "command": ["node", file], "bound": 1, "counters": []}
                     for name, file in (("mine", "mine.cjs"), ("told", "other.js"))],
        "problems": [ROOMS, swamp, corners, four, *walks], "algorithms": ["mine", "told"]})
    assert set(runs.check) == {"ok"} and set(runs.status) == {"solved"} and runs.expanded.min() > 0


def test_a_cache_that_outlives_its_map_is_known_on_the_next(tmp_path):
    (tmp_path / "keeper.py").write_text("""
import gridbench
seen = set()

@gridbench.search(reuse=True)
def keeper(grid, start, goal):
    grid.counters["expanded"] = 0 if goal in seen else 3
    seen.add(goal)
    return [start, goal]
""")
    problems = [{"name": name, "map": {"rows": ["..."]}, "queries": "corners"} for name in "ab"]
    experiment = {"plugins": ["keeper.py"], "problems": problems, "algorithms": ["keeper"]}
    prepared = gridbench.run(experiment, folder=tmp_path, table="preparations")
    assert list(prepared.depends_on_earlier) == [1, 1]
