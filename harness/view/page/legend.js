// What the colours and lines on the map mean.
import { box, make } from "page/dom.js";
import { rounded } from "page/format.js";

/**
 * @param {string} text
 * @param {string} background
 */
function entry(text, background, className = "") {
  const sample = make("i", { className });
  sample.style.background = background;
  return make("span", {}, sample, text);
}

/** @type {(from: string, to: string) => string} */
const ramp = (from, to) => `linear-gradient(to right, ${from}, ${to})`;

const DASHES = "repeating-linear-gradient(to right, var(--best) 0 4px, transparent 4px 7px)";

/**
 * @param {import("page/content.js").Replay[]} replays
 * @param {{low: number, high: number}} costs
 * @param {{colour: string, showsError: boolean, showsBest: boolean}} look
 */
export function legend(replays, costs, { colour, showsError, showsBest }) {
  const journey = [
    entry("just changed", "var(--open)"),
    entry("changed earlier", colour),
    entry("not yet known", "color-mix(in srgb, var(--wall) 14%, var(--free))"),
    entry("walked", "var(--path)", "line"),
    entry("first plan", DASHES, "line"),
    entry("replan", "var(--curve)", "spot"),
  ];
  const error = [
    entry("h from 0 to exact", ramp("var(--under)", "var(--exact)"), "ramp"),
    entry("h too high", "var(--over)"),
  ];
  const cells = [
    entry("closed, early to late", ramp(`${colour}59`, `${colour}d9`), "ramp"),
    entry("open", "var(--open)"),
  ];
  const search = [
    ...(showsError ? error : cells),
    entry("path", "var(--path)", "line"),
    showsBest && entry("a best path", DASHES, "line"),
    replays.some(({ curve }) => curve.length > 0) && entry("smoothed", "var(--curve)", "line"),
    replays.some(({ faultAt }) => faultAt) && entry("first illegal step", "var(--bad)", "line"),
  ];
  const range = `costs ${rounded(costs.low)} to ${rounded(costs.high)}`;
  return box(
    "legend",
    ...(replays.some((replay) => "walk" in replay) ? journey : search),
    entry("blocked", "var(--wall)"),
    costs.high > costs.low && entry(range, ramp("var(--free)", "var(--dear)"), "ramp"),
  );
}
