# A robot crosses a 10 m x 10 m warehouse, 200 x 200 cells of 0.05 m, among moving carts.
# See docs/changing-maps.md.
name: warehouse
problems:
  - name: warehouse
    map: {generate: warehouse, width: 200, height: 200,
          shelf_length: 40, shelf_depth: 12, aisle: 20, margin: 14}
    resolution: 0.05
    units: metres
    queries:
      - {from: [0.4, 0.4], to: [9.6, 9.6]}
      - {from: [0.4, 9.6], to: [9.6, 0.4]}
      - {from: [0.4, 5.0], to: [9.6, 5.0]}
      - {from: [3.5, 0.4], to: [6.5, 9.6]}
      - {from: [9.6, 7.4], to: [0.4, 2.6]}
    journey:
      changes: obstacles
      count: 30
      size: 0.4        # metres
      rate: 15         # each cart moves at half the robot's speed
      sensor_range: 2  # metres
      replan: [on_change, when_affected]
algorithms: [dstar_lite, astar, jps]
repetitions: 3
