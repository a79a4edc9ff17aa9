problems:
  - name: rooms
    map: {generate: rooms, width: 25, height: 19, door: 2}
    queries: {random: 3}
  - name: ends
    map: {rows: ["..@.", "..@."]}
    queries: [{from: [0, 0], to: [3, 0]}, {from: [0, 0], to: [2, 0]}, {from: [1, 1], to: [1, 1]}]
  - scen: patched.scen
algorithms:
  - astar
  - dijkstra
  - greedy
  - {name: wastar, weight: 1.5}
  - {name: astar, heuristic: {name: landmarks, count: 2}}
  - jps
  - jps_plus
  - idastar
  - dstar_lite
limits: {expansions: 200}
