// The clock that the panels share, with its buttons and keys.
import { box, make } from "page/dom.js";
import { rounded } from "page/format.js";

const SECONDS = 8;
const SLOWEST = 12;

/** @type {Record<string, string>} */
const ICONS = {
  Start: "M3 3h2v10H3zM13 3v10L6 8z",
  Back: "M10 3l1.4 1.4L7.8 8l3.6 3.6L10 13 5 8z",
  Play: "M4 2l10 6-10 6z",
  Pause: "M3 2h4v12H3zM9 2h4v12H9z",
  Step: "M6 3L4.6 4.4 8.2 8l-3.6 3.6L6 13l5-5z",
  End: "M11 3h2v10h-2zM3 3v10l7-5z",
  "Zoom in": "M7 3h2v4h4v2H9v4H7V9H3V7h4z",
  "Zoom out": "M3 7h10v2H3z",
};

/**
 * @param {HTMLButtonElement} button
 * @param {string} name
 */
function setIcon(button, name) {
  button.title = button.ariaLabel = name;
  button.innerHTML = `<svg viewBox="0 0 16 16"><path d="${ICONS[name]}"/></svg>`;
}

export class Player {
  /**
   * @param {number} time Infinity stays at the end, however long the films turn out to be
   * @param {import("page/map.js").Camera} camera
   * @param {() => void} redraw
   */
  constructor(time, camera, redraw) {
    this.time = time;
    this.length = 0;
    this.unit = "Expansion";
    this.isPlaying = false;
    this.redraw = redraw;
    const zoom = (/** @type {number} */ factor) => (camera.zoomBy(factor), redraw());
    /** @type {[name: string, keys: string[], act: (stride: number) => void][]} */
    this.actions = [
      ["Start", ["Home"], () => this.jump(0)],
      ["Back", ["ArrowLeft"], (stride) => this.jump(this.now() - stride)],
      ["Play", [" "], () => this.playOrPause()],
      ["Step", ["ArrowRight"], (stride) => this.jump(this.now() + stride)],
      ["End", ["End"], () => this.jump(Infinity)],
      ["Zoom out", ["-"], () => zoom(1 / 1.6)],
      ["Zoom in", ["+", "="], () => zoom(1.6)],
    ];
    const buttons = this.actions.map(([name, , act]) => {
      const button = make("button", { id: name, className: "icon", onclick: () => act(1) });
      setIcon(button, name);
      return button;
    });
    this.playButton = buttons[2];
    this.slider = make("input", { type: "range", min: "0", ariaLabel: "Time" });
    this.slider.oninput = () => this.jump(this.slider.valueAsNumber);
    this.counter = make("output");
    const [transport, zooms] = [buttons.slice(0, 5), buttons.slice(5)].map((some) =>
      box("buttons", ...some),
    );
    this.element = box("player", transport, this.slider, this.counter, zooms);
  }

  now() {
    return Math.min(Math.floor(this.time), this.length);
  }

  /** @param {number} time */
  jump(time) {
    this.isPlaying = false;
    this.time = time < this.length ? Math.max(0, time) : Infinity;
    this.redraw();
  }

  playOrPause() {
    this.isPlaying = !this.isPlaying;
    if (this.time >= this.length) this.time = 0;
    this.redraw();
  }

  /**
   * Called for each frame that is drawn.
   * @param {number} seconds since the last
   */
  advance(seconds) {
    if (this.isPlaying)
      this.time += Math.min(seconds, 0.1) * Math.max(SLOWEST, this.length / SECONDS);
    if (this.isPlaying && this.time >= this.length) this.jump(Infinity);
    const name = this.isPlaying ? "Pause" : "Play";
    if (this.playButton.title !== name) setIcon(this.playButton, name);
    Object.assign(this.slider, {
      max: this.length,
      value: this.now(),
      disabled: this.length === 0,
    });
    this.counter.value = `${this.unit} ${rounded(this.now())} of ${rounded(this.length)}`;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const action = this.actions.find(([, keys]) => keys.includes(event.key));
    const isTaken =
      event.target instanceof Element && event.target.matches("select, summary, [type=checkbox]");
    if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action[2](event.shiftKey ? Math.ceil(this.length / 50) : 1);
  }
}
