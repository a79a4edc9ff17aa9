# An agent crosses a map that it has never seen, and takes unknown cells for free.
# See docs/changing-maps.md.
name: unknown-terrain
problems:
  - name: field
    map: {generate: random, width: 100, height: 100, density: 0.12, shape: wall, obstacle_size: 14, count: 20}
    queries: corners
    journey: {known: none, sensor_range: [3, 12]}
algorithms: [dstar_lite, astar, jps]
repetitions: 3
