# What ARA* gains by keeping its nodes from one round to the next.
#
#   gridbench run scenarios/anytime.yaml -o anytime.h5
#   gridbench plot anytime.h5 --kind anytime --where limits.expansions=none -o anytime.png
name: anytime
plugins: [plugins/restarting.c]
problems:
  - name: rooms
    map: {generate: rooms, width: 256, height: 256}
    queries: {random: 100}
limits: {expansions: [2000, 8000, none]}
algorithms: [arastar, restarting, astar]
repetitions: 3
