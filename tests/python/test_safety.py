"""Nothing is lost to an output, nothing leaks into a results file, and opening one runs nothing."""

import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

SECOND = Path(__file__).resolve().parents[1] / "store/format-1/second"
MAP = "type octile\nheight 2\nwidth 3\nmap\n...\n...\n"
ROS = "image: {}\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n" \
      "occupied_thresh: 0.65\nfree_thresh: 0.1\n"
FAULTY = """
import os, socket, gridbench, helper
open(os.environ["MARK"], "w").close()

@gridbench.heuristic()
def mine(grid, goal):
    raise OSError(f"no '{os.getcwd()}/w.pt' or /srv/alice/b.pt on {socket.gethostname()}; 1/2 done")
"""


@pytest.fixture
def sh(tmp_path):
    folder = tmp_path / "private place"
    folder.mkdir()
    env = os.environ | {
        "PATH": f"{Path(os.environ['GRIDBENCH']).parent}:/usr/bin:{os.environ['PATH']}",
        "PYTHONPATH": str(tmp_path),
        "MARK": str(tmp_path / "ran"),
    }

    def call(command, code=0):
        done = subprocess.run(["bash", "-c", command], cwd=folder, env=env, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
        assert done.returncode == code, done.stdout
        return done.stdout

    call.folder = folder
    (folder / "a.map").write_text(MAP)
    (folder / "e.yaml").write_text(
        "problems: [{map: a.map, queries: corners}]\nalgorithms: [astar]\n")
    return call


@pytest.mark.parametrize("command", [
    "solve a.yaml --from 0,0 --to 1,1 --draw a.png",
    "solve a.yaml --from 0,0 --to 1,1 --trace sub/../a.png",
    "solve a.yaml --from 0,0 --to 1,1 --trace a.yaml",
    "solve a.yaml --from 0,0 --to 1,1 --draw link.png",
    "solve two.yaml --problem a.yaml --draw b.png",
    "solve two.h5 --problem a.yaml --trace two.h5",
    "audit two.yaml --draw b.png",
    "plot two.h5 -o a.png",
    "run two.yaml --force -o a.png",
    "merge two.h5 --force -o ./two.h5",
    "accept two.h5 --force -o a.yaml",
    "generate a.map --force -o a.map",
])
def test_no_output_replaces_an_input(sh, command):
    for name in "ab":
        (sh.folder / f"{name}.png").write_bytes(b"P5 4 4 255 " + b"\xff" * 16)
        (sh.folder / f"{name}.yaml").write_text(ROS.format(f"{name}.png"))
    (sh.folder / "two.yaml").write_text(
        "problems: [{map: a.yaml, queries: corners}, {map: b.yaml, queries: corners}]\n"
        "algorithms: [astar]\n")
    sh("mkdir sub && ln -s a.png link.png && gridbench run two.yaml")
    before = sh("cksum *.*")
    assert "this is an input" in sh(f"gridbench {command}", code=2)
    assert sh("cksum *.*") == before


def test_an_older_output_is_replaced(sh):
    sh("for time in 1 2; do gridbench run e.yaml --force && gridbench accept e.h5 -o b.h5 &&"
       " gridbench solve e.h5 --trace t.json || exit; done")


@pytest.fixture
def faulty(sh):
    (sh.folder.parent / "helper.py").write_text("")
    (sh.folder / "mine.py").write_text(FAULTY)
    (sh.folder / "e.yaml").write_text(
        "plugins: [mine.py]\nproblems: [{map: a.map, queries: corners}]\n"
        "algorithms: [{name: jps, label: 'a: b'}, {name: astar, heuristic: mine, label: own}]\n")
    printed = sh("gridbench run e.yaml", code=1)
    (sh.folder.parent / "ran").unlink()
    return printed


def test_results_baselines_and_reports_name_no_host_and_no_folder(sh, faulty):
    sh("gridbench accept e.h5 --force -o ../b.h5 && gridbench report e.h5 -o e.html")
    assert "no '.../w.pt' or .../b.pt on (host); 1/2 done" in sh("h5dump e.h5")
    for text in sh("h5dump e.h5"), sh("h5dump ../b.h5"), sh("cat e.html"):
        assert "private place" not in text and sh.folder.parent.name not in text
        assert not re.search(rf'[" ]{re.escape(socket.gethostname())}["\\;]', text)
    assert re.search(r",machine-[0-9a-f]{12},", sh("gridbench export ../b.h5 --table shards"))


def test_a_results_file_runs_no_code_unless_asked(sh, faulty):
    for command in "solve e.h5", "solve e.h5 --label own":
        assert "--run-code" in sh(f"gridbench {command}", code=2)
    sh("gridbench solve e.h5 --label 'a: b' && gridbench solve e.h5 -a dijkstra &&"
       " gridbench table e.h5 && gridbench export e.h5 --experiment")
    assert not (sh.folder.parent / "ran").exists()
    repeated = sh(re.search("gridbench solve .* --run-code.*", faulty)[0], code=1)
    assert "crashed" in repeated and "has changed" not in repeated


def test_inputs_are_found_from_the_file_or_the_current_folder_or_a_flag(sh):
    sh("mkdir -p in out ../far && mv a.map e.yaml in && gridbench run in/e.yaml -o out/e.h5")
    sh("cp out/e.h5 ../far && echo other > out/a.map")
    for command in "cd out; gridbench solve e.h5", "gridbench solve ../far/e.h5":
        assert "warning" not in sh(command)
    sh("mv in moved")
    assert "--inputs" in sh("gridbench solve ../far/e.h5", code=2)
    assert "warning" not in sh("gridbench solve ../far/e.h5 --inputs moved")
    (sh.folder / "moved/a.map").write_text(MAP.replace("...\n...", ".@.\n..."))
    assert "a.map has changed" in sh("gridbench solve ../far/e.h5 --inputs moved")


def test_a_file_of_the_second_release_replays_and_is_accepted_without_its_names(sh):
    shutil.copytree(SECOND, sh.folder / "old")
    assert "warning" not in sh("gridbench solve old/results.h5 --problem corner.scen")
    assert "old-host" in sh("gridbench export old/results.h5 --table shards")
    sh("gridbench accept old/results.h5 -o b.h5 && gridbench report old/results.h5 -o r.html")
    for text in sh("h5dump b.h5"), sh("cat r.html"):
        assert "old-host" not in text and "/home/user" not in text
