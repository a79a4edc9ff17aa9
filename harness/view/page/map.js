// The map as pixels, and the part of it that the panels show.
import { mix, themePixel } from "page/colours.js";

/** @typedef {import("page/content.js").Ground} Ground */

/** @param {Float32Array} costs */
export function costRange(costs) {
  let [low, high] = [Infinity, 0];
  for (const cost of costs) {
    if (cost > 0 && cost < low) low = cost;
    if (cost > high) high = cost;
  }
  return { low, high };
}

/**
 * Gives a function from a cell's cost to its pixel.
 * @param {{low: number, high: number}} range
 */
export function groundPainter({ low, high }) {
  const [free, dear, wall] = ["free", "dear", "wall"].map(themePixel);
  const span = Math.log(high / low) || 1;
  return (/** @type {number} */ cost) => {
    if (cost <= 0) return wall;
    return cost > low ? mix(free, dear, Math.min(1, Math.log(cost / low) / span)) : free;
  };
}

/** All panels look at the same place. Its units are cells, from the map's top left corner. */
export class Camera {
  /**
   * @param {Ground} ground
   * @param {string | null} saved as toString gave it
   */
  constructor({ width, height, best }, saved) {
    this.width = width;
    this.height = height;
    this.x = width / 2;
    this.y = height / 2;
    this.zoom = 1;
    const numbers = saved?.split("_").map(Number) ?? [];
    if (numbers.length === 3 && numbers.every(Number.isFinite)) {
      this.look(numbers[0], numbers[1], numbers[2]);
    } else if (best.length > 0) {
      this.closeIn(best);
    }
  }

  /**
   * On a path that is small for its map.
   * @param {Ground["best"]} path
   */
  closeIn(path) {
    const [low, high] = [
      [Infinity, Infinity],
      [0, 0],
    ];
    path.forEach((value, at) => {
      low[at % 2] = Math.min(low[at % 2], value);
      high[at % 2] = Math.max(high[at % 2], value);
    });
    const side = Math.max(48, 2.5 * (high[0] - low[0]), 2.5 * (high[1] - low[1]));
    const zoom = Math.min(this.width, this.height) / side;
    if (zoom > 1.5) this.look((low[0] + high[0]) / 2, (low[1] + high[1]) / 2, zoom);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} zoom 1 shows the whole map
   */
  look(x, y, zoom) {
    this.zoom = Math.max(1, Math.min(zoom, Math.max(this.width, this.height) / 4));
    /** @type {(at: number, size: number) => number} */
    const within = (at, size) =>
      Math.max(size / 2 / this.zoom, Math.min(at, size - size / 2 / this.zoom));
    [this.x, this.y] = [within(x, this.width), within(y, this.height)];
  }

  /**
   * Keeps the given place where it is on the screen.
   * @param {number} factor
   * @param {number[]} place
   */
  zoomBy(factor, [x, y] = [this.x, this.y]) {
    const [before, fromX, fromY] = [this.zoom, this.x, this.y];
    this.look(fromX, fromY, before * factor);
    const kept = before / this.zoom;
    this.look(x + (fromX - x) * kept, y + (fromY - y) * kept, this.zoom);
  }

  /**
   * The size of a cell, and the place of the map's corner, in a canvas's CSS pixels.
   * @param {HTMLCanvasElement} canvas
   */
  frame({ clientWidth, clientHeight }) {
    const margin = 16;
    const scale =
      this.zoom *
      Math.min((clientWidth - margin) / this.width, (clientHeight - margin) / this.height);
    return {
      scale,
      left: clientWidth / 2 - this.x * scale,
      top: clientHeight / 2 - this.y * scale,
    };
  }

  toString() {
    return [this.x, this.y, this.zoom].map((value) => Number(value.toFixed(2))).join("_");
  }
}
