"""scripts/benchmark on two tiny maps, against a stand-in for warthog whose times are known."""

import os
import random
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/benchmark"
MAPS = ["brc202d", "Aurora"]

# The first query is slow, as it is for a program that allocates its nodes then.
FAKE_WARTHOG = """#!/bin/sh
awk -v OFS='\\t' '{ print NR == 1 ? "expanded" : 7, NR == 1 ? "nanos" : NR == 2 ? 1e9 : 5e6 }' "$6"
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "some maps").mkdir()
    for name in MAPS:
        path = tmp_path / "some maps" / f"{name}.map"
        path.write_text("type octile\nheight 1\nwidth 9\nmap\n.........\n")
        queries = [f"0\t{name}.map\t9\t1\t0\t0\t{x}\t0\t{x}" for x in range(1, 9)]
        path.with_suffix(".map.scen").write_text("\r\n".join(["\ufeffversion 1", *queries, "", ""]))
    (tmp_path / "warthog").write_text(FAKE_WARTHOG)
    (tmp_path / "warthog").chmod(0o755)
    return tmp_path


def benchmark(folder, *arguments):
    program = Path(os.environ["GRIDBENCH"]).resolve()
    return subprocess.run(
        [SCRIPT, ".", "--gridbench", program, "--maps", ",".join(MAPS), "--rounds=1", *arguments],
        cwd=folder, capture_output=True, text=True)


def rows_of(text, name):
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()]
    return [row[1:] for row in rows if row[:1] == [name]]


def test_a_peer_is_timed_after_its_warm_up(folder):
    done = benchmark(folder, "--rows=jps", "--warthog-jps=./warthog")
    assert done.returncode == 0, done.stderr
    assert rows_of(done.stdout, "warthog jps2") == [["all", "5000.0", "5000.0"], ["all", "7", "7"]]
    _, expansions, (peer, *ratios) = rows_of(done.stdout, "jps")
    assert (expansions, peer) == (["all", "1", "1"], "warthog jps2")
    first, second, mean = map(float, ratios)
    assert mean == pytest.approx((first * second) ** 0.5, rel=0.01)


def test_a_row_between_two_of_ours_needs_no_peer_and_may_change_the_ground(folder):
    done = benchmark(folder, "--rows=even_t*,even_4_moves")
    assert done.returncode == 0, done.stderr
    assert "Speed-up" not in done.stdout
    for name in ["astar, weighted terrain", "astar, 4 moves"]:
        assert rows_of(done.stdout, name)[-1][0] == "astar"


def test_another_gridbench_is_a_peer_and_preparation_is_reported(folder):
    other = Path(os.environ["GRIDBENCH"]).resolve()
    done = benchmark(folder, "--rows=other_jps_plus", "--other", other, "--rounds=2")
    times, expansions, seconds, megabytes = rows_of(done.stdout, "other jps_plus")
    assert expansions == ["all", "1", "1"]
    assert float(times[1]) > 0 and float(seconds[1]) < 1 and float(megabytes[1]) < 1


def test_weighted_maps_give_the_excess_and_the_repair_of_hpa(tmp_path):
    rows = ["".join(random.Random(y).choices(".9", k=40)) for y in range(16)]
    header = "type octile\nheight 16\nwidth 40\nmap\n"
    (tmp_path / "bog.map").write_text(header + "\n".join(rows))
    (tmp_path / "bog.costs").write_text(". 1\n9 9\n")
    (tmp_path / "bog.csv").write_text("start_x,start_y,goal_x,goal_y\n0,0,39,0\n0,15,39,15\n")
    done = benchmark(tmp_path, "--weighted", "--maps=bog")
    assert done.returncode == 0, done.stderr
    tables = dict(zip(*[iter(done.stdout.split("\n\n"))] * 2))
    excess = tables["Mean excess over the optimum, %, where there is any"]
    assert 0 < float(rows_of(excess, "hpa")[0][1]) < 50 and not rows_of(excess, "jpsw")
    repairs = tables["Repair of one changed cell, % of the preparation"]
    assert float(rows_of(repairs, "hpa")[0][1]) > 0


@pytest.mark.parametrize("arguments, cause", [
    (["--rows=jps"], "needs --warthog-jps PATH"),
    (["--rows=astar", "--warthog=false"], "--warthog needs the program `warthog`"),
    (["--rows=astar", "--warthog=true"], "did not print one line per query"),
    (["--rows=dstar_lite", "--maps=Paris_1_512"], "there is no Paris_1_512.map.scen"),
    (["--rows=other_astar"], "needs --other PATH"),
    (["--rows=nothing*"], "is none of astar"),
    (["--weighted"], "has no cost file"),
    (["--rounds=0"], "from 1 up"),
])
def test_bad_usage_names_its_cause(folder, arguments, cause):
    done = benchmark(folder, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
