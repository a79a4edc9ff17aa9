// A search's events as a film. Its time is the number of expansions.
import { mix, pixel, rgb, themePixel } from "page/colours.js";
import { rounded } from "page/format.js";
import { SPOT } from "page/marks.js";

/** @typedef {import("page/content.js").Ground} Ground */
/** @typedef {import("page/content.js").Replay} Replay */

/**
 * @typedef {object} Film What a panel plays.
 * @property {number} length
 * @property {Uint32Array} pixels by cell
 * @property {(time: number) => void} seek
 * @property {(pen: import("page/marks.js").Pen) => void} drawMarks
 * @property {(cell: number) => string[]} describe
 * @property {() => string} progress
 */

const [EXPAND, BACKWARD] = [2, 3];
const FEW_CELLS = 5000;

/** @implements {Film} */
export class SearchFilm {
  /**
   * @param {Ground} ground
   * @param {Replay} replay
   * @param {Uint32Array} bare the ground's pixels
   * @param {string} colour
   * @param {boolean} showsError
   */
  constructor(ground, replay, bare, colour, showsError) {
    const { events } = replay;
    this.ground = ground;
    this.replay = replay;
    this.bare = bare;
    this.showsError = showsError;
    this.own = pixel(rgb(colour));
    this.open = themePixel("open");
    this.under = themePixel("under");
    this.exact = themePixel("exact");
    this.over = themePixel("over");

    // Each event is linked to the one before it on its cell, so that time can run backwards.
    this.latest = new Int32Array(bare.length).fill(-1);
    this.before = new Int32Array(events.length);
    this.expansions = new Uint32Array(events.length);
    this.length = 0;
    for (let event = 0; event < events.length; event++) {
      const cell = events[event] >>> 3;
      this.before[event] = this.latest[cell];
      this.latest[cell] = event;
      if (this.isExpansion(event)) this.length++;
      this.expansions[event] = this.length;
    }
    this.played = events.length;
    this.time = this.length;
    this.pixels = bare.slice();
    const reached = [];
    for (let cell = 0; cell < bare.length; cell++) {
      if (this.latest[cell] < 0) continue;
      this.paint(cell);
      if (reached.length <= FEW_CELLS) reached.push(cell);
    }
    // The scattered nodes of a search that jumps would be lost on a large map.
    const lonely = reached.filter((cell) => !(this.latest[cell + 1] >= 0));
    const isScattered = reached.length <= FEW_CELLS && lonely.length > reached.length / 3;
    this.enlarged = isScattered ? reached : [];
  }

  /** @param {number} event */
  isExpansion(event) {
    return (this.replay.events[event] & 7) % BACKWARD === EXPAND;
  }

  /** @param {number} event */
  isBackward(event) {
    return this.replay.fromGoal || (this.replay.events[event] & 7) >= BACKWARD;
  }

  /**
   * What the event's h is an estimate of.
   * @param {number} event
   */
  truth(event) {
    const { fromStart, toGoal } = this.ground;
    return (this.isBackward(event) ? fromStart : toGoal)[this.replay.events[event] >>> 3];
  }

  /** @param {number} cell */
  paint(cell) {
    const event = this.latest[cell];
    let colour = this.bare[cell];
    if (event >= 0 && this.showsError) {
      const share = this.truth(event) > 0 ? this.replay.h[event] / this.truth(event) : 1;
      colour =
        share > 1.00001
          ? mix(this.exact, this.over, Math.min(1, 0.4 + share - 1))
          : mix(this.under, this.exact, Math.max(0, Math.min(1, share)));
    } else if (event >= 0) {
      const age = this.expansions[event] / this.length;
      colour = this.isExpansion(event) ? mix(colour, this.own, 0.35 + 0.5 * age) : this.open;
    }
    this.pixels[cell] = colour;
  }

  /** @param {number} time */
  seek(time) {
    const { events } = this.replay;
    this.time = Math.min(time, this.length);
    for (; this.played < events.length && this.expansions[this.played] <= time; this.played++) {
      this.latest[events[this.played] >>> 3] = this.played;
      this.paint(events[this.played] >>> 3);
    }
    while (this.played > 0 && this.expansions[this.played - 1] > time) {
      const cell = events[--this.played] >>> 3;
      this.latest[cell] = this.before[this.played];
      this.paint(cell);
    }
  }

  /** @param {import("page/marks.js").Pen} pen */
  drawMarks(pen) {
    const { path, curve, faultAt, events } = this.replay;
    const { width } = this.ground;
    const pointOf = (/** @type {number} */ cell) => [cell % width, Math.floor(cell / width)];
    for (const cell of pen.frame.scale < SPOT ? this.enlarged : []) {
      if (this.latest[cell] >= 0) pen.spot(pointOf(cell), this.pixels[cell]);
    }
    if (this.time === this.length) {
      pen.line(path, "path");
      pen.line(curve, "curve");
      if (faultAt) pen.fault(path, faultAt);
    } else if (this.time > 0) {
      let event = this.played - 1;
      while (!this.isExpansion(event)) event--;
      pen.ring(pointOf(events[event] >>> 3), "path", Math.max(5, pen.frame.scale / 2));
    }
  }

  /** @param {number} cell */
  describe(cell) {
    const latest = this.latest[cell];
    if (latest < 0)
      return this.replay.events.length > 0 && this.ground.costs[cell] !== 0 ? ["not reached"] : [];
    const [g, h, truth] = [this.replay.g[latest], this.replay.h[latest], this.truth(latest)];
    const times = [];
    for (let event = latest; event >= 0; event = this.before[event]) {
      if (this.isExpansion(event)) times.push(this.expansions[event]);
    }
    const often = times.length > 1 ? `, the last of ${rounded(times.length)} times` : "";
    return [
      `g ${rounded(g, 5)} + h ${rounded(h, 5)} = f ${rounded(g + h, 5)}`,
      Number.isFinite(truth) ? `true distance ${rounded(truth, 5)}` : "",
      (this.isExpansion(latest) ? "closed" : "open") +
        (this.isBackward(latest) ? ", from the goal" : ""),
      times.length > 0 ? `expanded at step ${rounded(times[0])}${often}` : "",
    ];
  }

  progress() {
    return "";
  }
}
