# Six searches on ten maps with scattered walls. scripts/demo runs this.
problems:
  - name: walls
    map: {generate: random, width: 64, height: 64, shape: wall, obstacle_size: 12, density: 0.1, count: 10}
    queries: corners
repetitions: 5

algorithms:
  - {name: dijkstra, label: Dijkstra}
  - {name: astar, label: A*}
  - {name: wastar, weight: 1.5, label: Weighted A*}
  - {name: idastar, label: IDA*}
  - {name: jps, label: JPS}
  - {name: dstar_lite, label: D* Lite}
