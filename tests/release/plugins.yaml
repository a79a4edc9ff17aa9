# plugins.so is plugins.c, compiled against the headers in include/.
plugins: [plugins.so]
problems:
  - name: plain
    map: {generate: random, width: 16, height: 12, density: 0.25}
    queries: {random: 3}
    movement: {connectivity: [4, 8]}
  - name: tolled
    map: {generate: random, width: 16, height: 12, density: 0.25}
    queries: {random: 3}
    cost_model: old_cost
  - name: walk
    map: {generate: random, width: 16, height: 12, density: 0.2}
    queries: {random: 2}
    journey: {known: none, sensor_range: 2}
algorithms:
  - old_search
  - {name: old_search, heuristic: {name: old_heuristic, scale: 1}}
  - {name: astar, heuristic: old_heuristic}
