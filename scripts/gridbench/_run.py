"""Runs an experiment that is given as a dict."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Union

if TYPE_CHECKING:
    import pandas

Path = Union[str, "os.PathLike[str]"]


class GridbenchError(RuntimeError):
    """The program gave no results. The message is what it printed."""


class FindingsWarning(UserWarning):
    """Some rows show a crash or a wrong answer."""


def run(
    experiment: Mapping[str, Any],
    output: Path | None = None,
    *,
    folder: Path = ".",
    flags: Iterable[str] = (),
    table: str = "runs",
) -> pandas.DataFrame:
    """Runs an experiment, which has the keys of an experiment file, and returns its rows.

    Its paths are relative to `folder`. With `output`, the results file is kept there. `flags` go
    to `gridbench run`, which replaces no file without "--force". The program is $GRIDBENCH, or else
    the gridbench on the PATH. Python plugins run in this interpreter, unless $PYTHON names another.
    """
    from . import load

    program = shutil.which(os.environ.get("GRIDBENCH") or "gridbench")
    if not program:
        raise GridbenchError("cannot find gridbench; put it on the PATH, or name it in GRIDBENCH")
    text = json.dumps({"name": "experiment", **experiment}, indent=1, ensure_ascii=False,
                      default=_plain)
    with tempfile.TemporaryDirectory(prefix="gridbench-") as scratch:
        results = os.path.abspath(output or os.path.join(scratch, "results.h5"))
        finished = subprocess.run(
            [os.path.abspath(program), "run", "-", "-o", results, *flags],
            input=text,
            cwd=folder,
            env={"PYTHON": sys.executable, **os.environ},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        if finished.returncode not in (0, 1) or not os.path.exists(results):
            raise GridbenchError(finished.stderr.strip() or "gridbench wrote no results")
        if finished.returncode == 1:
            warnings.warn(finished.stderr.strip(), FindingsWarning, stacklevel=2)
        else:
            print(finished.stderr, end="", file=sys.stderr)
        return load(results, table)


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"an experiment cannot hold {value!r}; a function goes in a file of `plugins`")
