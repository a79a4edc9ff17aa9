// One film on the map, with pan, zoom, and ends that can be dragged.
import { box, fill, make, watchWidth } from "page/dom.js";
import { rounded } from "page/format.js";
import { Pen } from "page/marks.js";

/**
 * @typedef {object} Scene What the panels share.
 * @property {import("page/content.js").Ground} ground
 * @property {import("page/map.js").Camera} camera
 * @property {number[][]} ends the start and the goal
 * @property {number[] | null} pointed the cell under the pointer
 * @property {boolean} showsBest
 * @property {() => void} redraw
 * @property {(() => void) | null} askAgain after an end was dragged
 */

const END_RADIUS = 8;

export class Panel {
  /**
   * @param {Scene} scene
   * @param {import("page/search.js").Film} film
   */
  constructor(scene, film) {
    const { width, height } = scene.ground;
    this.scene = scene;
    this.film = film;
    this.canvas = make("canvas", { role: "img", ariaLabel: "The search on its map" });
    this.canvas.style.aspectRatio = String(Math.max(0.8, Math.min(3, width / height)));
    this.cells = make("canvas", { width, height });
    this.image = new ImageData(
      new Uint8ClampedArray(/** @type {ArrayBuffer} */ (film.pixels.buffer)),
      width,
    );
    this.time = NaN;
    this.tip = box("tip");
    this.progress = box("progress");
    this.element = box("map", this.canvas, this.tip, this.progress);
    watchWidth(this.canvas, scene.redraw);
    this.listen();
  }

  /** @param {number} time */
  draw(time) {
    const { canvas, film, scene } = this;
    const { ground, ends, pointed } = scene;
    if (Math.min(time, film.length) !== this.time) {
      film.seek((this.time = Math.min(time, film.length)));
      this.cells.getContext("2d")?.putImageData(this.image, 0, 0);
    }
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const frame = scene.camera.frame(canvas);
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.imageSmoothingEnabled = frame.scale * devicePixelRatio < 1.5;
    context.drawImage(
      this.cells,
      frame.left,
      frame.top,
      ground.width * frame.scale,
      ground.height * frame.scale,
    );
    const pen = new Pen(context, frame, ground.anyAngle ? 0 : 0.5);
    pen.grid(ground.width, ground.height);
    if (scene.showsBest) pen.line(ground.best, "best", true);
    film.drawMarks(pen);
    ends.forEach((end, place) => pen.dot(end, "path", END_RADIUS, "SG"[place]));
    if (pointed) pen.ring(pointed, "best", Math.max(4, frame.scale / 2));
    this.progress.textContent = film.progress();
    this.describe(pen);
  }

  /** @param {Pen} pen */
  describe(pen) {
    const { ground, pointed } = this.scene;
    this.tip.hidden = !pointed;
    if (!pointed) return;
    const cell = pointed[1] * ground.width + pointed[0];
    const cost = ground.costs[cell];
    const name = `${pointed}${cost === 0 ? ": blocked" : cost > 0 ? `: costs ${rounded(cost, 4)}` : ""}`;
    fill(
      this.tip,
      make("strong", {}, name),
      ...this.film.describe(cell).map((line) => line && box("", line)),
    );
    const [x, y] = pen.place(pointed);
    const { offsetWidth, offsetHeight } = this.tip;
    const left =
      x + 16 + offsetWidth < this.canvas.clientWidth ? x + 16 : Math.max(0, x - 16 - offsetWidth);
    this.tip.style.translate = `${left}px ${y > offsetHeight + 12 ? y - 12 - offsetHeight : y + 16}px`;
  }

  /** @param {MouseEvent} event */
  placeOf({ offsetX, offsetY }) {
    const { scale, left, top } = this.scene.camera.frame(this.canvas);
    return [(offsetX - left) / scale, (offsetY - top) / scale];
  }

  /** @param {MouseEvent} event */
  cellOf(event) {
    const { width, height, anyAngle } = this.scene.ground;
    const [x, y] = this.placeOf(event).map(anyAngle ? Math.round : Math.floor);
    return x >= 0 && y >= 0 && x < width && y < height ? [x, y] : null;
  }

  /**
   * The end that the pointer could drag: 0, 1, or -1 for none.
   * @param {MouseEvent} event
   */
  endAt(event) {
    const { camera, ends, ground, askAgain } = this.scene;
    const [x, y] = this.placeOf(event).map((at) => at - (ground.anyAngle ? 0 : 0.5));
    const reach = (2 * END_RADIUS) / camera.frame(this.canvas).scale;
    return askAgain ? ends.findIndex((end) => Math.hypot(end[0] - x, end[1] - y) < reach) : -1;
  }

  listen() {
    const { canvas, scene } = this;
    const { camera } = scene;
    /** @type {{end: number, place: number[], before: string} | null} */
    let held = null;
    canvas.onpointerdown = (event) => {
      held = { end: this.endAt(event), place: this.placeOf(event), before: String(scene.ends) };
      canvas.setPointerCapture(event.pointerId);
      scene.pointed = this.cellOf(event);
      scene.redraw();
    };
    canvas.onpointermove = (event) => {
      scene.pointed = held ? null : this.cellOf(event);
      canvas.style.cursor = held ? "grabbing" : this.endAt(event) >= 0 ? "grab" : "";
      if (held && held.end >= 0) {
        scene.ends[held.end] = this.cellOf(event) ?? scene.ends[held.end];
      } else if (held) {
        const [x, y] = this.placeOf(event);
        camera.look(camera.x + held.place[0] - x, camera.y + held.place[1] - y, camera.zoom);
      }
      scene.redraw();
    };
    canvas.onlostpointercapture = () => {
      if (held && held.before !== String(scene.ends)) scene.askAgain?.();
      held = null;
    };
    // A finger on the whole map scrolls the page, unless it holds an end.
    canvas.addEventListener("touchmove", (event) => {
      if (event.cancelable && held && (held.end >= 0 || camera.zoom > 1)) event.preventDefault();
    });
    canvas.onmouseleave = () => {
      scene.pointed = null;
      scene.redraw();
    };
    canvas.onwheel = (event) => {
      if (event.deltaY > 0 && camera.zoom === 1) return;
      event.preventDefault();
      camera.zoomBy(1.25 ** -Math.max(-1, Math.min(1, event.deltaY / 40)), this.placeOf(event));
      scene.redraw();
    };
  }
}
