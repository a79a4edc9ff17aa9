problems:
  - name: unknown
    map: {generate: random, width: 18, height: 14, density: 0.2}
    queries: {random: 2}
    journey: {known: none, sensor_range: 3, replay: [false, true]}
  - name: moving
    map: {generate: random, width: 12, height: 10, density: 0.1}
    queries: corners
    journey: {changes: obstacles, count: 4, replan: when_affected}
  - name: shut
    map: {rows: [".....", "@@@@.", "....."]}
    queries: [{from: [0, 0], to: [0, 2]}]
    journey: {script: [{step: 2, at: [4, 1], set: "@"}]}
algorithms: [astar, dstar_lite, jps]
