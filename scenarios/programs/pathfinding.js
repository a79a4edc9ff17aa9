// The npm package `pathfinding` as a program. Run `npm install pathfinding` in this folder first.
const fs = require("fs");
const readline = require("readline");
const PF = require("pathfinding");

const diagonals = { never: "OnlyWhenNoObstacles", one_blocked: "IfAtMostOneObstacle", always: "Always" };
const unmark = (node) => Object.assign(node, { opened: false, closed: false, parent: null, h: 0 });
let grid, nodes, finder;

function prepare({ map_file, movement, options }) {
  const rows = fs.readFileSync(map_file, "utf8").trim().split("\n").slice(4);
  grid = new PF.Grid(rows.map((row) => [...row].map((letter) => (letter === "." ? 0 : 1))));
  nodes = grid.nodes.flat();
  const rule = movement.connectivity === 4 ? "Never" : diagonals[movement.corner_cutting];
  const settings = { diagonalMovement: PF.DiagonalMovement[rule], weight: options.weight };
  finder = new PF[options.finder || "AStarFinder"](settings);
  return {};
}

function find({ start, goal }) {
  const began = process.hrtime.bigint();
  const path = finder.findPath(...start, ...goal, grid);
  const time_ns = Number(process.hrtime.bigint() - began);
  let expanded = grid.getNodeAt(...goal).closed ? -1 : 0;
  for (const node of nodes) {
    if (node.closed) expanded++;
    if (node.opened) unmark(node); // a clone for each query would put the garbage collector in its time
  }
  return { path: path.length ? path : null, counters: { expanded }, time_ns };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  try {
    console.log(JSON.stringify({ prepare, find }[request.op](request)));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
});
