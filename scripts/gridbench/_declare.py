"""The decorators that make a function a search or a heuristic."""

from __future__ import annotations

import dataclasses
import inspect
import math
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, Union, overload

Function = TypeVar("Function", bound=Callable[..., Any])
Files = Union[str, "os.PathLike[str]", Iterable[Union[str, "os.PathLike[str]"]]]
Counters = Iterable[Union[str, Mapping[str, str]]]


@dataclasses.dataclass
class Declared:
    function: Callable[..., Any]
    prepare: Callable[..., Any] | None
    reuse: bool
    entry: dict[str, Any]  # as in an experiment's `programs`


declared: dict[str, Declared] = {}


@overload
def heuristic(function: Function, /) -> Function:
    ...


@overload
def heuristic(
    *,
    admissible: bool = False,
    consistent: bool = False,
    batch: int | None = None,
    prepare: Callable[..., Any] | None = None,
    files: Files = (),
    reuse: bool = False,
) -> Callable[[Function], Function]:
    ...


def heuristic(
    function: Any = None,
    /,
    *,
    admissible: bool = False,
    consistent: bool = False,
    batch: int | None = None,
    prepare: Callable[..., Any] | None = None,
    files: Files = (),
    reuse: bool = False,
) -> Any:
    """Declares `function(grid, goal)`, which returns each cell's estimate in an array [y, x].

    `admissible` and `consistent` are its promises. `prepare(grid)` runs once for each map, and its
    result is `grid.prepared`. `files` are the data that it reads. With `reuse`, one process serves
    many maps, so the function must keep nothing that belongs to one of them.

    With `batch`, it is `function(grids, goals)`, gets lists of up to that many, and returns as many
    arrays. That implies `reuse`. A parameter `start`, or `starts` in a batch, gets the query's
    start. Further parameters are options.
    """
    entry: dict[str, Any] = {"kind": "heuristic", "admissible": admissible or consistent,
                             "consistent": consistent}
    if batch is not None:
        entry["batch"] = batch
    given = ["grid", "goal"] if batch is None else ["grids", "goals"]
    declare = _declarer(entry, given, prepare, files, reuse)
    return declare(function) if function else declare


@overload
def search(function: Function, /) -> Function:
    ...


@overload
def search(
    *,
    optimal: bool = False,
    bound: float | str | None = None,
    counters: Counters | None = None,
    prepare: Callable[..., Any] | None = None,
    files: Files = (),
    reuse: bool = False,
) -> Callable[[Function], Function]:
    ...


def search(
    function: Any = None,
    /,
    *,
    optimal: bool = False,
    bound: float | str | None = None,
    counters: Counters | None = None,
    prepare: Callable[..., Any] | None = None,
    files: Files = (),
    reuse: bool = False,
) -> Any:
    """Declares `function(grid, start, goal)`, which returns a list of (x, y), or None for no path.

    Under any-angle movement the list holds waypoints, which need not be whole numbers.

    `bound` is the most that a path costs, as a multiple of the optimum, or the name of the option
    that says so. `counters` names its own keys of `grid.counters`. The rest is as for `heuristic`.
    """
    entry: dict[str, Any] = {"kind": "search"}
    if counters is not None:
        entry["counters"] = [counters] if isinstance(counters, str) else list(counters)
    if optimal or bound not in (None, math.inf):
        entry["bound"] = 1 if optimal else bound
    declare = _declarer(entry, ["grid", "start", "goal"], prepare, files, reuse)
    return declare(function) if function else declare


def start_parameter(entry: dict[str, Any]) -> str:
    return "starts" if "batch" in entry else "start"


def _declarer(
    entry: dict[str, Any],
    given: list[str],
    prepare: Callable[..., Any] | None,
    files: Files,
    reuse: bool,
) -> Callable[[Function], Function]:
    patterns = [files] if isinstance(files, (str, os.PathLike)) else files

    def declare(function: Function) -> Function:
        options = _options(function, given)
        description: dict[str, Any] = {
            "name": function.__name__,
            "summary": (inspect.getdoc(function) or "a function in Python").splitlines()[0],
            "options": options,
            "files": [os.fspath(pattern) for pattern in patterns],
        }
        start = start_parameter(entry)
        first_two = list(inspect.signature(function).parameters)[:2]
        if entry["kind"] == "heuristic" and start in first_two:
            raise TypeError(f"{function.__name__} must take ({', '.join(given)}, {start})")
        # One with a default, such as start=0, is an option.
        if entry["kind"] == "heuristic" and options.get(start, 0) is None:
            del options[start]
            description["sees_start"] = True
        declared[function.__name__] = Declared(function, prepare, reuse, entry | description)
        return function

    return declare


def _options(function: Callable[..., Any], given: list[str]) -> dict[str, Any]:
    signature = inspect.signature(function)
    try:
        bound = signature.bind_partial(*given)
    except TypeError:
        raise TypeError(f"{function.__name__} must take ({', '.join(given)})") from None
    return {
        name: parameter.default if _is_plain(parameter.default) else None
        for name, parameter in signature.parameters.items()
        if name not in bound.arguments
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }


def _is_plain(value: object) -> bool:
    return isinstance(value, (int, str)) or (isinstance(value, float) and math.isfinite(value))
