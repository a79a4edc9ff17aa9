# How the searches for even ground grow with the map. docs/performance.md has the results.
#
#   gridbench run scenarios/growth.yaml --prepare-threads 2
#   gridbench table growth.h5 --wide side --columns time,prepare_ns,prepare_bytes
name: growth
verify: path
repetitions: 3

problems:
  - map: &blocks {generate: random, density: 0.3, obstacle_size: 16, width: 256, height: 256}
    queries: {random: 200}
    tags: {side: 256}
  - map: {<<: *blocks, width: 512, height: 512}
    queries: {random: 200}
    tags: {side: 512}
  - map: {<<: *blocks, width: 1024, height: 1024}
    queries: {random: 200}
    tags: {side: 1024}

algorithms: [astar, jps, jps_plus, subgoal_ch, hub_labels]
