# What a heuristic's memory buys. Settings are chosen on some maps and reported on others.
name: heuristic-memory
problems:
  - name: train
    map: {generate: rooms, width: 128, height: 128, count: 5, seed: 1}
    queries: {random: 50}
    tags: {split: train}
  - name: test
    map: {generate: rooms, width: 128, height: 128, count: 5, seed: 2}
    queries: {random: 50}
    tags: {split: test}
algorithms:
  - {name: astar, heuristic: octile, label: octile}
  - name: astar
    heuristic: {name: landmarks, count: [1, 2, 4, 8, 16]}
    label: landmarks {heuristic.count}
  - name: astar
    heuristic: {name: fastmap, dimensions: [1, 2, 4, 8, 16]}
    label: FastMap {heuristic.dimensions}
repetitions: 3
