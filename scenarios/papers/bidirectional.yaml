# Bidirectional search against A* on the 156 maps of Dragon Age: Origins.
#
#   Siag and Shperberg, Artificial Intelligence 348, 2025, Tables 2, 5 and 8.
#   Alcázar, Riddle and Barley, AAAI 2020, Table 4.
#
# The papers count the goal as an expansion, and gridbench does not.
name: bidirectional
movement: {diagonal_cost: 1.5}

problems:
  # The authors' choice of 3,149 queries.
  - {scen: ../../data/movingai/dao/*.scen, spread: 19, min_length: 1}

algorithms:
  - {name: astar, tie_break: high_g, count_necessary: true, label: A*}
  - {name: astar, tie_break: high_g, count_necessary: true, direction: backward, label: Backward A*}
  - {name: nbs, count_necessary: true, label: NBS}
  - {name: bae, side: [alternate, smaller], count_necessary: true, label: "BAE* {side}"}

published:
  - name: siag-2025
    title: Siag and Shperberg 2025
    source: Artificial Intelligence 348, Tables 2, 5 and 8
    same_queries: 3149
    tolerance: 1%
    columns:
      - {algorithm: A*}
      - {algorithm: Backward A*}
      - {algorithm: NBS}
      - {algorithm: BAE* alternate}
      - {algorithm: BAE* smaller}
    rows:
      - {title: Expansions, metric: expanded,  figures: [5406, 5342, 6873, 6718, 5996]}
      - {title: Necessary,  metric: necessary, figures: [5322, 5267, 6556, 6668, 5862]}

  - name: alcazar-2020
    title: Alcázar, Riddle and Barley 2020
    source: AAAI 2020, Table 4
    same_queries: 3149
    tolerance: 1%
    columns:
      - {algorithm: A*}
      - {algorithm: NBS}
      - {algorithm: BAE* alternate}
      - {algorithm: BAE* smaller}
    rows:
      - {title: Expansions, metric: expanded,  figures: [5406, 6676, 6718, 5995]}
      - {title: Necessary,  metric: necessary, figures: [5321, 6561, 6668, 5861]}
