"""A small network that guesses how far a cell's path to the goal has to go around obstacles."""

from typing import Any

import numpy

Array = Any

BENDS = numpy.array([-0.8, -0.4, 0, 0.4, 0.8], numpy.float32)[:, None]
STOPS = numpy.linspace(0, 1, 14, dtype=numpy.float32)[1:-1]


def features(passable: Array, goal: tuple[int, int]) -> Array:
    """For each cell: the obstacles along five arcs to the goal, and the offset from it."""
    height, width = passable.shape
    y, x = numpy.indices(passable.shape, numpy.float32).reshape(2, -1, 1, 1)
    dx, dy = goal[0] - x, goal[1] - y
    aside = BENDS * 2 * STOPS * (1 - STOPS)
    arc_x = numpy.clip(x + STOPS * dx - aside * dy + 0.5, 0, width - 1).astype(int)
    arc_y = numpy.clip(y + STOPS * dy + aside * dx + 0.5, 0, height - 1).astype(int)
    blocked = ~passable[arc_y, arc_x]
    offsets = numpy.sort(abs(numpy.hstack([dx[:, 0], dy[:, 0]]))) / 32
    return numpy.hstack([blocked.reshape(len(x), -1), blocked.any(axis=2), offsets])


def chebyshev(shape: tuple[int, int], goal: tuple[int, int]) -> Array:
    y, x = numpy.indices(shape)
    return numpy.maximum(abs(x - goal[0]), abs(y - goal[1]))


def forward(weights: Array, inputs: Array) -> tuple[Array, Array]:
    """The hidden layer, and the detour in steps."""
    hidden = numpy.maximum(inputs @ weights["first"] + weights["bias"], 0)
    return hidden, hidden @ weights["second"]


def block_sums(planes: Array) -> Array:
    padded = numpy.pad(planes, ((0, 0), (1, 1), (1, 1)))
    rows = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    return rows[:, :, :-2] + rows[:, :, 1:-1] + rows[:, :, 2:]


def smooth(guesses: Array, passable: Array, goals: list[tuple[int, int]]) -> Array:
    """Evens out dips that trap a search. The rounds were chosen on the validation split."""
    neighbours = numpy.maximum(block_sums(passable.astype(float)), 1)
    x, y = zip(*goals)
    for _ in range(10):
        guesses = block_sums(guesses * passable) / neighbours
        guesses[range(len(goals)), y, x] = 0
    return guesses
