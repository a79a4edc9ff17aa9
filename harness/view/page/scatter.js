// One series against another, with a point for each query.
import { drawChart } from "page/charts.js";
import { themeColour } from "page/colours.js";
import { box, fill, make, watchWidth } from "page/dom.js";
import { counted, formatted } from "page/format.js";
import { colourOf } from "page/series.js";

/** @typedef {import("page/pairs.js").Pairs} Pairs */
/** @typedef {{x: number, y: number, pair: number, count: number, wrong: boolean}} Point */

const PADDING = { left: 76, top: 10, right: 22, bottom: 50 };
const LANE = 34;
const REACH = 20;

/** @param {Pairs} pairs */
function survey({ x, y }) {
  const found = { low: Infinity, high: -Infinity, zero: false, none: false };
  for (const { values } of [x, y]) {
    for (const value of values) {
      if (value === 0) found.zero = true;
      else if (!Number.isFinite(value)) found.none = true;
      else [found.low, found.high] = [Math.min(found.low, value), Math.max(found.high, value)];
    }
  }
  return found.low > found.high ? { ...found, low: 1, high: 1 } : found;
}

/**
 * Round values in a range: powers of ten, with more between them if there is room.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 */
function roundValues(low, high, most) {
  if (low <= 0 || high / low < 4) {
    const rough = (high - low) / most;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
    const all = Array.from({ length: most + 1 }, (_, i) => (Math.ceil(low / step) + i) * step);
    return all.filter((value) => value <= high);
  }
  const first = Math.floor(Math.log10(low));
  const decades = Math.log10(high / low);
  const factors = 3 * decades <= most ? [1, 2, 5] : [1];
  return Array.from({ length: Math.ceil(decades) + 2 }, (_, i) => first + i)
    .filter((power) => power % Math.ceil(decades / most) === 0)
    .flatMap((power) => factors.map((factor) => factor * 10 ** power))
    .filter((value) => value >= low && value <= high);
}

/**
 * Both axes' scale, in pixels. It is logarithmic unless a value is negative. Zero, and the lack of
 * a value, each get a lane beyond its ends, so that neither can be taken for a number.
 * @param {Pairs} pairs
 * @param {number} size
 * @param {string} [quantity]
 */
function makeScale(pairs, size, quantity) {
  const found = survey(pairs);
  const isLog = found.low > 0;
  const bend = isLog ? Math.log : Number;
  const ends = [found.low, isLog ? found.high : Math.max(found.high, 0)].map((end) => bend(end));
  const margin = (ends[1] - ends[0]) * 0.05 || 0.5;
  const [low, high] = [ends[0] - margin, ends[1] + margin];
  const [from, to] = [found.zero && isLog ? LANE : 0, found.none ? size - LANE : size];
  /** @param {number} value */
  const place = (value) => {
    if (!Number.isFinite(value)) return size - LANE / 3;
    if (value === 0 && isLog) return LANE / 3;
    return from + ((bend(value) - low) / (high - low)) * (to - from);
  };
  const unbend = isLog ? Math.exp : Number;
  const values = roundValues(unbend(low), unbend(high), Math.max(3, Math.floor(size / 64)));
  const ticks = [...(from > 0 ? [0] : []), ...values, ...(found.none ? [NaN] : [])].map(
    (value) => ({
      at: place(value),
      text: Number.isNaN(value) ? "none" : formatted(value, quantity),
    }),
  );
  const lanes = [...(from > 0 ? [0] : []), ...(found.none ? [size - (2 * LANE) / 3] : [])];
  return { place, ticks, from, to, lanes: lanes.map((at) => ({ at, end: at + (2 * LANE) / 3 })) };
}

/**
 * Queries that would fall on the same spot share a point, so a million cost no more than the plot's
 * area. Wrong answers are kept apart, and drawn last.
 * @param {Pairs} pairs
 * @param {(value: number) => number} place
 */
function makePoints({ x, y, count }, place) {
  const grain = count > 5000 ? 4 : 1;
  /** @type {Map<number, Point>} */
  const spots = new Map();
  for (let pair = 0; pair < count; pair++) {
    const across = place(x.values[pair]);
    const up = place(y.values[pair]);
    const wrong = x.isWrong(pair) || y.isWrong(pair);
    const key = (((across / grain) << 12) | (up / grain)) * 2 + Number(wrong);
    const spot = spots.get(key);
    if (spot) spot.count++;
    else spots.set(key, { x: across, y: up, pair, count: 1, wrong });
  }
  return [...spots.values()].sort((a, b) => Number(a.wrong) - Number(b.wrong));
}

/**
 * @param {Pairs} pairs
 * @param {ReturnType<typeof makeScale>} scale
 * @param {Point[]} points
 * @param {number} size
 */
function specify(pairs, { ticks, lanes, from, to }, points, size) {
  const [text, muted, line, font] = ["text", "muted", "line", "font"].map(themeColour);
  /** @type {(scale: string, orient: string, title: string) => object} */
  const axis = (scale, orient, title) => ({
    ...{ scale, orient, title, values: ticks.map(({ at }) => at), grid: true, domain: false },
    ...{ ticks: false, gridColor: line, labelPadding: 7, labelOverlap: "greedy", titleLimit: size },
    ...{ labelColor: muted, labelFont: font, labelFontSize: 12 },
    ...{ titleColor: text, titleFont: font, titleFontSize: 13, titleFontWeight: 600 },
    ...(scale === "x" ? { titleY: 30 } : { titleX: -60 }),
    encode: { labels: { update: { text: { scale: "text", field: "value" } } } },
  });
  /** @type {(type: string, data: string | null, enter: object) => object} */
  const mark = (type, data, enter) => ({
    type,
    interactive: false,
    from: data ? { data } : undefined,
    encode: { enter },
  });
  /** @type {(along: string, across: string) => object} */
  const lane = (along, across) =>
    mark("rect", "lanes", {
      [along]: { scale: along, field: "at" },
      [`${along}2`]: { scale: along, field: "end" },
      [across]: { value: 0 },
      [`${across}2`]: { value: size },
      fill: { value: muted },
      fillOpacity: { value: 0.12 },
    });
  const area = points.length > 3000 ? 20 : points.length > 300 ? 34 : 64;
  return {
    ...{ width: size, height: size, padding: PADDING, autosize: "none" },
    data: [
      { name: "points", values: points },
      { name: "lanes", values: lanes },
    ],
    scales: [
      { name: "x", domain: [0, size], range: "width" },
      { name: "y", domain: [0, size], range: "height" },
      {
        name: "text",
        type: "ordinal",
        domain: ticks.map(({ at }) => at),
        range: ticks.map((tick) => tick.text),
      },
    ],
    axes: [axis("x", "bottom", pairs.x.series.name), axis("y", "left", pairs.y.series.name)],
    marks: [
      lane("x", "y"),
      lane("y", "x"),
      mark("rule", null, {
        ...{
          x: { value: from },
          y: { value: size - from },
          x2: { value: to },
          y2: { value: size - to },
        },
        ...{ stroke: { value: muted }, strokeDash: { value: [5, 4] } },
      }),
      mark("symbol", "points", {
        x: { scale: "x", field: "x" },
        y: { scale: "y", field: "y" },
        shape: { signal: "datum.wrong ? 'cross' : 'circle'" },
        angle: { value: 45 },
        size: { signal: `datum.wrong ? 110 : ${area}` },
        fill: [
          { test: "datum.wrong", value: themeColour("bad") },
          { value: colourOf(pairs.y.series.label) },
        ],
        fillOpacity: { signal: "datum.wrong ? 1 : min(1, 0.55 + 0.08 * log(datum.count))" },
      }),
    ],
  };
}

/**
 * @param {Pairs} pairs
 * @param {import("page/content.js").Metric} metric
 * @param {(pair: number) => import("page/dom.js").Child[]} describe
 * @param {(pair: number) => string | null} addressOf
 */
export function scatterPlot(pairs, metric, describe, addressOf) {
  const [chart, ring, tip] = [box("chart"), box("ring"), box("tip")];
  const element = box("scatter", chart, ring, tip);
  ring.hidden = tip.hidden = true;
  watchWidth(element, async (width) => {
    const size = Math.min(width - PADDING.left - PADDING.right, Math.max(420, innerHeight - 350));
    const scale = makeScale(pairs, size, metric.quantity);
    const points = makePoints(pairs, scale.place);
    await drawChart(chart, specify(pairs, scale, points, size));
    chart.role = "img";
    chart.ariaLabel = `Scatter plot with the ticks ${scale.ticks.map(({ text }) => text).join("; ")}`;

    /** @param {MouseEvent} event */
    function pointAt({ offsetX, offsetY }) {
      const [x, y] = [offsetX - PADDING.left, size - (offsetY - PADDING.top)];
      let [nearest, least] = [/** @type {Point | null} */ (null), REACH ** 2];
      for (const point of points) {
        const distance = (point.x - x) ** 2 + (point.y - y) ** 2;
        if (distance <= least) [nearest, least] = [point, distance];
      }
      return nearest;
    }
    chart.onpointerleave = () => (ring.hidden = tip.hidden = true);
    chart.onpointermove = (event) => {
      const point = pointAt(event);
      ring.hidden = tip.hidden = !point;
      chart.style.cursor = point && addressOf(point.pair) ? "pointer" : "";
      if (!point) return;
      const more =
        point.count > 1 && `and ${counted(point.count - 1, "more query", "more queries")} here`;
      fill(tip, ...describe(point.pair), more && make("small", {}, more));
      const left =
        (chart.firstElementChild?.getBoundingClientRect().left ?? 0) -
        element.getBoundingClientRect().left;
      const [x, y] = [left + PADDING.left + point.x, PADDING.top + size - point.y];
      ring.style.translate = `${x}px ${y}px`;
      tip.style.translate = `${Math.max(0, Math.min(x + 14, width - tip.offsetWidth))}px ${y + 16}px`;
    };
    chart.onclick = (event) => {
      const point = pointAt(event);
      location.hash = (point && addressOf(point.pair)) ?? location.hash;
    };
  });
  return element;
}
