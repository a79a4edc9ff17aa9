"""The trained network as a heuristic."""

import numpy

import gridbench
from model import Array, chebyshev, features, forward, smooth

weights = dict(numpy.load("weights.npz"))


@gridbench.heuristic(batch=64, files="weights.npz")
def net(grids: list[gridbench.Grid], goals: list[tuple[int, int]]) -> Array:
    shape = grids[0].shape
    inputs = numpy.concatenate([features(grid.passable, goal) for grid, goal in zip(grids, goals)])
    detours = forward(weights, inputs)[1].reshape(-1, *shape)
    guesses = detours + [chebyshev(shape, goal) for goal in goals]
    return smooth(guesses, numpy.array([grid.passable for grid in grids]), goals)
