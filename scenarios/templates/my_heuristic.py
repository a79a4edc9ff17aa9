import numpy
from numpy.typing import ArrayLike

import gridbench


@gridbench.heuristic(admissible=True, consistent=True, reuse=True)
def my_heuristic(grid: gridbench.Grid, goal: gridbench.Cell, scale: float = 1.0) -> ArrayLike:
    """The octile distance, scaled."""
    y, x = numpy.indices(grid.shape)
    dx, dy = abs(x - goal[0]), abs(y - goal[1])
    straight, diagonal = grid.cheapest_straight, grid.cheapest_diagonal
    estimates: ArrayLike = scale * (straight * abs(dx - dy) + diagonal * numpy.minimum(dx, dy))
    return estimates
