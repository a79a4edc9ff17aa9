// What is drawn over the map: paths, and the marks on single places.
import { themeColour } from "page/colours.js";

export const SPOT = 5;

export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {{scale: number, left: number, top: number}} frame
   * @param {number} shift from a point's coordinates to its place: half a cell, or none for corners
   */
  constructor(context, frame, shift) {
    this.context = context;
    this.frame = frame;
    this.shift = shift;
    this.width = Math.max(2, Math.min(4, frame.scale / 4));
  }

  /** @param {ArrayLike<number>} point */
  place(point, at = 0) {
    const { scale, left, top } = this.frame;
    return /** @type {const} */ ([
      left + (point[at] + this.shift) * scale,
      top + (point[at + 1] + this.shift) * scale,
    ]);
  }

  /**
   * Strokes the current shape on a halo, so that it shows on any cell.
   * @param {string} colour a name in the theme
   * @param {number} width
   * @param {number[]} dashes
   */
  stroke(colour, width, dashes = []) {
    const { context } = this;
    context.lineJoin = context.lineCap = "round";
    context.setLineDash(dashes);
    for (const [name, extra] of /** @type {const} */ ([
      ["halo", 2],
      [colour, 0],
    ])) {
      context.strokeStyle = themeColour(name);
      context.lineWidth = width + extra;
      context.stroke();
    }
  }

  /**
   * @param {ArrayLike<number>} points x and y of each
   * @param {string} colour
   */
  line(points, colour, isDashed = false) {
    this.context.beginPath();
    for (let at = 0; at < points.length; at += 2) this.context.lineTo(...this.place(points, at));
    this.stroke(
      colour,
      isDashed ? this.width * 0.8 : this.width,
      isDashed ? [this.width, 3 * this.width] : [],
    );
  }

  /**
   * @param {ArrayLike<number>} point
   * @param {string} colour
   * @param {number} radius
   */
  ring(point, colour, radius) {
    this.context.beginPath();
    this.context.arc(...this.place(point), radius, 0, 2 * Math.PI);
    this.stroke(colour, 2);
  }

  /**
   * @param {ArrayLike<number>} point
   * @param {string} colour
   * @param {number} radius
   */
  dot(point, colour, radius, letter = "") {
    const { context } = this;
    this.ring(point, colour, radius);
    context.fillStyle = themeColour(colour);
    context.fill();
    context.fillStyle = themeColour("halo");
    context.font = `700 11px ${themeColour("font")}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.fillText(letter, ...this.place(point));
  }

  /**
   * The first illegal step of a path, which ends in the given cell.
   * @param {Float64Array} path
   * @param {number[]} cell
   */
  fault(path, cell) {
    const at = path.findIndex((x, i) => i % 2 === 0 && x === cell[0] && path[i + 1] === cell[1]);
    if (at > 0) this.line(path.subarray(at - 2, at + 2), "bad");
    this.ring(cell, "bad", Math.max(13, this.frame.scale * 0.7));
  }

  /**
   * A cell's pixel, enlarged.
   * @param {number[]} point
   * @param {number} pixel
   */
  spot(point, pixel) {
    const [x, y] = this.place(point);
    this.context.fillStyle = `rgb(${pixel & 255} ${(pixel >> 8) & 255} ${(pixel >> 16) & 255})`;
    this.context.fillRect(x - SPOT / 2, y - SPOT / 2, SPOT, SPOT);
  }

  /**
   * The map's outline, and the lines between its cells once those are large.
   * @param {number} width
   * @param {number} height
   */
  grid(width, height) {
    const { context, frame } = this;
    const { scale, left, top } = frame;
    const [across, down] = scale > 12 ? [1, 1] : [width, height];
    context.beginPath();
    for (let x = 0; x <= width; x += across)
      context.rect(left + x * scale, top, 0.6, height * scale);
    for (let y = 0; y <= height; y += down) context.rect(left, top + y * scale, width * scale, 0.6);
    context.fillStyle = "#8886";
    context.fill();
  }
}
