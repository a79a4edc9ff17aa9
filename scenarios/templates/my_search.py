import heapq

import gridbench
from gridbench import Cell, Grid


@gridbench.search(optimal=True, reuse=True)
def my_search(grid: Grid, start: Cell, goal: Cell) -> list[Cell] | None:
    """Dijkstra's algorithm."""
    parents: dict[Cell, Cell] = {}
    open_list = [(0.0, start, start)]
    grid.counters["expanded"] = 0
    while open_list:
        cost, cell, parent = heapq.heappop(open_list)
        if cell in parents:
            continue
        parents[cell] = parent
        if cell == goal:
            path = [goal]
            while path[-1] != start:
                path.append(parents[path[-1]])
            return path[::-1]
        grid.counters["expanded"] += 1
        for neighbour, step in grid.moves(cell):
            if neighbour not in parents:
                heapq.heappush(open_list, (cost + step, neighbour, cell))
    return None
