# The size of the simple subgoal graph: its edges as a percentage of the grid's, both counted once
# for each direction.
#
#   Harabor, Uras, Stuckey and Koenig, IJCAI 2019, Table 1.
#
# It takes whichever sets are there: scripts/get-benchmarks dao da2 sc1 maze random room street
name: subgoal

problems:
  - map: ../../data/movingai/*/*.map
    queries: {random: 1}   # the graph is the same for every query

algorithms: [subgoal]

published:
  title: Harabor et al. 2019
  source: IJCAI, Table 1
  algorithm: subgoal
  metric: subgoal_edges/grid_edges
  average: maps
  tolerance: 0.05   # to the printed digit
  not_run: [da2, sc1, maze512-8-*, random512-10-*, 16room_*, "*_512"]
  columns:
    - {title: dao, where: {family: dao}}
    - {title: da2, where: {family: da2}}
    - {title: sc1, where: {family: sc1}}
    - {title: maze-8, where: {map: maze512-8-*}}
    - {title: random-10, where: {map: random512-10-*}}
    - {title: room-16, where: {map: 16room_*}}
    - {title: street-512, where: {map: "*_512"}}
  rows:
    - title: Edges
      figures: [6.3%, 4.8%, 5.1%, 0.4%, 30.2%, 0.6%, 6.3%]
