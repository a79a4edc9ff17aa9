# The maps of growth.yaml as costmaps, on which ground near an obstacle is dearer.
#
#   gridbench run scenarios/growth-weighted.yaml --prepare-threads 2
#   gridbench table growth-weighted.h5 --wide side --columns time,prepare_ns,prepare_bytes
name: growth-weighted
verify: path
repetitions: 3
cost_model: mean
limits: {preparation: 20min}

problems:
  - map: &blocks {generate: random, density: 0.3, obstacle_size: 16, width: 256, height: 256}
    robot: {falloff: 4}
    queries: {random: 200}
    tags: {side: 256}
  - map: {<<: *blocks, width: 512, height: 512}
    robot: {falloff: 4}
    queries: {random: 200}
    tags: {side: 512}
  - map: {<<: *blocks, width: 1024, height: 1024}
    robot: {falloff: 4}
    queries: {random: 200}
    tags: {side: 1024}

algorithms: [astar, jpsw, hpa, hub_labels]
