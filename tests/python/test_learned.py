"""The tutorial on learned heuristics, on a few made-up maps in the layout of the MP data set."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy

ROOT = Path(__file__).resolve().parents[2]


def walled_maps(count, side=16):
    """Maps with a gap in a wall, their one-hot goals, and the negated distances to those."""
    maps = numpy.ones((count, side, side), numpy.float32)
    goals = numpy.zeros((count, 1, side, side), numpy.float32)
    for index in range(count):
        maps[index, :, side // 2] = numpy.arange(side) == 3 * index % side
        goals[index, 0, 5 * index % side, 0] = 1
    distances = numpy.where(goals[:, 0] > 0, 0, 1024)
    for _ in range(3 * side):
        padded = numpy.pad(distances, ((0, 0), (1, 1), (1, 1)), constant_values=1024)
        blocks = numpy.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(1, 2))
        distances = numpy.where(maps > 0, numpy.minimum(distances, blocks.min((3, 4)) + 1), 1024)
    return maps, goals, goals, -distances[:, None]


def test_the_tutorial_ends_with_a_table_and_a_picture(tmp_path):
    folder = tmp_path / "scenarios/learned"
    shutil.copytree(ROOT / "scenarios/learned", folder,
                    ignore=shutil.ignore_patterns("*.h5", "*.npz", "*.png"))
    (tmp_path / "data/mp").mkdir(parents=True)
    numpy.savez(tmp_path / "data/mp/walls.npz", *walled_maps(40), *walled_maps(2), *walled_maps(8))
    path = [os.path.dirname(os.path.abspath(os.environ["GRIDBENCH"])),
            os.path.dirname(sys.executable), os.environ["PATH"]]
    environment = {**os.environ, "PATH": os.pathsep.join(path), "PYTHON": sys.executable}

    def shell(command, place):
        return subprocess.check_output(["bash", "-ec", command], cwd=place, env=environment,
                                       text=True)

    commands = re.search(r"```sh\n(.*?)```", (ROOT / "docs/learned.md").read_text(), re.S)[1]
    printed = shell(commands.replace("scripts/get-benchmarks mp\n", ""), tmp_path)
    trained, untrained = re.search(r"steps: ([\d.]+), where Chebyshev's is ([\d.]+)",
                                   printed).groups()
    assert float(trained) < float(untrained)
    assert "Algorithm & Expanded & Expanded p-value & Excess & Excess p-value" in printed
    shell(re.search(r"gridbench solve .*", printed)[0] + " --label plain", folder)
    assert (folder / "worst-1.png").read_bytes().startswith(b"\x89PNG")
    rows = list(csv.DictReader(shell("gridbench export learned.h5", folder).splitlines()))
    assert len(rows) == 8 * 15 * 3 and {row["check"] for row in rows} == {"ok"}
