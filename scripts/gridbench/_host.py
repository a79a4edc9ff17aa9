"""Serves the functions of a plugin over the line protocol."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import inspect
import json
import os
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

from ._declare import declared
from ._grid import Grid

Message = dict[str, Any]

PACKAGE = os.path.dirname(__file__)


class Refusal(Exception):
    """An error whose message says it all."""


class Host:
    def __init__(self, path: str, name: str) -> None:
        self.path = path
        self.name = name
        self.loaded = False
        self.grid: Grid
        self.options: Message = {}

    def load(self) -> None:
        if self.loaded:
            return
        if not importlib.util.find_spec("numpy"):
            raise Refusal(f"{sys.executable} has no NumPy; install it, or set PYTHON to another")
        # Under its own name, so that pickle and its other modules find it, unless that is taken.
        name = os.path.splitext(os.path.basename(self.path))[0]
        name = "gridbench_plugin" if name in sys.modules else name
        loader = importlib.machinery.SourceFileLoader(name, self.path)
        spec = importlib.util.spec_from_file_location(name, self.path, loader=loader)
        assert spec
        sys.argv = [self.path]
        sys.modules[name] = importlib.util.module_from_spec(spec)
        loader.exec_module(sys.modules[name])
        self.loaded = True

    def describe(self, request: Message) -> Message:
        self.load()
        if not declared:
            raise Refusal("no function is marked with @gridbench.search or @gridbench.heuristic")
        return {"programs": [each.entry for each in declared.values()], "modules": self.modules()}

    def modules(self) -> list[str]:
        """The user's own modules that the plugin has imported, from its folder."""
        folder = os.path.dirname(self.path)
        files = set()
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and os.path.isfile(file) and not file.startswith(PACKAGE):
                relative = os.path.relpath(file, folder)
                if relative.split(os.sep)[0].partition(".")[0] == name.partition(".")[0]:
                    files.add(relative)
        return sorted(files - {os.path.basename(self.path)})

    def prepare(self, request: Message) -> Message:
        self.load()
        chosen = declared[self.name]
        defaults = chosen.entry["options"]
        self.options = {
            name: float(value) if isinstance(defaults[name], float) else value
            for name, value in request["options"].items()
        }
        self.grid = Grid(request)
        if chosen.prepare:
            self.grid.prepared = chosen.prepare(self.grid, **taken_by(chosen.prepare, self.options))
        if chosen.entry["kind"] == "search":
            self.grid.move_costs  # or the first query would pay for them
            if self.grid.movement.any_angle:
                self.grid.line_of_sight((0, 0), (0, 0))  # likewise
        return {}

    def find(self, request: Message) -> Message:
        function = declared[self.name].function
        start, goal = tuple(request["start"]), tuple(request["goal"])
        self.grid.counters.clear()
        began = time.perf_counter_ns()
        path = function(self.grid, start, goal, **self.options)
        if path is not None and not isinstance(path, list):
            path = list(path)  # a generator does its work here
        elapsed = time.perf_counter_ns() - began
        return {"path": path, "counters": self.grid.counters, "time_ns": elapsed}

    def estimate(self, request: Message) -> Message:
        import numpy

        returned = declared[self.name].function(self.grid, tuple(request["goal"]), **self.options)
        estimates = numpy.asarray(returned, dtype=numpy.float64, order="C")
        if estimates.shape != self.grid.shape:
            what = "None" if returned is None else f"an array of shape {estimates.shape}"
            raise Refusal(f"it returned {what}; the grid's shape is {self.grid.shape}")
        numpy.save(request["file"], estimates)
        return {}


def taken_by(function: Callable[..., Any], options: Message) -> Message:
    parameters = inspect.signature(function).parameters
    takes_all = any(each.kind == each.VAR_KEYWORD for each in parameters.values())
    return {name: value for name, value in options.items() if takes_all or name in parameters}


def plain(value: Any) -> Any:
    """NumPy's numbers and arrays, for JSON."""
    if not hasattr(value, "tolist"):
        raise Refusal(f"it returned a {type(value).__name__} where numbers belong")
    return value.tolist()


def explain(error: BaseException, shown: set[str]) -> str:
    """Prints the user's part of the traceback, once for each place. Returns its gist."""
    if isinstance(error, Refusal):
        return str(error)
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if not frame.filename.startswith((PACKAGE, "<frozen"))
    ]
    place = "".join(report.stack.format()) + type(error).__name__
    if place not in shown:
        shown.add(place)
        print("".join(report.format()), end="", file=sys.stderr, flush=True)
    gist = f"{type(error).__name__}: {error}"
    if not report.stack:
        return gist
    last = report.stack[-1]
    return f"{gist} ({os.path.basename(last.filename)}, line {last.lineno})"


def serve(path: str, name: str = "") -> None:
    # The protocol gets files of its own, so that the plugin can print whatever it likes.
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    host = Host(path, name)
    shown: set[str] = set()
    encoder = json.JSONEncoder(default=plain)
    for line in requests:
        request = json.loads(line)
        try:
            reply = encoder.encode(getattr(host, request["op"])(request))
        except (Exception, SystemExit) as error:
            gist = explain(error, shown).encode(errors="replace").decode().replace("\0", "")
            reply = encoder.encode({"error": gist})
        replies.write(reply.encode() + b"\n")
        replies.flush()
