# How many times more nodes A* expands than jump point search, on Dragon Age: Origins.
#
#   Harabor and Grastien, AAAI 2011, Table 1.
#
# That paper's rules cut corners and keep the jump points on diagonals. It used the queries of 2011,
# so a tenth of today's serves as well as all. It does not say which mean it took: both are shown.
name: jps
movement: {corner_cutting: [one_blocked, always]}

problems:
  - {scen: ../../data/movingai/dao/*.scen, every: 10}

algorithms:
  - {name: astar, tie_break: high_g, label: A*}
  - {name: jps, prune: false, label: JPS}

published:
  title: Harabor and Grastien 2011
  source: AAAI 2011, Table 1
  tolerance: 25%
  algorithm: JPS
  baseline: A*
  metric: expanded_speedup
  columns:
    - {title: Ratio of the means}
    - {title: Mean of the ratios, statistic: mean_of_ratios}
  rows:
    - {title: A*'s expansions over JPS's, figures: [35.95, 35.95]}
