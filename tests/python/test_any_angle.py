"""A search in Python under the any-angle rule."""

import csv
import io
import os
import subprocess
import sys

# Dijkstra over every corner. It is optimal only if line_of_sight misses no segment, and legal only
# if it allows no other.
PLUGIN = '''
import heapq, math
import gridbench

@gridbench.search(optimal=True)
def everywhere(grid, start, goal):
    assert grid.movement.any_angle
    corners = [(x, y) for x in range(grid.width) for y in range(grid.height)
               if grid.passable[y, x] or not (x and y and not grid.passable[y - 1, x - 1])]
    done, queue = set(), [(0, [start])]
    while queue:
        length, path = heapq.heappop(queue)
        if path[-1] == goal:
            return path[:1] + [((a + c) / 2, (b + d) / 2) for (a, b), (c, d) in zip(path, path[1:2])
                               ] + path[1:]
        if path[-1] not in done:
            done.add(path[-1])
            for corner in corners:
                if corner not in done and grid.line_of_sight(path[-1], corner):
                    heapq.heappush(queue, (length + math.dist(path[-1], corner), path + [corner]))
'''

EXPERIMENT = '''
movement: {any_angle: true}
plugins: [everywhere.py]
problems:
  - map: {generate: random, width: 9, height: 8, density: [0.15, 0.35], count: 2}
    queries: {random: 25}
algorithms: [everywhere]
'''


def test_waypoints_and_lines_of_sight_agree_with_the_referee(tmp_path):
    (tmp_path / "everywhere.py").write_text(PLUGIN)
    (tmp_path / "e.yaml").write_text(EXPERIMENT)

    def gridbench(*arguments):
        done = subprocess.run([os.environ["GRIDBENCH"], *arguments], cwd=tmp_path, text=True,
                              capture_output=True, env=os.environ | {"PYTHON": sys.executable})
        assert done.returncode == 0, done.stderr
        return done.stdout

    gridbench("run", "e.yaml", "-o", "e.h5")
    rows = list(csv.DictReader(io.StringIO(gridbench("export", "e.h5"))))
    assert [(row["status"], row["check"]) for row in rows] == [("solved", "ok")] * 100
    assert sum(int(row["turns"]) for row in rows) > 50
