# How the subgoal searches grow with the map. docs/prepared.md has the results.
#
#   gridbench run scenarios/growth.yaml --prepare-threads 2
#   gridbench table growth.h5 --by ground --wide side --columns prepare_ns,prepare_bytes,time
name: growth
verify: path

problems:
  - map: &walls {generate: rooms, room: 15, width: 256, height: 256}
    queries: {random: 500}
    tags: {ground: rooms, side: 256}
  - map: {<<: *walls, width: 512, height: 512}
    queries: {random: 500}
    tags: {ground: rooms, side: 512}
  - map: {<<: *walls, width: 1024, height: 1024}
    queries: {random: 500}
    tags: {ground: rooms, side: 1024}
  - map: {<<: *walls, width: 2048, height: 2048}
    queries: {random: 500}
    tags: {ground: rooms, side: 2048}

  - map: &squares {generate: random, density: 0.3, obstacle_size: 16, width: 256, height: 256}
    queries: {random: 500}
    tags: {ground: blocks, side: 256}
  - map: {<<: *squares, width: 512, height: 512}
    queries: {random: 500}
    tags: {ground: blocks, side: 512}
  - map: {<<: *squares, width: 1024, height: 1024}
    queries: {random: 500}
    tags: {ground: blocks, side: 1024}
  - map: {<<: *squares, width: 2048, height: 2048}
    queries: {random: 500}
    tags: {ground: blocks, side: 2048}

algorithms: [subgoal, subgoal_ch, hub_labels]
