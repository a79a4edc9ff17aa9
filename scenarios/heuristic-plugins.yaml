# The example plugins. With the inconsistent one, `reopened` shows what optimality costs, and how
# much of that pathmax saves.
name: heuristic-plugins
plugins: [plugins/plain_octile.c, plugins/patchy.c]
problems:
  - name: rooms
    map: {generate: rooms, width: 128, height: 128}
    queries: {random: 50}
algorithms:
  - {name: astar, heuristic: [octile, plain_octile], label: "{heuristic}"}
  - {name: astar, heuristic: {name: patchy, of: landmarks}, pathmax: false, label: patchy}
  - {name: astar, heuristic: {name: patchy, of: landmarks}, label: patchy with pathmax}
