"""The map as a search or a heuristic sees it."""

from __future__ import annotations

import collections
import functools
import math
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

Cell = tuple[int, int]

# In the order of the last axis of `move_costs`: north, east, south, west, then the diagonals.
DIRECTIONS = [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)]


class Movement(NamedTuple):
    connectivity: int
    diagonal_cost: float
    corner_cutting: str
    any_angle: bool


class MapFiles:
    """The files of one request, which the next writes over. Each is read when it is first used."""

    def __init__(self, request: dict[str, Any]) -> None:
        self.uniform = "moves_file" not in request
        self.expired = False
        self._request = request
        self._arrays: dict[str, NDArray[Any]] = {}

    def array(self, key: str, plane: int | None) -> NDArray[Any]:
        import numpy

        if key not in self._arrays:
            if self.expired:
                raise RuntimeError("this grid is an earlier map's, and its costs are gone")
            self._arrays[key] = _read_only(numpy.load(self._request[key]))
        whole = self._arrays[key]
        part: NDArray[Any] = whole if plane is None else whole[plane]
        return part

    def passable(self, plane: int | None) -> NDArray[numpy.bool_]:
        import numpy

        if plane is not None:
            return self.array("passable_file", plane)
        with open(self._request["map_file"], "rb") as file:
            rows = file.read().partition(b"\nmap\n")[2]
        letters = numpy.frombuffer(rows, numpy.uint8).reshape(self._request["height"], -1)
        return _read_only(letters[:, :-1] == ord("."))


class Grid:
    """One map under one set of rules. A cell is (x, y), and arrays are indexed [y, x].

    When the map changes there is a new Grid, so whatever is cached by Grid stays right.
    """

    def __init__(self, request: dict[str, Any], files: MapFiles, plane: int | None = None) -> None:
        self.name: str = request["map"]
        self.width: int = request["width"]
        self.height: int = request["height"]
        self.shape = (self.height, self.width)
        self.movement = Movement(*(request["movement"][key] for key in Movement._fields))
        self.cheapest_straight: float = request["cheapest_straight"]
        self.cheapest_diagonal: float = request["cheapest_diagonal"]
        self.uniform = files.uniform
        self.seed: int = request["seed"]
        self.prepared: Any = None
        self.counters: collections.Counter[str] = collections.Counter()
        self.passable = files.passable(plane)
        self._files = files
        self._plane = plane

    @functools.cached_property
    def costs(self) -> NDArray[numpy.float64]:
        """The cost of each cell; 0 where it is blocked."""
        if self.uniform:
            return _read_only(self.passable * float(self.cheapest_straight))
        return self._files.array("costs_file", self._plane)

    @functools.cached_property
    def move_costs(self) -> NDArray[numpy.float64]:
        """The cost of each move from each cell, as [y, x, direction]; inf if it is not legal."""
        import numpy

        if not self.uniform:
            return self._files.array("moves_file", self._plane)
        padded = numpy.pad(self.passable, 1)

        def free(dx: int, dy: int) -> NDArray[numpy.bool_]:
            return padded[1 + dy:1 + dy + self.height, 1 + dx:1 + dx + self.width]

        free_sides = {"never": 2, "one_blocked": 1, "always": 0}[self.movement.corner_cutting]
        costs = numpy.full((*self.shape, len(DIRECTIONS)), math.inf)
        for direction, (dx, dy) in enumerate(DIRECTIONS[:self.movement.connectivity]):
            legal = self.passable & free(dx, dy)
            if dx and dy:
                legal &= free(dx, 0).astype(int) + free(0, dy) >= free_sides
            step = self.cheapest_diagonal if dx and dy else self.cheapest_straight
            costs[legal, direction] = step
        return _read_only(costs)

    def moves(self, cell: Cell) -> list[tuple[Cell, float]]:
        """The cells that one legal move reaches, each with the move's cost."""
        x, y = cell
        costs = self.move_costs[y, x].tolist()
        return [
            ((x + dx, y + dy), cost) for (dx, dy), cost in zip(DIRECTIONS, costs) if cost < math.inf
        ]

    def line_of_sight(self, a: Cell, b: Cell) -> bool:
        """Whether the any-angle rule allows the segment between two cells' top-left corners."""
        free = self._padded
        (x, y), (last_x, last_y) = sorted((a, b))
        for (end_x, end_y), (other_x, other_y) in ((a, b), (b, a)):
            pinched = not free[end_y][end_x + 1] and not free[end_y + 1][end_x]
            if pinched and (other_x < end_x or other_y < end_y):
                return False
        run, rise = last_x - x, last_y - y
        parts = math.gcd(run, rise)
        for part in range(1, parts):
            at_x, at_y = x + run // parts * part, y + rise // parts * part
            upper, lower = free[at_y][at_x:at_x + 2], free[at_y + 1][at_x:at_x + 2]
            if upper == lower[::-1] and upper[0] != upper[1]:
                return False
        if run == 0:
            return all(free[row + 1][x] or free[row + 1][x + 1] for row in range(y, last_y))
        if rise == 0:
            return all(free[y][at + 1] or free[y + 1][at + 1] for at in range(x, last_x))
        for column in range(run):
            top, bottom = sorted((rise * column, rise * (column + 1)))
            rows = range(y + top // run, y - (-bottom // run))
            if not all(free[row + 1][x + column + 1] for row in rows):
                return False
        return True

    @functools.cached_property
    def _padded(self) -> list[list[bool]]:
        """`passable` with a blocked border, as lists: cell (x, y) is at [y + 1][x + 1]."""
        import numpy

        rows: list[list[bool]] = numpy.pad(self.passable, 1).tolist()
        return rows


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array
