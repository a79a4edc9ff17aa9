"""scripts/get-benchmarks and scenarios/movingai.yaml, on archives that the tests make."""

import functools
import http.server
import os
import shutil
import subprocess
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
MAP = "type octile\nheight 2\nwidth 3\nmap\n...\n...\n"
SCENARIO = "version 1\n0\tmaps/dao/tiny.map\t3\t2\t0\t0\t2\t0\t2\n"


@pytest.fixture
def mirror(tmp_path):
    folder = tmp_path / "a mirror"
    (folder / "dao").mkdir(parents=True)
    with zipfile.ZipFile(folder / "dao/dao-map.zip", "w") as archive:
        archive.writestr("dao-map/tiny.map", MAP)
        archive.writestr("__MACOSX/._tiny.map", "")
    with zipfile.ZipFile(folder / "dao/dao-scen.zip", "w") as archive:
        archive.writestr("tiny.map.scen", SCENARIO)
    return folder


@pytest.fixture
def server(mirror):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=mirror)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{running.server_port}/"
        running.shutdown()


def get(source, target, *sets):
    command = [ROOT / "scripts/get-benchmarks", "--from", source, "--to", target, *sets]
    return subprocess.run(command, env={**os.environ, "no_proxy": "127.0.0.1"},
                          capture_output=True, text=True, check=False)


def test_a_downloaded_set_runs_with_the_shipped_scenario(server, tmp_path):
    target = tmp_path / "data/movingai"
    assert "Sturtevant" in get(server, target, "dao").stdout
    assert sorted(os.listdir(target / "dao")) == ["tiny.map", "tiny.map.scen"]
    (tmp_path / "scenarios").mkdir()
    scenario = shutil.copy(ROOT / "scenarios/movingai.yaml", tmp_path / "scenarios")
    printed = subprocess.check_output(
        [os.environ["GRIDBENCH"], "run", scenario, "-o", tmp_path / "r.h5"], text=True)
    assert printed.count(" 1/1 ") == 5


def test_a_set_that_is_there_is_left_alone(mirror, tmp_path):
    assert get(mirror, tmp_path / "to", "dao").returncode == 0
    shutil.rmtree(mirror)
    assert "already in" in get(mirror, tmp_path / "to", "dao").stdout


@pytest.mark.parametrize("damage, message", [(Path.unlink, "cannot get"),
                                             (lambda path: path.write_text("<html>"), "not a zip")])
def test_a_failure_leaves_no_half_of_a_set(server, mirror, tmp_path, damage, message):
    damage(mirror / "dao/dao-scen.zip")
    done = get(server, tmp_path / "to", "dao")
    assert done.returncode == 3 and message in done.stderr
    assert os.listdir(tmp_path / "to") == []


def test_an_unknown_set_lists_the_known_ones(mirror, tmp_path):
    done = get(mirror, tmp_path / "to", "doa")
    assert done.returncode == 2 and "dao" in done.stderr


def test_the_neural_astar_table_comes_from_the_fetched_stacks(mirror, tmp_path):
    """Each file has one open map, on which every search is optimal and saves nothing."""
    (mirror / "mpd").mkdir()
    goals = np.zeros((1, 1, 32, 32))
    goals[0, 0, 0, 0] = 1
    for name in ["alternating_gaps", "bugtrap_forest", "forest", "gaps_and_forest", "mazes",
                 "multiple_bugtraps", "shifting_gaps", "single_bugtrap"]:
        np.savez(mirror / f"mpd/{name}_032_moore_c8.npz", arr_8=np.ones((1, 32, 32)), arr_9=goals)
    root = tmp_path / "root"
    for folder in ["scripts", "scenarios"]:
        shutil.copytree(ROOT / folder, root / folder)
    reproduce = [root / "scripts/reproduce", "neural-astar"]
    assert "get-benchmarks mp" in subprocess.run(reproduce, capture_output=True, text=True).stderr
    assert "Yonetani" in get(mirror, root / "data", "mp").stdout
    printed = " ".join(subprocess.check_output(reproduce, text=True).split())
    assert "44.8% measured 100.0%" in printed
    assert "52.0% measured not run not run not run" in printed
