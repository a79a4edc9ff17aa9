"""The steps of the GitHub action and of the GitLab example, against a mock of their comment APIs.

Only building gridbench is left out; scripts/test-package covers that.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pytest
import yaml
from test_gate import ROOT, shell

ACTION = yaml.safe_load((ROOT / "scripts/action/action.yml").read_text())
GITHUB = "/repos/a/b/issues"
GITLAB = "/projects/3/merge_requests/7/notes"
LISTS = (f"{GITHUB}/7/comments", GITLAB)


class Comments(BaseHTTPRequestHandler):
    def answer(self):
        bodies, address = self.server.bodies, urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        parent, _, number = address.path.rpartition("/")
        status, reply = 200, {}
        if self.headers["Authorization"] != "Bearer secret":
            status = 403
        elif self.command == "GET" and address.path in LISTS:
            first = 100 * (int(parse_qs(address.query)["page"][0]) - 1)
            reply = [{"id": i, "body": body} for i, body in enumerate(bodies)][first:first + 100]
        elif self.command == "POST" and address.path in LISTS:
            bodies.append(json.loads(sent)["body"])
        elif (self.command, parent) in [("PATCH", f"{GITHUB}/comments"), ("PUT", GITLAB)]:
            bodies[int(number)] = json.loads(sent)["body"]
        else:
            status = 404
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = do_PUT = answer


@pytest.fixture
def forge():
    """Its first page of comments is full already."""
    with HTTPServer(("127.0.0.1", 0), Comments) as server:
        server.bodies = ["Looks good."] * 100
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


def succeed(command, folder):
    done = shell(command, folder)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture
def project(tmp_path):
    """A repository made as the manual says, with a smaller experiment, and on a new branch."""
    guide = (ROOT / "docs/gate.md").read_text().split("## Guard it in CI")[1]
    start, commit = re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)[:2]
    shrink = (
        "sed -i 's/128/48/g; s/random: 100/random: 10/; s/^algorithms:.*/algorithms: [my_search]/'"
        " my_search.yaml; echo 'thresholds: {race: 99999%}' >>my_search.yaml"
    )
    folder = tmp_path / "project"
    folder.mkdir()
    succeed("\n".join(["git init -b main", start, shrink, commit, "git switch -c topic"]), folder)
    return folder


def change(project, formula):
    succeed(f"sed -i 's/return g + h;/return {formula};/' my_search.c; git commit -am x", project)


def run_action(folder, forge, token="secret", head="", **inputs):
    """Gives the gate's exit status and the job's summary."""
    given = {name: about.get("default", "") for name, about in ACTION["inputs"].items()}
    given |= {"experiment": "my_search.yaml", "base": "main"} | inputs
    context = {f"inputs.{name}": value for name, value in given.items()} | {
        "github.token": token,
        "github.event.pull_request.number": "7",
        "github.event.pull_request.head.sha": head,
    }
    summary = folder.parent / "step-summary.md"
    summary.write_text("")
    runner = {
        "GITHUB_ACTION_PATH": str(ROOT / "scripts/action"),
        "GITHUB_API_URL": forge.address,
        "GITHUB_REPOSITORY": "a/b",
        "GITHUB_STEP_SUMMARY": str(summary),
        "RUNNER_TEMP": str(folder.parent),
        "GITLAB_CI": "",
    }
    statuses = []
    for step in ACTION["runs"]["steps"][-2:]:
        own = {name: context[value.strip("${} ")] for name, value in step["env"].items()}
        statuses.append(shell(step["run"], folder, **runner, **own).returncode)
    assert statuses[1] == 0
    return statuses[0], summary.read_text()


def test_a_worse_branch_fails_and_the_one_comment_says_so(project, forge):
    status, summary = run_action(project, forge)
    assert status == 0 and "compare: PASS" in summary and "gridbench race" in summary
    change(project, "g")
    status, summary = run_action(project, forge)
    assert status == 1 and "compare: REGRESSION" in summary
    (comment,) = forge.bodies[100:]
    assert comment.endswith(summary)


def test_wrong_answers_are_reported_and_fail_until_they_are_accepted(project, forge):
    change(project, "g + 9 * h")
    status, summary = run_action(project, forge)
    assert status == 1 and "the check went from ok to bound" in summary
    status, summary = run_action(project, forge, base="HEAD")
    assert status == 1 and "wrong or crash in both revisions" in summary
    succeed(
        "gridbench accept --force build-gate/new.h5 -o known.h5; git add known.h5;"
        "git commit -m Accept",
        project,
    )
    assert run_action(project, forge, base="HEAD", baseline="known.h5")[0] == 0


def test_a_fault_that_only_fuzz_finds_fails_until_it_is_kept(project, forge):
    fault = "if (self->setup->grid->height == 1) return GB_NO_PATH;"
    succeed(f"sed -i '/gb_cell goal =/i {fault}' my_search.c; git commit -am Rows", project)
    status, summary = run_action(project, forge, fuzz="500ms")
    assert status == 1 and "compare: PASS" in summary and "my_search" in summary.split("race")[-1]
    succeed("cp -r build-gate/faults known; git add known; git commit -m Keep", project)
    assert run_action(project, forge, fuzz="500ms", known="known")[0] == 0


def test_a_shallow_merge_is_not_blamed_for_what_its_base_gained(project, forge):
    base = succeed("git rev-parse main", project)
    head = succeed("git commit -q --allow-empty -m Innocent; git rev-parse HEAD", project)
    succeed("git switch main", project)
    change(project, "g")
    succeed('git merge --no-ff -m Merge topic; git clone --depth 1 "file://$PWD" ../job', project)
    assert run_action(project.parent / "job", forge, base=base, head=head)[0] == 0


def test_a_failed_build_is_in_the_summary_and_a_refused_comment_is_no_failure(project, forge):
    status, summary = run_action(project, forge, "read-only", build="echo 'no \"$x\"'; false")
    assert status == 2 and 'does not build: no "$x"' in summary
    assert len(forge.bodies) == 100


def test_inputs_reach_the_shell_only_as_variables_and_the_examples_name_known_ones():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]
    workflow = yaml.safe_load((ROOT / "docs/examples/github-actions.yml").read_text())
    for job in workflow["jobs"].values():
        assert job["steps"][-1]["with"].keys() <= ACTION["inputs"].keys()


def test_the_gitlab_example_fails_with_a_junit_report_and_one_note(project, forge):
    job = yaml.safe_load((ROOT / "docs/examples/gitlab-ci.yml").read_text())[".gate"]
    given = {"$CI_MERGE_REQUEST_DIFF_BASE_SHA": "main", "$CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": ""}
    variables = {name: given.get(value, value) for name, value in job["variables"].items()} | {
        "GITLAB_CI": "true",
        "GATE_TOKEN": "secret",
        "CI_API_V4_URL": forge.address,
        "CI_MERGE_REQUEST_PROJECT_ID": "3",
        "CI_MERGE_REQUEST_IID": "7",
    }
    change(project, "g")
    for line, status in [(job["script"][-1], 1), *[(job["after_script"][0], 0)] * 2]:
        done = shell(line.replace("/opt/gridbench", f"'{ROOT}'"), project, **variables)
        assert done.returncode == status, done.stdout
    reports = sorted(project.glob(job["artifacts"]["reports"]["junit"]))
    failures = [ElementTree.parse(report).find("testsuite").get("failures") for report in reports]
    assert failures == ["1", "0"]
    (note,) = forge.bodies[100:]
    assert "compare: REGRESSION" in note


def test_gate_revisions_empties_no_folder_but_its_own(project):
    done = shell("gate-revisions --folder . HEAD HEAD my_search.yaml", project)
    assert done.returncode == 2 and "holds other files" in done.stderr
    assert (project / "my_search.c").exists()
