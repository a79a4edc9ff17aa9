// The second level: one algorithm against another, query by query.
import {
  chosenMetric,
  currentSource,
  loadQueries,
  loadSummary,
  queryMetrics,
  sources,
} from "page/content.js";
import { menu, metricChoices } from "page/controls.js";
import { box, card, make, note, notice, swatch } from "page/dom.js";
import { counted, formatted, rounded } from "page/format.js";
import { isReport } from "page/packet.js";
import { highest, pairUp } from "page/pairs.js";
import { replayAddress } from "page/replay.js";
import { scatterPlot } from "page/scatter.js";
import { allSeries, colourOf, findSeries, rivalOf } from "page/series.js";
import { chips } from "page/shaping.js";
import { go, state } from "page/state.js";

/** @typedef {import("page/pairs.js").Pairs} Pairs */
/** @typedef {import("page/content.js").Metric} Metric */

const LISTED = 10;

/** @type {(side: Pairs["x"], pair: number, metric: Metric) => string} */
function answerText(side, pair, metric) {
  const value = side.values[pair];
  if (Number.isFinite(value) && !side.isWrong(pair)) return formatted(value, metric.quantity);
  return side.outcome(pair) === "solved" ? "not measured" : side.outcome(pair);
}

/** @type {(pairs: Pairs, pair: number) => string} */
function queryName({ y }, pair) {
  const { series, problem, query } = y.place(pair);
  return `${sources[series.source].problems[problem]}, query ${query}`;
}

/** @type {(pairs: Pairs, pair: number) => string | null} */
const addressOf = ({ x, y }, pair) => replayAddress([x.place(pair), y.place(pair)]);

/** @type {(title: string, pairs: Pairs, listed: number[], metric: Metric) => HTMLElement} */
function queryList(title, pairs, listed, metric) {
  const { x, y } = pairs;
  const number = { className: "number" };
  const rows = listed.map((pair) => {
    const href = addressOf(pairs, pair);
    const name = href ? make("a", { href }, queryName(pairs, pair)) : queryName(pairs, pair);
    const ratio = y.values[pair] / x.values[pair];
    const hasRatio = Number.isFinite(ratio) && !x.isWrong(pair) && !y.isWrong(pair);
    return make(
      "tr",
      {},
      make("td", { className: "query" }, name),
      ...[x, y].map((side) => make("td", number, answerText(side, pair, metric))),
      make("td", number, hasRatio && `${rounded(ratio)}x`),
    );
  });
  const names = [x, y].map(({ series }) =>
    make("th", number, swatch(colourOf(series.label)), series.name),
  );
  const head = make("tr", {}, make("th", {}, "Query"), ...names, make("th", number, "Ratio"));
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows));
  return card(make("h2", {}, title), box("table", table));
}

/** @type {(pairs: Pairs, metric: Metric) => HTMLElement} */
function worstList(pairs, metric) {
  const { x, y, count } = pairs;
  /** @param {number} pair */
  function badness(pair) {
    const [own, other] = [y.values[pair], x.values[pair]];
    if (x.isWrong(pair) || y.isWrong(pair) || Number.isNaN(other)) return NaN;
    if (Number.isNaN(own)) return ["solved", "not run"].includes(y.outcome(pair)) ? NaN : Infinity;
    if (metric.better === "neither") return own - other;
    return own === other ? 1 : metric.better === "lower" ? own / other : other / own;
  }
  // The order is that of `table --worst`. Equal values, as of a series against itself, go by size.
  const gap = (/** @type {number} */ pair) => Math.abs(y.values[pair] - x.values[pair]);
  const worst = highest(
    count,
    LISTED,
    badness,
    (a, b) => gap(a) - gap(b) || y.values[a] - y.values[b],
  );
  const list = queryList(`Worst queries of ${y.series.name}`, pairs, worst, metric);
  list.id = "worst";
  if (worst.length === 0) list.lastChild?.replaceWith(note("No query has this metric for both."));
  return list;
}

/** @type {(pairs: Pairs, metric: Metric) => HTMLElement} */
function wrongList(pairs, metric) {
  const wrong = [];
  for (let pair = 0; pair < pairs.count; pair++) {
    if (pairs.x.isWrong(pair) || pairs.y.isWrong(pair)) wrong.push(pair);
  }
  const title = "Crashes and wrong answers";
  const list =
    wrong.length > 0
      ? queryList(title, pairs, wrong.slice(0, LISTED), metric)
      : card(make("h2", {}, title), note("There are none among these queries."));
  list.id = "wrong";
  if (wrong.length > LISTED) list.append(note(`The first ${LISTED} of ${rounded(wrong.length)}.`));
  return list;
}

/** @type {(pairs: Pairs, metric: Metric) => HTMLElement} */
function plotCard(pairs, metric) {
  const { x, y, count, unmatched } = pairs;
  /** @param {number} pair */
  const describe = (pair) => [
    make("strong", {}, queryName(pairs, pair)),
    ...[x, y].map((side) =>
      box(
        "",
        swatch(colourOf(side.series.label)),
        `${side.series.name}: ${answerText(side, pair, metric)}`,
      ),
    ),
  ];
  const { oneIn } = y.queries;
  return card(
    make("h2", {}, `${metric.title} in ${counted(count, "query", "queries")}`),
    scatterPlot(pairs, metric, describe, (pair) => addressOf(pairs, pair)),
    note(
      `Above the dashed line, ${y.series.name} has the higher value. ` +
        (isReport ? "'gridbench view' replays any point." : "Click a point to replay it."),
    ),
    unmatched > 0 &&
      notice(`left out, since only one file has them: ${counted(unmatched, "query", "queries")}`),
    oneIn > 1 &&
      notice(`this report holds about one query in ${oneIn}, and all with a wrong answer`),
  );
}

export async function queriesLevel() {
  const held = isReport
    ? await loadSummary()
    : { baseline: state().get("baseline"), algorithms: null };
  const among = allSeries().filter(({ label }) => held.algorithms?.includes(label) ?? true);
  const own = among.filter(({ source }) => source === currentSource());
  const y = findSeries(state().get("y")) ?? own[sources.length > 1 ? 0 : 1] ?? own[0];
  const x = findSeries(state().get("x")) ?? rivalOf(y, among, held.baseline);
  const metric = chosenMetric(queryMetrics());
  const [xSide, ySide] = await Promise.all(
    [x, y].map(async (series) => {
      const labels = [x, y]
        .filter(({ source }) => source === series.source)
        .map(({ label }) => label);
      return { series, queries: await loadQueries(series.source, metric.name, labels) };
    }),
  );
  const pairs = pairUp(xSide, ySide, state().getAll("group"));
  const choices = among.map(({ id, name }) => ({ value: id, text: name }));
  const controls = box(
    "controls",
    menu("Metric", metricChoices(queryMetrics()), metric.name, (name) => go({ metric: name })),
    menu("Algorithm", choices, y.id, (id) => go({ y: id })),
    menu("Against", choices, x.id, (id) => go({ x: id, y: y.id })),
    make("button", { id: "swap", onclick: () => go({ x: y.id, y: x.id }) }, "Swap"),
    ...chips("where"),
    ...chips("group"),
  );
  if (pairs.count === 0) return [controls, notice("these two have no query in common here")];
  const lists = box("lists", worstList(pairs, metric), wrongList(pairs, metric));
  return [controls, box("beside", plotCard(pairs, metric), lists)];
}
