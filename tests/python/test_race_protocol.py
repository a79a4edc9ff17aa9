"""What a racer says on descriptor 3."""

import os
import socket
import subprocess
from pathlib import Path

FAULTY = Path(__file__).parent.parent / "run" / "plugins" / "faulty.c"


def test_a_late_answer_is_a_time_limit(tmp_path):
    (tmp_path / "e.yaml").write_text(f"""
plugins: ['{FAULTY}']
problems:
  - map: {{rows: ['...']}}
    queries: [{{from: [0, 0], to: [2, 0]}}, {{from: [1, 0], to: [2, 0]}}]
algorithms: [{{name: faulty, at_x: 1, sleep_ms: 600}}]
limits: {{time: 500ms}}
""")
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(b"open 10000000000\nload 0\nprepare 0\ntotal 0 1\n")
        ours.shutdown(socket.SHUT_WR)
        command = '"$0" race --serve 2 -- e.yaml 3<&0'
        subprocess.run(["bash", "-c", command, os.environ["GRIDBENCH"]],
                       stdin=theirs, cwd=tmp_path, check=True)
        theirs.close()
        reply = ours.makefile().readlines()[-1].split()
    assert [word.split(":")[-1] for word in reply] == ["ok", "solved", "time_limit"]
