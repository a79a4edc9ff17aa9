// The npm package `pathfinding` as a program. Run `npm install pathfinding` in this folder first.
const gridbench = require("gridbench");
// @ts-ignore: it has no types, and is installed only to run this example.
const PF = require("pathfinding");

const DIAGONALS = { never: "OnlyWhenNoObstacles", one_blocked: "IfAtMostOneObstacle", always: "Always" };

/** @param {gridbench.Grid} grid */
function prepare(grid) {
  const { movement, options } = grid;
  if (!grid.uniform || movement.any_angle || movement.diagonal_cost !== Math.SQRT2) {
    throw new Error("pathfinding knows only straight moves of 1 and diagonal ones of sqrt2");
  }
  const rule = movement.connectivity === 4 ? "Never" : DIAGONALS[movement.corner_cutting];
  const settings = { diagonalMovement: PF.DiagonalMovement[rule], weight: options.weight };
  const map = new PF.Grid(grid.rows((cost) => (cost > 0 ? 0 : 1)));
  return { map, nodes: map.nodes.flat(), finder: new PF[options.finder](settings) };
}

/**
 * @param {gridbench.Grid} grid
 * @param {gridbench.Cell} start
 * @param {gridbench.Cell} goal
 */
function find(grid, start, goal) {
  const { map, nodes, finder } = grid.prepared;
  const path = finder.findPath(...start, ...goal, map);
  // The library leaves marks on its nodes. Clearing them is faster than the clone that it suggests.
  let expanded = map.getNodeAt(...goal).closed ? -1 : 0;
  for (const node of nodes) {
    if (node.closed) expanded++;
    if (node.opened) Object.assign(node, { opened: false, closed: false, parent: null, h: 0 });
  }
  grid.counters.expanded = expanded;
  return path;
}

gridbench.search(find, { prepare, reuse: true });
