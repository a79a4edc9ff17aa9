# MM against A* as the heuristic, W times octile, is weakened.
#
#   Holte, Felner, Sharon, Sturtevant and Chen, Artificial Intelligence 252, 2017, Table 2.
#
# The paper states no diagonal cost for this table, so both usual ones are tried.
name: mm
movement: {diagonal_cost: [sqrt2, 1.5]}

problems:
  - scen: ../../data/movingai/dao/brc203d.map.scen

algorithms:
  - name: astar
    heuristic: {name: scaled, by: [0, 0.1, 0.4, 0.6, 0.8, 1]}
    tie_break: high_g
    count_necessary: true
    label: A* {heuristic.by}
  - name: mm
    heuristic: {name: scaled, by: [0, 0.1, 0.4, 0.6, 0.8, 1]}
    count_necessary: true
    label: MM {heuristic.by}

published:
  title: Holte et al. 2017
  source: Artificial Intelligence 252, Table 2
  same_queries: 1320
  tolerance: 1%
  columns:
    - {title: W = 0, where: {heuristic.by: 0}}
    - {where: {heuristic.by: 0.1}}
    - {where: {heuristic.by: 0.4}}
    - {where: {heuristic.by: 0.6}}
    - {where: {heuristic.by: 0.8}}
    - {where: {heuristic.by: 1}}
  rows:
    - group: A*
      title: expansions
      algorithm: A* {heuristic.by}
      metric: expanded
      figures: [14213.0, 13726.3, 12118.5, 10526.7, 8543.6, 5781.1]
    - group: A*
      title: necessary
      algorithm: A* {heuristic.by}
      metric: necessary
      tolerance: 0.05   # no tie rule changes these, so they must agree to the digit
      figures: [14197.8, 13725.3, 12117.5, 10525.7, 8542.6, 5678.6]
    - group: MM
      title: expansions
      algorithm: MM {heuristic.by}
      metric: expanded
      figures: [11025.2, 11025.3, 10999.1, 10353.3, 9086.3, 6752.0]
    - group: MM
      title: necessary
      algorithm: MM {heuristic.by}
      metric: necessary
      figures: [11025.2, 11025.3, 10999.1, 10353.3, 9086.3, 6713.7]
