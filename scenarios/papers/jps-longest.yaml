# The expansions of jump point search on each map's 100 longest queries.
#
#   Zhao, Harabor and Stuckey, SoCS 2023, Table 1.
#
# It takes whichever sets are there: scripts/get-benchmarks dao sc1 street random
#
# The other three sets have several editions, with different queries. The paper's are the folders
# bgmaps, maze512 and rooms of github.com/eggeek/constrained-jps. Copy the maps and scenarios of each
# into a folder of that name in data/movingai.
name: jps-longest

problems:
  - {scen: ../../data/movingai/*/*.scen, longest: 100}

algorithms: [{name: jps, label: JPS}]

published:
  title: Zhao, Harabor and Stuckey 2023
  source: SoCS, Table 1
  algorithm: JPS
  tolerance: 2%
  not_run: [bgmaps, sc1, "*_1024", maze512, rooms, random512-10-0]
  columns:
    - {title: DAO, where: {family: dao}, same_queries: 15470}
    - {title: Baldur's Gate, where: {family: bgmaps}, same_queries: 7500}
    - {title: StarCraft, where: {family: sc1}, same_queries: 7500}
    - {title: street-1024, where: {map: "*_1024"}, same_queries: 3000}
    - {title: maze512, where: {family: maze512}, same_queries: 600}
    - {title: rooms, where: {family: rooms}, same_queries: 400}
    - {title: random10, where: {map: random512-10-0}, same_queries: 100}
  rows:
    - {title: Mean, metric: expanded, figures: [215, 98, 1038, 596, 8863, 1766, 7574]}
    - {title: Median, metric: "expanded:median", figures: [62, 41, 777, 312, 2516, 653, 7527]}
