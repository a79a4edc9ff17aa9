// The npm package `pathfinding` as a program. Run `npm install pathfinding` in this folder first.
const fs = require("fs");
const readline = require("readline");
const PF = require("pathfinding");

const diagonals = { never: "OnlyWhenNoObstacles", one_blocked: "IfAtMostOneObstacle", always: "Always" };
let grid, finder;

function prepare({ map_file, movement, options }) {
  const rows = fs.readFileSync(map_file, "utf8").trim().split("\n").slice(4);
  grid = new PF.Grid(rows.map((row) => [...row].map((letter) => (letter === "." ? 0 : 1))));
  const rule = movement.connectivity === 4 ? "Never" : diagonals[movement.corner_cutting];
  const settings = { diagonalMovement: PF.DiagonalMovement[rule], weight: options.weight };
  finder = new PF[options.finder || "AStarFinder"](settings);
  return {};
}

function find({ start, goal }) {
  const copy = grid.clone(); // a search marks its nodes, so each needs a fresh grid
  const began = process.hrtime.bigint();
  const path = finder.findPath(...start, ...goal, copy);
  const time_ns = Number(process.hrtime.bigint() - began);
  const closed = copy.nodes.flat().filter((node) => node.closed && (node.x !== goal[0] || node.y !== goal[1]));
  return { path: path.length ? path : null, counters: { expanded: closed.length }, time_ns };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  try {
    console.log(JSON.stringify({ prepare, find }[request.op](request)));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
});
