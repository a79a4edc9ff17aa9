# The npm package `pathfinding` beside astar. Run `npm install pathfinding` in this folder first.
name: pathfinding
programs:
  - name: pathfinding
    command: [node, pathfinding.js]
    options: {finder: AStarFinder, weight: 1}
    bound: weight
    files: node_modules/pathfinding/src/*/*.js
problems:
  - name: rooms
    map: {generate: rooms, width: 128, height: 128}
    queries: {random: 100}
algorithms:
  - astar
  - {name: pathfinding, weight: [1, 2]}
repetitions: 3
