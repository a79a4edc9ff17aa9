"""The gate's output formats."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
LABEL = 'A*_1 & "x" <b> `路`|'


def shell(command, folder, **variables):
    path = f"{Path(os.environ['GRIDBENCH']).resolve().parent}:{ROOT}/scripts:{os.environ['PATH']}"
    roles = ("AUTHOR", "COMMITTER")
    author = {f"GIT_{role}_{what}": "test" for role in roles for what in ("NAME", "EMAIL")}
    return subprocess.run(
        ["bash", "-eo", "pipefail", "-c", command],
        cwd=folder,
        env=os.environ | author | variables | {"PATH": path},
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def regressed(tmp_path_factory):
    """On an open row of 9 cells, from its middle to its end, A* expands 4 and Dijkstra 7 or 8."""
    folder = tmp_path_factory.mktemp("regressed")
    for name, search in [("old", "astar"), ("new", "dijkstra")]:
        queries = [{"from": [4, 0], "to": [8, 0]}]
        experiment = {
            "problems": [{"name": "row", "map": {"rows": ["." * 9]}, "queries": queries}],
            "algorithms": [{"name": search, "label": LABEL}, "jps"],
        }
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(experiment))
        assert shell(f"gridbench run {name}.yaml", folder).returncode == 0
    return folder


def compare(folder, output_format):
    done = shell(f"gridbench compare old.h5 new.h5 --format {output_format}", folder)
    assert done.returncode == 1
    return done.stdout


def test_json_gives_the_verdict_and_a_command_that_runs(regressed):
    report = json.loads(compare(regressed, "json"))
    assert (report["verdict"], report["passed"]) == ("regression", False)
    assert [row["verdict"] for row in report["algorithms"]] == ["regression", "pass"]
    (finding,) = report["findings"]
    assert (finding["algorithm"], finding["problem"], finding["query"]) == (LABEL, "row", 0)
    assert LABEL in shell(finding["command"], regressed).stdout


def test_junit_has_a_test_for_each_algorithm(regressed):
    suite = ElementTree.fromstring(compare(regressed, "junit")).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    failed, passed = suite.findall("testcase")
    assert failed.get("name") == LABEL and "expanded rose from 4" in failed.find("failure").text
    assert len(passed) == 0


def test_markdown_leads_with_the_verdict_and_has_labels_only_as_text(regressed):
    lines = compare(regressed, "markdown").splitlines()
    assert lines[0] == "### gridbench compare: REGRESSION"
    assert not [line for line in lines if "<b>" in line and not line.startswith(" " * 6)]


def test_the_benchmark_export_has_the_shape_that_the_action_reads(regressed):
    done = shell("gridbench export old.h5 --format github-action-benchmark", regressed)
    entries = {entry["name"]: entry for entry in json.loads(done.stdout)}
    assert entries[f"{LABEL}: expanded"]["value"] == 4
    assert entries["jps: time"]["unit"] == "ns/query"
    assert all(set(entry) == {"name", "unit", "value", "extra"} for entry in entries.values())
