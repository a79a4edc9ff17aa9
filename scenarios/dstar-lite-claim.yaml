# "D* Lite is 10x faster than running A* again": where it holds, in nodes and in time.
# Every search replays the same walks. See docs/classic-table.md.
name: dstar-lite-claim
terrain: {m: 5}
problems:
  - name: unknown field
    map: {generate: random, width: 100, height: 100, density: 0.2, count: 10}
    queries: corners
    journey: &unknown
      known: none
      sensor_range: 5
      replan: [on_change, when_affected]
      replay: true
  - name: unknown maze
    map: {generate: maze, width: 100, height: 100, corridor: 4, count: 10}
    queries: corners
    journey: *unknown
  - name: rooms
    map: {generate: rooms, width: 100, height: 100, door: 2, count: 10}
    queries: corners
    journey: &mud # ten patches of mud, five times as dear as the floor, come and go
      changes: costs
      letters: m
      size: 3
      rate: [0.2, 5]
      place: [near_agent, anywhere, near_goal]
      replan: [on_change, when_affected]
      replay: true
  - name: large rooms
    map: {generate: rooms, width: [300], height: 300, door: 2, count: 6}
    queries: corners
    journey: {<<: *mud, rate: 0.2, place: [near_agent, near_goal], replan: on_change}
algorithms:
  - dstar_lite
  - {name: astar, label: tuned A*}
  - {name: astar, open_list: binary_heap, tie_break: high_g, label: textbook A*}
repetitions: 3
claims:
  - text: D* Lite replans with a tenth of A*'s nodes
    metric: replan_expanded
    algorithm: tuned A*
    divided_by: dstar_lite
    at_least: 10
    by: [family, variant]
  - text: D* Lite replans 10x faster than textbook A*
    metric: replan_time
    algorithm: textbook A*
    divided_by: dstar_lite
    at_least: 10
    by: [family, variant]
  - text: D* Lite replans 10x faster than tuned A*
    metric: replan_time
    algorithm: tuned A*
    divided_by: dstar_lite
    at_least: 10
    by: [family, variant]
