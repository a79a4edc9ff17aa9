"""gridbench-slurm against stand-ins for Slurm's commands. scripts/test-slurm uses the real ones."""

import os
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/gridbench-slurm"

# Each notes its arguments. sbatch runs a short array, and refuses the partition "none".
COMMANDS = {
    "scontrol": 'echo "MaxArraySize            = $LIMIT"',
    "squeue": '[[ $1 != --clusters=* ]] || echo "CLUSTER: far"; cat queue 2>/dev/null || true',
    "scancel": "",
    "sbatch": """
        [[ $* != *--partition=none* ]] || exit 1
        [[ ! $* =~ --array=0-([0-9])\\  ]] || tasks=$(seq 0 "${BASH_REMATCH[1]}")
        while [[ $1 != */gridbench-slurm ]]; do shift; done
        for task in $tasks; do SLURM_ARRAY_TASK_ID=$task "$@" >/dev/null; done
        echo "$(grep -c ^sbatch calls);far"
    """,
}


@pytest.fixture
def submit(tmp_path):
    for name, body in COMMANDS.items():
        (tmp_path / name).write_text(f'#!/bin/bash\necho {name} "$@" >>calls\n{body}\n')
        (tmp_path / name).chmod(0o755)
    (tmp_path / "e.yaml").write_text(
        "problems: [{map: {generate: open}, queries: {random: 5}}]\nalgorithms: [astar]\n"
    )

    def call(*arguments, limit=1001, code=0):
        (tmp_path / "calls").write_text("")
        done = subprocess.run(
            [SCRIPT, "e.yaml", "-o", "all.h5", *arguments],
            cwd=tmp_path,
            env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "LIMIT": str(limit)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == code, done.stderr
        return (tmp_path / "calls").read_text().splitlines()

    return call


def test_more_shards_than_an_array_holds_take_several(submit):
    first, second, merge = [each for each in submit("-n", "2000") if each.startswith("sbatch")]
    assert "--array=0-1000 " in first and "--array=0-998 " in second
    assert "--dependency=afterany:1:2 " in merge and "--dependency" not in second


def test_with_at_once_the_arrays_take_turns(submit):
    calls = [each for each in submit("-n", "2000", "--at-once", "7") if each.startswith("sbatch")]
    assert "--array=0-998%7 --dependency=afterany:1 " in calls[1]


def test_each_array_runs_its_own_shards(submit, tmp_path):
    submit("-n", "5", limit=2)
    shards = sorted((tmp_path / "all.h5.shards").glob("*.h5"))
    assert [each.stem for each in shards] == list("01234")
    subprocess.run([os.environ["GRIDBENCH"], "merge", *shards, "-o", tmp_path / "m.h5"], check=True)


def test_shards_get_the_cache_and_keep_the_paths_as_typed(submit, tmp_path):
    submit("-n", "2", "--cache", "tables")
    stored = subprocess.run(["h5dump", "all.h5.shards/1.h5"], cwd=tmp_path, capture_output=True)
    assert b"--cache tables" in stored.stdout and bytes(tmp_path) not in stored.stdout
    assert (tmp_path / "tables").is_dir()


def test_n_may_change_only_while_nothing_was_submitted(submit, tmp_path):
    submit("-n", "2000", "--", "--partition=none", code=3)
    submit("-n", "100")
    (tmp_path / "queue").write_text("1 0 PD\n")
    submit("-n", "50", code=2)


@pytest.mark.parametrize("option", [["-M", "far"], ["-Mfar"], ["--clusters=far"]])
def test_every_command_goes_to_the_chosen_cluster(submit, option):
    calls = submit("-n", "20", "--", *option)
    assert {each.split()[0] for each in calls} == set(COMMANDS)
    assert all("far" in each for each in calls) and "--array=0-19 " in "".join(calls)
