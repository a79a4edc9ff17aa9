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
from collections.abc import Callable, Iterator
from typing import Any

from ._declare import declared, start_parameter
from ._grid import Grid, MapFiles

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
        self.files: MapFiles | None = None
        self.options: Message = {}
        self.prepare_options: Message = {}
        self.started = False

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

    def start(self, request: Message) -> Message:
        """A process has one set of options for all its maps."""
        self.load()
        import numpy  # noqa: F401  # or the first batch would pay for it

        chosen = declared[self.name]
        defaults = chosen.entry["options"]
        self.options = {
            name: float(value) if isinstance(defaults[name], float) else value
            for name, value in request["options"].items()
        }
        self.prepare_options = taken_by(chosen.prepare, self.options) if chosen.prepare else {}
        self.started = True
        return {}

    def open_files(self, request: Message) -> MapFiles:
        if self.files:
            self.files.expired = True
        self.files = MapFiles(request)
        return self.files

    def prepared(self, grid: Grid) -> Grid:
        prepare = declared[self.name].prepare
        if prepare:
            grid.prepared = prepare(grid, **self.prepare_options)
        return grid

    def prepare(self, request: Message) -> Message:
        if not self.started:
            self.start(request)
        chosen = declared[self.name]
        self.grid = self.prepared(Grid(request, self.open_files(request)))
        if chosen.entry["kind"] == "search":
            self.grid.move_costs  # or the first query would pay for them
            if self.grid.movement.any_angle:
                self.grid.line_of_sight((0, 0), (0, 0))  # likewise
        return {"reuse": chosen.reuse}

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

    def call_heuristic(self, grid: object, goal: object, start: object) -> Any:
        chosen = declared[self.name]
        seen = {start_parameter(chosen.entry): start} if "sees_start" in chosen.entry else {}
        return chosen.function(grid, goal, **seen, **self.options)

    def estimate(self, request: Message) -> Message:
        start = tuple(request.get("start", ()))
        returned = self.call_heuristic(self.grid, tuple(request["goal"]), start)
        save_estimates(request["file"], returned, self.grid.shape)
        return {}

    def estimate_batch(self, request: Message) -> Message:
        files = self.open_files(request)
        maps = [self.prepared(Grid(each, files, i)) for i, each in enumerate(request["maps"])]
        queries = request["queries"]
        returned = self.call_heuristic(
            [maps[query["map"]] for query in queries],
            [tuple(query["goal"]) for query in queries],
            [tuple(query.get("start", ())) for query in queries],
        )
        if isinstance(returned, Iterator):
            returned = list(returned)
        save_estimates(request["file"], returned, (len(queries), *maps[0].shape))
        return {}


def save_estimates(path: str, returned: Any, shape: tuple[int, ...]) -> None:
    import numpy

    estimates = numpy.asarray(returned)
    is_batch = len(shape) == 3
    if is_batch and estimates.shape == (shape[0], 1, *shape[1:]):
        estimates = estimates[:, 0]  # a network's one channel
    if estimates.shape != shape:
        what = "None" if returned is None else f"an array of shape {estimates.shape}"
        whose = "batch" if is_batch else "grid"
        raise Refusal(f"it returned {what}; the {whose}'s shape is {shape}")
    kind = numpy.float32 if estimates.dtype == numpy.float32 else numpy.float64
    numpy.save(path, numpy.ascontiguousarray(estimates, dtype=kind).reshape(-1, shape[-1]))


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
        number = {"request": request["request"]}
        try:
            reply = encoder.encode(getattr(host, request["op"])(request) | number)
        except (Exception, SystemExit) as error:
            gist = explain(error, shown).encode(errors="replace").decode().replace("\0", "")
            reply = encoder.encode({"error": gist} | number)
        replies.write(reply.encode() + b"\n")
        replies.flush()
