# JPS on the maps of classic-sweep.yaml, under the default movement rule.
name: classic-sweep-jps
seed: 1

problems:
  - name: cells
    map: &cells
      generate: random
      width: 100
      height: 100
      count: 20
      density: [0.015, 0.05, 0.1, 0.2, 0.3]
    queries: corners
  - {name: blocks, map: {<<: *cells, obstacle_size: 10}, queries: corners}
  - {name: walls, map: {<<: *cells, shape: wall, obstacle_size: 25}, queries: corners}

algorithms:
  - {name: jps, prune: false, label: original}
  - {name: jps, label: pruned}
