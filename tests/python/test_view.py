"""`gridbench view` and `gridbench report` in Chromium, held to `table` and `solve`."""

import csv
import http.client
import io
import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

pytest.importorskip("selenium")
from browser import ENVIRONMENT, Page, served  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
LABELS = ["w=1&h#2,(x)+50%", 'a</ScRiPt><!--"b\\', "__proto__"]
ROWS = ["............", ".....@......", ".....@......", ".....@@@@...", ".....@......",
        "............"]
MAP = "type octile\nheight 6\nwidth 12\nmap\n" + "\n".join(ROWS) + "\n"
QUERIES = "start_x,start_y,goal_x,goal_y\n1,2,10,2\n3,3,3,3\n0,0,1,0\n0,5,11,0\n2,4,7,2\n"
EXPERIMENT = {
    "name": "<i>name</i>",
    "problems": [{"map": "a.map", "queries": "q.csv"},
                 {"name": "open", "map": {"generate": "open", "width": 9, "height": 9},
                  "queries": {"random": 7}}],
    "algorithms": [{"name": name, "label": label}
                   for name, label in zip(["astar", "dijkstra", "jps"], LABELS)],
    "claims": [{"text": "<b>claim</b>", "metric": "expanded", "algorithm": LABELS[1], "below": 1}],
}
PROGRAM = """
import gridbench

@gridbench.heuristic()
def manhattan_by_python(grid, goal):
    open("ran", "w").close()
    return [[abs(x - goal[0]) + abs(y - goal[1]) for x in range(12)] for y in range(6)]

@gridbench.search()
def straight(grid, start, goal):
    return [(x, start[1]) for x in range(start[0], goal[0] + 1)]
"""


def gridbench(folder, *arguments, codes=(0,)):
    done = subprocess.run([os.environ["GRIDBENCH"], *arguments], cwd=folder, text=True,
                          capture_output=True, env=ENVIRONMENT)
    assert done.returncode in codes, done.stderr
    return done.stdout


def measure(folder, experiment, name="e"):
    (folder / "a.map").write_text(MAP)
    (folder / "q.csv").write_text(QUERIES)
    (folder / f"{name}.yaml").write_text(json.dumps(experiment))
    gridbench(folder, "run", f"{name}.yaml", "-o", f"{name}.h5", codes=(0, 1))
    return folder


def solved(folder, *arguments):
    printed = gridbench(folder, "solve", "e.h5", "--format", "json", *arguments, codes=(0, 1))
    return json.loads(printed)["results"]


def get(server, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(server.address).netloc)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    return response.status, response.read()


def packet(server, name, **asked):
    _, body = get(server, f"{urlsplit(server.address).path}{name}?{urlencode(asked)}")
    return json.loads(body[4:4 + struct.unpack_from("I", body)[0]])


def replay_address(server, *labels, at="0.0.0"):
    return f"{server.address}#level=replay&at={at}&" + urlencode([("panel", f"0:{label}")
                                                                 for label in labels])


def cell_place(page, x, y):
    """On the screen, in the first panel of a.map."""
    left, top, width, height = page.run(
        "const {x, y, width, height} = document.querySelector('.map canvas')"
        ".getBoundingClientRect(); return [x, y, width, height]")
    scale = min((width - 16) / 12, (height - 16) / 6)
    return left + width / 2 + (x - 5.5) * scale, top + height / 2 + (y - 2.5) * scale


def point_at(page, x, y):
    page.mouse("mouseMoved", *cell_place(page, x, y))
    page.frame()
    return page.texts(".map .tip")[0]


def press(page, *keys):
    for key in keys:
        page.command("Input.dispatchKeyEvent", type="keyDown", key=key)
    page.frame()


@pytest.fixture(scope="module")
def chromium():
    opened = Page()
    yield opened
    opened.driver.quit()


@pytest.fixture
def page(chromium):
    yield chromium
    assert [error for error in chromium.errors() if "ERR_CONNECTION_REFUSED" not in error] == []


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return measure(tmp_path_factory.mktemp("view"), EXPERIMENT)


@pytest.fixture(scope="module")
def server(folder):
    with served(folder, "e.h5") as running:
        yield running


def html_rows(folder, *flags):
    fragment = gridbench(folder, "table", "e.h5", "--format", "html", "--show", "summary", *flags)
    return [[re.sub("<.*?>", "", cell) for cell in re.findall("<td.*?>(.*?)</td>", row)][1:]
            for row in re.findall("<tr><td.*</tr>", fragment)]


def test_clicks_lead_from_the_figures_of_table_to_the_search_of_solve(page, folder, server):
    page.open(server.address)
    assert page.texts("h1") == ["<i>name</i>"] and "1 claim is undecided" in page.texts(".badge")
    page.choose("Baseline", LABELS[0])
    rows = page.rows(".summary table:first-child")
    assert [row[0] for row in rows] == LABELS
    assert [row[1:] for row in rows] == html_rows(folder, "--baseline", LABELS[0])

    page.click(".summary td a", LABELS[1])
    listed = gridbench(folder, "table", "e.h5", "--baseline", LABELS[0], "-a", LABELS[1],
                       "--worst", "10", "--format", "csv")
    worst = list(csv.DictReader(io.StringIO(listed)))
    assert [row[0] for row in page.rows("#worst")][:5] == [
        f"{row['problem']}, query {row['query']}" for row in worst[:5]]
    assert page.find(".chart").get_attribute("aria-label").split("ticks ")[1].startswith("0; 1;")

    page.click("#worst a")
    expected = solved(folder, "--problem", worst[0]["problem"], "--query", worst[0]["query"])[:2]
    assert page.texts(".panels h2") == LABELS[:2] and page.texts(".notice") == []
    assert [float(text) for text in page.texts(".facts b")] == pytest.approx(
        [result[name] for result in expected for name in ("expanded", "cost")], rel=1e-5)
    page.driver.back()
    page.settle()
    assert page.texts("#worst h2") == [f"Worst queries of {LABELS[1]}"]


def test_any_state_of_the_table_survives_a_reload_and_is_copied_as_its_command_prints_it(
        page, folder, server):
    page.open(server.address)
    page.choose("Group by", "problem")
    page.choose("Statistic", "median")
    page.find("#Filter").send_keys("problem=open\n")
    page.settle()
    page.click("#Algorithms")
    page.click(".checklist[open] label", LABELS[2])
    page.choose("Metric", "Generated")
    for _ in range(2):
        page.click("[id='sort summary expanded_median']")
    before = page.rows(".summary table:first-child")
    assert [row[:2] for row in before] == [["open-0", LABELS[1]], ["open-0", LABELS[0]]]
    page.driver.refresh()
    page.settle()
    assert page.rows(".summary table:first-child") == before

    def copied(name):
        page.click(".copy button", name)
        return page.texts(".copied pre")[0]

    command = copied("Command").replace("gridbench", '"$GRIDBENCH"', 1)
    for name in "LaTeX", "Markdown", "CSV":
        assert copied(name) == subprocess.check_output(
            f"{command} --format {name}", shell=True, cwd=folder, text=True)
    table = list(csv.DictReader(io.StringIO(page.texts(".copied pre")[0])))
    assert [row["algorithm"] for row in table] == LABELS[1::-1] and "generated_median" in table[0]

    page.find("#Filter").send_keys("map=none such\n")
    page.settle()
    assert "none such" in page.texts(".notice")[0]


def test_a_replay_steps_shows_a_cell_and_asks_again_when_an_end_is_dragged(page, folder, server):
    page.open(replay_address(server, LABELS[0]))
    assert "g 0 + h 9 = f 9" in point_at(page, 1, 2)
    assert "true distance 10.657" in point_at(page, 1, 2)  # Four diagonal moves and five straight.
    press(page, "Home", "ArrowRight")
    assert "g 1 + h 8 = f 9" in point_at(page, 2, 2) and "open" in point_at(page, 2, 2)
    press(page, "ArrowRight")
    assert "expanded at step 2" in point_at(page, 2, 2)
    press(page, "ArrowLeft", "ArrowLeft")
    assert "not reached" in point_at(page, 2, 2)
    press(page, " ")
    page.until("return /Expansion [3-9]/.test(document.querySelector('output').value)")
    press(page, "Home", "ArrowRight", "+")
    page.until("return /time=1&look=/.test(location.hash)")
    page.driver.refresh()
    page.settle()
    assert page.texts("output")[0].startswith("Expansion 1 of")

    press(page, "-")
    page.drag(cell_place(page, 10, 2), cell_place(page, 7, 4))
    (expected,) = solved(folder, "--problem", "a.map", "--label", LABELS[0], "--from", "1,2",
                         "--to", "7,4")
    assert "to 7,4" in page.texts(".subject .note")[0] and page.texts(".notice") == []
    assert page.texts(".facts b")[0] == str(expected["expanded"])


def test_a_report_goes_from_its_summary_to_a_replay_and_reads_without_scripts(page, folder):
    gridbench(folder, "report", "e.h5", "--baseline", LABELS[0], "--replays", "1", "-o", "r.html")
    expected = html_rows(folder, "--baseline", LABELS[0], "--intervals")
    page.open((folder / "r.html").as_uri())
    assert [row[1:] for row in page.rows(".summary table:first-child")] == expected
    page.click("#Columns")
    page.click(".checklist[open] label", "Solved")
    assert "Solved" not in page.texts(".summary th")
    page.click("h1")
    page.click(".summary td a", LABELS[1])
    name = page.texts("#worst a")[0].split(", query ")
    page.click("#worst a")
    result = solved(folder, "--problem", name[0], "--query", name[1])[1]
    assert page.texts(".facts b")[2] == str(result["expanded"])
    assert page.run("return performance.getEntriesByType('resource').length") == 0

    page.command("Emulation.setScriptExecutionDisabled", value=True)
    try:
        page.driver.get("about:blank")
        page.driver.get((folder / "r.html").as_uri())
        assert page.rows("main .card:first-child") == [
            [label, *row] for label, row in zip(LABELS, expected)]
        assert page.run("return document.querySelector('#plots img').naturalWidth") > 0
    finally:
        page.command("Emulation.setScriptExecutionDisabled", value=False)
    gridbench(folder, "report", "e.h5", "-o", "plain.html")
    assert 'data-packet="ground' not in (folder / "plain.html").read_text()


def test_users_code_replays_only_with_run_code_and_a_wrong_path_shows_its_step(page, tmp_path):
    (tmp_path / "mine.py").write_text(PROGRAM)
    shutil.copy(ROOT / "scenarios/templates/my_search.c", tmp_path)
    measure(tmp_path, {
        "plugins": ["my_search.c", "mine.py"],
        "problems": [{"map": "a.map", "queries": "q.csv"}],
        "algorithms": ["my_search", "straight",
                       {"name": "astar", "heuristic": "manhattan_by_python", "label": "own"}]})
    (tmp_path / "ran").unlink()
    with served(tmp_path, "e.h5") as server:
        assert "--run-code" in packet(server, "replay", search=2)["error"]
        assert "error" not in packet(server, "ground") and not (tmp_path / "ran").exists()
    with served(tmp_path, "e.h5", "--run-code") as server:
        assert packet(server, "replay", search=1)["faultAt"] == [5, 2]
        page.open(server.address)
        page.click(".failures td a")
        assert "invalid path" in page.texts(".facts .badge")
        assert "first illegal step" in page.texts(".legend span")
        page.open(replay_address(server, "own", "my_search", "straight") + "&error=1")
        expected = solved(tmp_path, "--query", "0", "--run-code")
        assert page.texts(".facts span:first-child b") == [
            str(expected[place]["expanded"]) for place in (2, 0)]
        assert "h 10 " in point_at(page, 1, 1) and "h too high" in page.texts(".legend span")
        assert "only its path" in packet(server, "replay", search=1, query=2)["notes"][0]


def test_every_built_in_search_replays_as_it_was_stored(tmp_path):
    searches = re.findall(r"^(\w+) +search  {1,8}(\S+)", gridbench(tmp_path, "list"), re.M)
    for name, movement in ("grid", {}), ("angles", {"any_angle": True}):
        names = [search for search, family in searches if (family == "any-angle") == bool(movement)]
        measure(tmp_path, {"problems": [{"map": "a.map", "queries": "q.csv"}],
                           "movement": movement, "algorithms": names}, name)
        with served(tmp_path, f"{name}.h5") as server:
            assert packet(server, "ground")["best"]["size"] > 0 and len(names) > 4
            for place, search in enumerate(names):
                replay = packet(server, "replay", search=place)
                assert replay["path"]["size"] > 0 and replay["outcome"] == "solved", search
                assert not any("differs" in note for note in replay["notes"]), search
                assert replay["events"]["size"] > 0 or search == "hub_labels", search


def test_a_journey_plays_with_its_changes(page, tmp_path):
    measure(tmp_path, {"problems": [{"map": "a.map", "queries": "q.csv",
                                     "journey": {"known": "none", "sensor_range": 1}}],
                       "algorithms": ["dstar_lite"]})
    journey = solved(tmp_path, "--query", "0")[0]["journey"]
    with served(tmp_path, "e.h5") as server:
        page.open(replay_address(server, "dstar_lite"))
        assert page.texts(".progress")[0].startswith(
            f"{journey['steps']} moves, {journey['replans']} replan")
        assert "seen after 3 moves" in point_at(page, 5, 2)
        press(page, "Home")
        assert "seen" not in point_at(page, 5, 2) and page.texts(".notice") == []


def test_two_runs_are_old_against_new_and_changes_and_a_stopped_server_are_named(page, tmp_path):
    problems = [{"map": "a.map", "queries": "q.csv"}, EXPERIMENT["problems"][1]]
    for name, heuristic, order in ("old", "octile", 1), ("new", "zero", -1):
        search = {"name": "astar", "heuristic": heuristic, "label": "mine"}
        measure(tmp_path, {"problems": problems[::order], "algorithms": [search]}, name)
    (tmp_path / "a.map").write_text(MAP.replace(ROWS[0], ".....@......"))
    with served(tmp_path, "old.h5", "new.h5") as server:
        page.open(server.address)
        page.click(".summary td a")
        assert page.texts("#worst th")[1:3] == ["mine (old.h5)", "mine (new.h5)"]
        assert "in 12 queries" in page.texts(".beside h2")[0]
        page.click("#worst a", "a.map, query 0")
        notices = " ".join(page.texts(".notice"))
        assert "a.map has changed" in notices and "differs from the stored row" in notices
    page.click("nav a", "Summary")
    assert "server has stopped" in page.texts(".notice")[0]


def test_200000_rows_fit_a_phone_in_the_dark(page, tmp_path):
    measure(tmp_path, {"problems": [{"map": "a.map", "queries": {"random": 100000}}],
                       "algorithms": ["astar", "jps"]})
    page.resize(390, 800)
    page.theme("dark")
    try:
        with served(tmp_path, "e.h5") as server:
            page.open(server.address + "#level=queries")
            assert page.texts(".beside h2")[0] == "Expanded in 100,000 queries"
            for selector in "#worst a", "nav a":
                page.click(selector)
                assert page.run("return document.documentElement.scrollWidth") <= 390
    finally:
        page.resize(1440, 900)
        page.theme("light")


def test_the_browser_gets_the_token_from_a_private_file(tmp_path, page):
    measure(tmp_path, {"problems": [{"map": "a.map", "queries": {"random": 1}}],
                       "algorithms": ["astar"]})
    opener = tmp_path / "xdg-open"
    opener.write_text('#!/bin/sh\necho "opened $*" >&2\n')
    opener.chmod(0o755)
    environment = {**ENVIRONMENT, "DISPLAY": ":none", "PATH": str(tmp_path)}
    with subprocess.Popen([os.environ["GRIDBENCH"], "view", "e.h5"], cwd=tmp_path, text=True,
                          env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as view:
        try:
            address = view.stdout.readline().strip()
            view.stderr.readline()
            opened = view.stderr.readline()
            assert urlsplit(address).path.strip("/") not in opened
            file = Path(opened.removeprefix("opened ").strip())
            assert file.stat().st_mode & 0o777 == 0o600
            page.open(file.as_uri())
            assert page.driver.current_url.startswith(address)
        finally:
            view.terminate()
    assert not file.parent.exists()


def test_the_server_wants_its_token_host_and_origin_and_names_no_file(server):
    address = urlsplit(server.address)
    assert address.hostname == "127.0.0.1" and re.fullmatch("/[0-9a-f]{32}/", address.path)
    assert get(server, address.path, Origin=f"http://{address.netloc}")[0] == 200
    assert get(server, "/")[0] == get(server, f"/{'0' * 32}/sources")[0] == 403
    assert get(server, address.path, Host=f"other.example:{address.port}")[0] == 403
    assert get(server, address.path, Origin="http://other.example")[0] == 403
    assert packet(server, "e.yaml") == {"error": "there is no such page"}
    assert "cannot name a file" in packet(server, "summary", claims="e.yaml")["error"]
    assert "unknown option" in packet(server, "replay", **{"run-code": ""})["error"]
    assert "not run" in packet(server, "replay", problem=-1)["error"]
    assert "no such file" in packet(server, "summary", source=1)["error"]
