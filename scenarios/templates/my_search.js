// gridbench supplies this module when it runs the program.
const gridbench = require("gridbench");

/**
 * Runs once for each map. Build your library's own map here, such as from
 * `grid.rows((cost) => (cost > 0 ? 0 : 1))`. The result is `grid.prepared`.
 * @param {gridbench.Grid} grid
 */
function prepare(grid) {
  return { costs: new Float64Array(grid.width * grid.height) };
}

/**
 * Returns the cells of a path, or null if there is none. Call your library here, in place of this
 * Bellman-Ford search.
 * @param {gridbench.Grid} grid
 * @param {gridbench.Cell} start
 * @param {gridbench.Cell} goal
 */
function find(grid, start, goal) {
  const index = (/** @type {gridbench.Cell} */ [x, y]) => y * grid.width + x;
  const costs = grid.prepared.costs.fill(Infinity);
  const parents = new Map();
  const queue = [start];
  costs[index(start)] = 0;
  for (const cell of queue) {
    for (const [next, step] of grid.moves(cell)) {
      const cost = costs[index(cell)] + step;
      if (cost < Math.min(costs[index(next)], costs[index(goal)]) - 1e-9) {
        costs[index(next)] = cost;
        parents.set(index(next), cell);
        queue.push(next);
      }
    }
  }
  grid.counters.expanded = queue.length;
  if (costs[index(goal)] === Infinity) return null;
  const path = [];
  for (let cell = goal; cell; cell = parents.get(index(cell))) path.push(cell);
  return path.reverse();
}

// With `reuse`, one process serves many maps. Leave it out if the library keeps its map in globals.
gridbench.search(find, { prepare, reuse: true });
