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
    prepare: Callable[..., Any] | None = None,
    files: Files = (),
) -> Callable[[Function], Function]:
    ...


def heuristic(
    function: Any = None,
    /,
    *,
    admissible: bool = False,
    consistent: bool = False,
    prepare: Callable[..., Any] | None = None,
    files: Files = (),
) -> Any:
    """Declares `function(grid, goal)`, which returns each cell's estimate in an array [y, x].

    `admissible` and `consistent` are its promises. `prepare(grid)` runs once for each map, and its
    result is `grid.prepared`. `files` are the data that it reads. Further parameters are options.
    """
    entry = {"kind": "heuristic", "admissible": admissible or consistent, "consistent": consistent}
    declare = _declarer(entry, ["grid", "goal"], prepare, files)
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
    declare = _declarer(entry, ["grid", "start", "goal"], prepare, files)
    return declare(function) if function else declare


def _declarer(
    entry: dict[str, Any], given: list[str], prepare: Callable[..., Any] | None, files: Files
) -> Callable[[Function], Function]:
    patterns = [files] if isinstance(files, (str, os.PathLike)) else files

    def declare(function: Function) -> Function:
        description = {
            "name": function.__name__,
            "summary": (inspect.getdoc(function) or "a function in Python").splitlines()[0],
            "options": _options(function, given),
            "files": [os.fspath(pattern) for pattern in patterns],
        }
        declared[function.__name__] = Declared(function, prepare, entry | description)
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
