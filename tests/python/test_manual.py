"""The manual's links lead somewhere, and its guides work as they are written."""

import csv
import re
import shutil
import sys

import numpy
import pytest
from test_gate import ROOT, shell

README = ROOT / "README.md"
HEURISTICS = ROOT / "docs/heuristics.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))

# Commands are edited in these ways, so that they need no network and take little time.
STAND_INS = {
    r"^(npm install|scripts/(get-benchmarks|demo|test)).*": "true",
    r"^gridbench view .*": r"\g<0> --help",
    r"^gridbench run (rooms|scenarios/heuristic-memory).yaml":
        r"sed -i -E 's/: (128|200),/: 32,/g; s/random: 50/random: 4/; /^repetitions/d'"
        r" \1.yaml; \g<0>",
    r"^(gridbench fuzz \S+)( --budget \S+| --maps \d+)?": r"\1 --maps 30",
    r"^gridbench new (search|.*--python).*":
        r"\g<0>; sed -i 's/128/48/g; s/random: 100/random: 8/; /^repetitions/d' *.yaml",
    r"^git add (\S+) (\S+)":
        r"sed -i 's/^algorithms:.*/algorithms: [my_search]/' \2;"
        r" echo 'thresholds: {race: 99999%}' >>\2; \g<0>",
}

# In place of the npm package. It finds only paths of one cell, so `fuzz` has a fault to find.
PATHFINDING = """
exports.DiagonalMovement = {};
exports.Grid = class { clone() { return this; } };
exports.JumpPointFinder = class {
  findPath(x, y, goalX, goalY) { return x === goalX && y === goalY ? [[x, y]] : []; }
};
"""


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    for address in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = address.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_every_link_has_its_target(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


def test_the_readme_lists_every_page():
    assert PAGES and not set(PAGES) - {target for target, _ in links(README)}


def test_every_picture_is_shown():
    shown = {target for page in [README, *PAGES] for target, _ in links(page)}
    assert not set((ROOT / "results/figures").iterdir()) - shown


def run(command, folder):
    """Gives what it printed. It must exit with 0, or with 1 if its comment says so."""
    command, _, comment = (part.strip() for part in command.partition(" # "))
    for pattern, stand_in in STAND_INS.items():
        command = re.sub(pattern, stand_in, command)
    done = shell(f'python3() {{ "$PYTHON" "$@"; }}; {command}', folder, PYTHON=sys.executable)
    printed = done.stdout + done.stderr
    assert done.returncode == (1 if comment == "exits with 1" else 0), f"{command}\n{printed}"
    return printed


def assert_shown(output, printed):
    """A line is compared up to its first time or speed-up, which differ between machines."""
    for line in output.splitlines():
        line = re.split(r"[\d.]+( µs|x)|\.\.\.|---", line)[0]
        assert " ".join(line.split()) in " ".join(printed.split()), f"{line}\n{printed}"


def follow(page, folder, first_heading="", last_heading=None):
    """Does what a reader does with each block of code, and gives all that was printed.

    `sh` is run, and `text` must be in what that printed. Code is saved if the paragraph before it
    says "Save this as `FILE`" or "Replace `FILE`". `c` replaces the `return` statement of idea.c.
    """
    guide = page.read_text(encoding="utf-8")
    guide = guide[guide.index(first_heading):guide.index(last_heading) if last_heading else None]
    printed = []
    for before, language, code in re.findall(r"(.*?)^```(\w*)\n(.*?)^```", guide, re.S | re.M):
        paragraph = " ".join(before.strip().split("\n\n")[-1].split())
        if language == "sh":
            printed.append("")
            for command in code.replace("\\\n", "").splitlines():
                if command.startswith("cd "):
                    folder = (folder / command[3:]).resolve()
                else:
                    printed[-1] += run(command, folder)
        elif language == "text":
            assert_shown(code, printed[-1])
        elif language == "c":
            source = folder / "idea.c"
            source.write_text(re.sub(r"(?m)^    return .*\n", code, source.read_text()))
        elif saved := re.search(r"(?:Save this as|Replace) `(\w+\.\w+)`", paragraph):
            (folder / saved[1]).write_text(code)
    assert printed
    return "".join(printed)


def rows(results, folder):
    return list(csv.DictReader(shell(f"gridbench export {results}", folder).stdout.splitlines()))


def is_picture(path):
    return path.read_bytes().startswith(b"\x89PNG")


@pytest.fixture
def source(tmp_path):
    """A folder with the source's experiments."""
    shutil.copytree(ROOT / "scenarios", tmp_path / "scenarios",
                    ignore=shutil.ignore_patterns("*.h5", "*.npz", "*.png"))
    return tmp_path


def test_the_readme(tmp_path):
    follow(README, tmp_path)
    assert (tmp_path / "rooms.html").exists()


def test_reproducing_a_table(source):
    run("gridbench generate rooms --width 32 --height 32 -o data/movingai/dao", source)
    follow(ROOT / "docs/reproduce.md", source)
    assert "\\toprule" in (source / "table.tex").read_text()


def test_checking_a_pathfinder(tmp_path):
    if not shutil.which("node"):
        pytest.skip("needs Node.js")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/pathfinding.js").write_text(PATHFINDING)
    follow(ROOT / "docs/check.md", tmp_path)
    assert (tmp_path / "known/mine-missed_path.yaml").exists()


def test_guarding_it_in_ci(tmp_path):
    run("git init -b main", tmp_path)
    assert "REGRESSION" in follow(ROOT / "docs/gate.md", tmp_path)
    assert is_picture(tmp_path / "memory.png")


def test_a_heuristic_in_python(tmp_path):
    follow(HEURISTICS, tmp_path, last_heading="## Tutorial in C")
    runs = rows("idea.h5", tmp_path)
    idea, octile = (sum(int(row["expanded"]) for row in runs if row["algorithm"] == label)
                    for label in ("idea", "octile"))
    assert idea < octile and is_picture(tmp_path / "idea.png")


def test_a_heuristic_and_a_search_in_c(tmp_path):
    follow(HEURISTICS, tmp_path, "## Tutorial in C", "## Tutorial for a learned")
    assert all(is_picture(tmp_path / f"{name}.png") for name in ("error", "idea", "mine"))


def walled_maps(count, side=16):
    """As in the MP data set: maps, their one-hot goals, and the negated distances to those."""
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


def test_a_learned_heuristic(source):
    (source / "data/mp").mkdir(parents=True)
    numpy.savez(source / "data/mp/walls.npz", *walled_maps(40), *walled_maps(2), *walled_maps(8))
    printed = follow(HEURISTICS, source, "## Tutorial for a learned", "## The audit")
    trained, untrained = re.search(r"steps: ([\d.]+), where Chebyshev's is ([\d.]+)",
                                   printed).groups()
    assert float(trained) < float(untrained)
    assert "Algorithm & Expanded & Expanded p-value & Excess & Excess p-value" in printed
    folder = source / "scenarios/learned"
    run(re.search(r"gridbench solve .*", printed)[0], folder)
    assert is_picture(folder / "worst-1.png")
    runs = rows("learned.h5", folder)
    assert len(runs) == 8 * 15 * 3 and {row["check"] for row in runs} == {"ok"}


def test_the_baseline_heuristics(source):
    follow(HEURISTICS, source, "## The audit")
    assert is_picture(source / "memory.png")
