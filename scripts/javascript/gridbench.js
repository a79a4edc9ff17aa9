// Serves a JavaScript function as a search, over the line protocol of docs/programs.md.
// gridbench puts this folder on NODE_PATH, so a program finds it as require("gridbench").
"use strict";

const fs = require("fs");

/** @typedef {[number, number]} Cell x and y, with [0, 0] at the top left. */
/** @typedef {Iterable<Cell | {x: number, y: number}> | null | undefined} Path */
/**
 * @typedef {object} Movement
 * @property {4 | 8} connectivity
 * @property {number} diagonal_cost
 * @property {"never" | "one_blocked" | "always"} corner_cutting
 * @property {boolean} any_angle
 */
/**
 * @typedef {object} MapRequest
 * @property {string} map
 * @property {number} width
 * @property {number} height
 * @property {Movement} movement
 * @property {number} cheapest_straight
 * @property {number} cheapest_diagonal
 * @property {Record<string, any>} options
 * @property {number} seed
 * @property {string} map_file
 * @property {string} [costs_file]
 * @property {string} [moves_file]
 */
/**
 * @typedef {object} Settings
 * @property {(grid: Grid) => unknown} [prepare] Runs for each map. Its result is `grid.prepared`.
 * @property {(grid: Grid, cells: Cell[]) => unknown} [update] Is told which cells have changed.
 *     Without it, `prepare` runs again.
 * @property {boolean} [reuse] Lets one process serve many maps.
 */

// In the order of the last axis of `moves_file`.
const DIRECTIONS = [[0, -1], [1, 0], [0, 1], [-1, 0], [1, -1], [1, 1], [-1, 1], [-1, -1]];
const FREE_SIDES = { never: 2, one_blocked: 1, always: 0 };
const NPY_HEADER_BYTES = 128;

/** @param {string} path */
function readArray(path) {
  const { buffer, byteOffset, length } = fs.readFileSync(path);
  return new Float64Array(buffer.slice(byteOffset + NPY_HEADER_BYTES, byteOffset + length));
}

/** @param {MapRequest} request */
function readCosts({ map_file, costs_file, width, height, cheapest_straight }) {
  if (costs_file) return readArray(costs_file);
  const letters = fs.readFileSync(map_file, "latin1").slice(-(width + 1) * height);
  const costs = new Float64Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (letters[y * (width + 1) + x] === ".") costs[y * width + x] = cheapest_straight;
    }
  }
  return costs;
}

/** One map under one set of rules. */
class Grid {
  #costs;
  #movesFile;
  #moveCosts;

  /** @param {MapRequest} request */
  constructor(request) {
    this.name = request.map;
    this.width = request.width;
    this.height = request.height;
    this.movement = request.movement;
    this.cheapestStraight = request.cheapest_straight;
    this.cheapestDiagonal = request.cheapest_diagonal;
    this.uniform = !request.moves_file;
    this.options = request.options;
    this.seed = request.seed;
    /** @type {any} */
    this.prepared = undefined;
    /** @type {Record<string, number>} For a search to fill in. Each query begins with none. */
    this.counters = {};
    this.#costs = readCosts(request);
    this.#movesFile = request.moves_file;
    this.#moveCosts = this.#movesFile ? readArray(this.#movesFile) : undefined;
  }

  /**
   * The cost of a cell; 0 if it is blocked or off the map.
   * @param {number} x
   * @param {number} y
   */
  cost(x, y) {
    const inside = x >= 0 && y >= 0 && x < this.width && y < this.height;
    return inside ? this.#costs[y * this.width + x] : 0;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  passable(x, y) {
    return this.cost(x, y) > 0;
  }

  /**
   * The map as most libraries take it: an array [y][x] of what `convert` makes of each cell's cost.
   * @template T
   * @param {(cost: number) => T} convert
   * @returns {T[][]}
   */
  rows(convert) {
    const rows = [];
    for (let y = 0; y < this.height; y++) {
      const row = [];
      for (let x = 0; x < this.width; x++) row.push(convert(this.cost(x, y)));
      rows.push(row);
    }
    return rows;
  }

  /**
   * The cells that one legal move reaches, each with the move's cost.
   * @param {Cell} cell
   */
  moves([x, y]) {
    /** @type {[Cell, number][]} */
    const moves = [];
    for (let direction = 0; direction < this.movement.connectivity; direction++) {
      const [dx, dy] = DIRECTIONS[direction];
      const cost = this.#moveCosts
        ? this.#moveCosts[(y * this.width + x) * DIRECTIONS.length + direction]
        : this.#uniformMoveCost(x, y, dx, dy);
      if (cost < Infinity) moves.push([[x + dx, y + dy], cost]);
    }
    return moves;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} dx
   * @param {number} dy
   */
  #uniformMoveCost(x, y, dx, dy) {
    if (!this.passable(x, y) || !this.passable(x + dx, y + dy)) return Infinity;
    if (dx === 0 || dy === 0) return this.cheapestStraight;
    const sides = Number(this.passable(x + dx, y)) + Number(this.passable(x, y + dy));
    return sides >= FREE_SIDES[this.movement.corner_cutting] ? this.cheapestDiagonal : Infinity;
  }

  /**
   * Takes in a change of the map.
   * @param {[number, number, number][]} cells Each is x, y and the new cost.
   */
  change(cells) {
    for (const [x, y, cost] of cells) this.#costs[y * this.width + x] = cost;
    if (this.#movesFile) this.#moveCosts = readArray(this.#movesFile);
  }
}

/** The lines of standard input. Blocking calls answer in half the time of Node's streams. */
function* requests() {
  const chunk = Buffer.alloc(1 << 16);
  const decoder = new TextDecoder();
  let unfinished = "";
  for (let size; (size = fs.readSync(0, chunk)) > 0; ) {
    const lines = (unfinished + decoder.decode(chunk.subarray(0, size), { stream: true })).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}

/** @param {object} reply */
function send(reply) {
  const bytes = Buffer.from(JSON.stringify(reply) + "\n");
  for (let sent = 0; sent < bytes.length; ) {
    try {
      sent += fs.writeSync(1, bytes, sent);
    } catch (error) {
      // The pipe does not block once something has used process.stdout.
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
    }
  }
}

/** @param {Record<string, (request: any) => Promise<object>>} handlers By `op`. */
async function serve(handlers) {
  const shown = new Set();
  for (const line of requests()) {
    const request = JSON.parse(line);
    try {
      if (!handlers[request.op]) throw new Error(`a search cannot answer '${request.op}'`);
      send({ request: request.request, ...(await handlers[request.op](request)) });
    } catch (error) {
      const trace = error instanceof Error ? error.stack : undefined;
      if (trace && !shown.has(trace)) console.error(trace);
      shown.add(trace);
      send({ request: request.request, error: String(error) });
    }
  }
  process.exit();
}

/**
 * Answers gridbench's queries with `find`, until there are no more. It returns every cell of a path
 * or the ends of its straight runs, and null if there is none. Each function may be async.
 * @param {(grid: Grid, start: Cell, goal: Cell) => Path | Promise<Path>} find
 * @param {Settings} [settings]
 */
function search(find, { prepare, update, reuse = false } = {}) {
  /** @type {Grid} */
  let grid;
  const handlers = {
    /** @param {MapRequest} request */
    async prepare(request) {
      grid = new Grid(request);
      grid.prepared = await prepare?.(grid);
      return { reuse, updates: Boolean(update) };
    },
    /** @param {{cells: [number, number, number][]}} request */
    async update({ cells }) {
      grid.change(cells);
      await update?.(grid, cells.map(([x, y]) => [x, y]));
      return {};
    },
    /** @param {{start: Cell, goal: Cell}} request */
    async find({ start, goal }) {
      grid.counters = {};
      const began = process.hrtime.bigint();
      const answer = find(grid, start, goal);
      const found = answer instanceof Promise ? await answer : answer;
      const cells = found && (Array.isArray(found) ? found : [...found]);
      const time_ns = Number(process.hrtime.bigint() - began);
      const path = cells ? cells.map((cell) => ("x" in cell ? [cell.x, cell.y] : cell)) : null;
      return { path, counters: grid.counters, time_ns };
    },
  };
  // Once the rest of the caller's file has run, since `find` may use what that declares.
  setImmediate(serve, handlers);
}

// Whatever the program prints goes to its log, and is never taken for a reply.
Object.defineProperty(process, "stdout", { get: () => process.stderr });

module.exports = { Grid, search };
