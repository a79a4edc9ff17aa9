// The controls that shape the summary. Each is a flag of `gridbench table`.
import { chosenMetric, currentSource, sourceName, sources } from "page/content.js";
import { checklist, field, menu, metricChoices, plainChoices, toggle } from "page/controls.js";
import { box, make } from "page/dom.js";
import { isReport } from "page/packet.js";
import { colourOf } from "page/series.js";
import { address, go, state } from "page/state.js";

/** @typedef {import("page/content.js").Column} Column */

/**
 * A heading's key ends with the table's statistic, which --columns does not need.
 * @param {Column} column
 */
export function columnName({ key }) {
  const ending = `_${state().get("statistic")}`;
  return key.endsWith(ending) ? key.slice(0, -ending.length) : key;
}

/** @param {string} name */
const isRatio = (name) => /_ratio$|^speedup$/.test(name);

/** @param {string[]} columns */
function metricMenu(columns) {
  const metrics = sources[currentSource()].metrics.filter((metric) => metric.ofQuery);
  return menu("Metric", metricChoices(metrics), chosenMetric(metrics).name, (metric) => {
    const added = state().has("baseline") ? [metric, `${metric}_ratio`] : [metric];
    go(columns.includes(metric) ? { metric } : { metric, columns: [...columns, ...added] });
  });
}

/** @param {string[]} labels */
function baselineMenu(labels) {
  const choices = [{ value: "", text: "none" }, ...plainChoices(labels)];
  return menu("Baseline", choices, state().get("baseline"), (baseline) => {
    const columns = state().getAll("columns");
    const plain = columns.filter((name) => !isRatio(name));
    const ratio = `${chosenMetric(sources[currentSource()].metrics).name}_ratio`;
    const withRatio =
      plain.length > 0 && plain.length === columns.length ? [...plain, ratio] : columns;
    go({ baseline, columns: baseline ? withRatio : plain });
  });
}

/** @param {string[]} columns */
function columnList(columns) {
  const choices = sources[currentSource()].metrics.flatMap(({ name, title, isCount }) => [
    { value: name, text: title },
    ...(state().has("baseline") && !isCount
      ? [{ value: `${name}_ratio`, text: `${title} ratio` }]
      : []),
  ]);
  return checklist("Columns", choices, columns, (chosen) => go({ columns: chosen }));
}

function filterField() {
  const { keys } = sources[currentSource()];
  const known = Object.entries(keys).flatMap(([key, values]) =>
    Object.keys(values).map((value) => make("option", { value: `${key}=${value}` })),
  );
  const input = make("input", { id: "Filter", placeholder: "bucket=10..20", autocomplete: "off" });
  input.setAttribute("list", "conditions");
  input.onchange = () => input.value && go({ where: [...state().getAll("where"), input.value] });
  const whole = field("Filter", input);
  whole.append(make("datalist", { id: "conditions" }, ...known));
  return whole;
}

/**
 * Each of a key's values, with a way to remove it.
 * @param {string} key
 */
export function chips(key) {
  const values = state().getAll(key);
  return values.map((value) => {
    const href = address({ [key]: values.filter((other) => other !== value) });
    return make("a", { className: "chip", href, title: "Remove this filter" }, value);
  });
}

/** @param {Column[]} figures the summary's columns, without those that name its rows */
function flagControls(figures) {
  const { labels, keys } = sources[currentSource()];
  const named = state().getAll("columns");
  const columns = named.length > 0 ? named : figures.map(columnName);
  const shown = state().has("algorithm") ? state().getAll("algorithm") : labels;
  const groups = [
    { value: "", text: "default" },
    ...plainChoices(["none", ...Object.keys(keys), "bucket:10"]),
  ];
  const statistics = plainChoices(["mean", "median", "geomean", "p95", "min", "max", "sum"]);
  const algorithms = labels.map((value) => ({ value, text: value, colour: colourOf(value) }));
  return [
    metricMenu(columns),
    baselineMenu(labels),
    menu("Statistic", statistics, state().get("statistic"), (statistic) => go({ statistic })),
    menu("Group by", groups, state().get("by"), (by) => go({ by, group: null })),
    checklist("Algorithms", algorithms, shown, (chosen) =>
      go({ algorithm: chosen.length < labels.length ? chosen : null }),
    ),
    columnList(columns),
    filterField(),
    toggle("All intervals", state().has("intervals"), (on) => go({ intervals: on ? 1 : null })),
    ...chips("where"),
  ];
}

/** @param {import("page/table.js").Shown} shown */
function hidingList({ table, headings }) {
  const all = table.columns.flatMap(({ key, namesRow }, place) =>
    namesRow ? [] : { value: key, text: headings[place].textContent ?? key },
  );
  const choices = [...new Map(all.map((choice) => [choice.value, choice])).values()];
  const keys = choices.map(({ value }) => value);
  const without = (/** @type {string[]} */ some) => keys.filter((key) => !some.includes(key));
  return checklist("Columns", choices, without(state().getAll("hide")), (chosen) =>
    go({ hide: without(chosen) }),
  );
}

/** @param {import("page/table.js").Shown} [main] the summary's table, unless it was refused */
export function shapingControls(main) {
  const files = sources.map((source, place) => ({
    value: String(place),
    text: sourceName(source),
  }));
  const figures = main?.table.columns.filter((column) => !column.namesRow) ?? [];
  return box(
    "controls",
    files.length > 1 && menu("File", files, String(currentSource()), (source) => go({ source })),
    ...(isReport ? [main && hidingList(main)] : flagControls(figures)),
  );
}
