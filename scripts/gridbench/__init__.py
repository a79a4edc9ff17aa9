"""Searches and heuristics in Python for gridbench, and its results as DataFrames.

    import gridbench

    @gridbench.heuristic(admissible=True)
    def mine(grid, goal):
        return ...  # an array of the grid's shape

    runs = gridbench.load("rooms.h5")
"""

from typing import TYPE_CHECKING, Any

from ._declare import heuristic, search
from ._grid import Cell, Grid, Movement
from ._run import FindingsWarning, GridbenchError, run

if TYPE_CHECKING:
    from gridbench_results import load

__all__ = [
    "Cell",
    "FindingsWarning",
    "Grid",
    "GridbenchError",
    "Movement",
    "heuristic",
    "load",
    "run",
    "search",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # A plugin needs neither pandas nor h5py, and should not wait for them.
        if name == "load":
            try:
                from gridbench_results import load
            except ModuleNotFoundError as missing:
                hint = f"{missing}; `load` and `run` need h5py and pandas, so install them"
                raise ModuleNotFoundError(hint, name=missing.name) from None
            return load
        raise AttributeError(f"module 'gridbench' has no attribute '{name}'")
