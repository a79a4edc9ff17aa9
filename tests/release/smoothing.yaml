problems:
  - name: rooms
    map: {generate: rooms, width: 31, height: 21, door: 3}
    queries: {random: 3}
    smoothing: {margin: 0.3, spline: [false, true]}
algorithms: [astar, greedy]
repetitions: 2
