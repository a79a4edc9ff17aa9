// A journey as a film of what its agent knows. Its time is the number of moves.
import { mix, pixel, rgb, themePixel } from "page/colours.js";
import { counted } from "page/format.js";

/** @typedef {import("page/search.js").Film} Film */

/** @implements {Film} */
export class JourneyFilm {
  /**
   * @param {import("page/content.js").Ground} ground
   * @param {import("page/content.js").Journey} journey
   * @param {(cost: number) => number} paintCost
   * @param {string} colour
   */
  constructor(ground, journey, paintCost, colour) {
    this.journey = journey;
    this.paintCost = paintCost;
    this.own = pixel(rgb(colour));
    this.length = journey.walk.length / 2 - 1;
    this.time = 0;
    this.plans = Array.from({ length: journey.plans.length / 2 }, (_, plan) => ({
      moves: Number(journey.plans[2 * plan]),
      edits: Number(journey.plans[2 * plan + 1]),
    }));
    // What the agent has yet to learn shows faintly.
    this.first = new Uint32Array(journey.prior.length).map((_, cell) =>
      mix(paintCost(journey.prior[cell]), paintCost(ground.costs[cell]), 0.14),
    );
    this.pixels = this.first.slice();
    /** @type {Map<number, number>} the move before which each changed cell last changed */
    this.changed = new Map();
  }

  madePlans() {
    return this.plans.filter(({ moves }) => moves <= this.time);
  }

  /** @param {number} time */
  seek(time) {
    const { edits } = this.journey;
    const fresh = themePixel("open");
    this.time = Math.min(time, this.length);
    this.pixels.set(this.first);
    this.changed.clear();
    let edit = 0;
    for (const plan of this.madePlans()) {
      for (; edit < plan.edits; edit++) {
        const [cell, cost] = [edits[2 * edit], edits[2 * edit + 1]];
        const isFresh = this.time - plan.moves < 2 && this.time < this.length;
        this.pixels[cell] = isFresh
          ? fresh
          : mix(this.paintCost(cost), this.own, cost > 0 ? 0.2 : 0.6);
        this.changed.set(cell, plan.moves);
      }
    }
  }

  /** @param {import("page/marks.js").Pen} pen */
  drawMarks(pen) {
    const { walk, firstPlan } = this.journey;
    pen.line(firstPlan, "best", true);
    for (const { moves } of this.madePlans().slice(1))
      pen.dot(walk.subarray(2 * moves), "curve", 2);
    pen.line(walk.subarray(0, 2 * this.time + 2), "path");
    pen.dot(walk.subarray(2 * this.time), "path", 5);
  }

  /** @param {number} cell */
  describe(cell) {
    const moves = this.changed.get(cell);
    return moves === undefined ? [] : [`its change was seen after ${counted(moves, "move")}`];
  }

  progress() {
    return `${counted(this.time, "move")}, ${counted(this.madePlans().length - 1, "replan")}`;
  }
}
