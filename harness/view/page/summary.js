// The first level: the tables of `gridbench table`, with verdicts and failures.
import { chosenMetric, currentSource, loadFailures, loadSummary, sources } from "page/content.js";
import { copyButtons } from "page/copy.js";
import { box, card, make, notice, swatch } from "page/dom.js";
import { counted } from "page/format.js";
import { isReport } from "page/packet.js";
import { replayAddress } from "page/replay.js";
import { allSeries, colourOf, rivalOf } from "page/series.js";
import { columnName, shapingControls } from "page/shaping.js";
import { address, state } from "page/state.js";
import { addBars, fitColumns, linkRows, makeSortable, showTable } from "page/table.js";

/** @typedef {import("page/table.js").Shown} Shown */

const FIGURES = ["summary", "journeys", "smoothing"];

/** @param {Shown} shown */
function addFigureTools(shown) {
  const { columns } = shown.table;
  const source = currentSource();
  const keys = columns.filter(({ key, namesRow }) => namesRow && key !== "algorithm");
  linkRows(shown, sources[source].labels, (row, label) => {
    const group = keys.map(({ key, values }) => `${key}=${values[row] ?? ""}`);
    return address({ level: "queries", y: `${source}:${label}`, x: null, group });
  });
  makeSortable(shown);
  const { name } = chosenMetric(sources[source].metrics);
  const place = columns.findIndex((column) => columnName(column) === name);
  if (place >= 0) addBars(shown, place);
  fitColumns(shown, shown.table.part === "summary" ? state().getAll("hide") : []);
  if (!isReport) shown.element.append(copyButtons(shown.table));
}

/**
 * @param {number[]} place a problem, a query and an algorithm
 * @param {string | null} baseline
 */
function addressOfPlace([problem, query, algorithm], baseline) {
  const source = currentSource();
  const own = allSeries().filter((series) => series.source === source);
  const shown = [rivalOf(own[algorithm], own, baseline), own[algorithm]];
  return replayAddress(shown.map((each) => ({ series: each, problem, query })));
}

/**
 * @param {string} kind
 * @param {string} text
 * @param {Element} [target]
 */
const badge = (kind, text, target) =>
  make(
    "button",
    { className: `badge ${kind}`, disabled: !target, onclick: () => target?.scrollIntoView() },
    text,
  );

/**
 * @param {import("page/content.js").Summary} summary
 * @param {import("page/content.js").Failures} failures
 * @param {Shown[]} shown
 */
function badges({ verdicts }, { tables: [findings, limits] }, shown) {
  const element = (/** @type {string} */ part) =>
    shown.find(({ table }) => table.part === part)?.element;
  const claims = element("claims") ?? element("published");
  const [one, many] = element("published")
    ? ["claim or figure", "claims or figures"]
    : ["claim", "claims"];
  /** @type {(kind: string, does: string, doMany: string) => import("page/dom.js").Child} */
  const verdict = (kind, does, doMany) =>
    verdicts[kind] > 0 &&
    badge(kind, counted(verdicts[kind], `${one} ${does}`, `${many} ${doMany}`), claims);
  const wrong = counted(findings.count, "crash or wrong answer", "crashes or wrong answers");
  return box(
    "badges",
    findings.count > 0
      ? badge("fails", wrong, element("failures"))
      : badge("holds", "No crash or wrong answer"),
    limits.count > 0 &&
      badge("undecided", `${counted(limits.count, "answer")} met a limit`, element("limits")),
    verdict("holds", "holds", "hold"),
    verdict("fails", "fails", "fail"),
    verdict("undecided", "is undecided", "are undecided"),
  );
}

/** @param {import("page/content.js").Summary} summary */
function heldReplays({ replays = [], baseline }) {
  const { labels, problems } = sources[currentSource()];
  const links = replays.map((place) => {
    const [problem, query, algorithm] = place;
    const href = addressOfPlace(place, baseline) ?? "";
    const text = `${labels[algorithm]} on query ${query} of ${problems[problem]}`;
    return make("li", {}, swatch(colourOf(labels[algorithm])), make("a", { href }, text));
  });
  return (
    links.length > 0 &&
    card(make("h2", {}, "Replays of the worst queries"), make("ul", {}, ...links))
  );
}

export async function summaryLevel() {
  const [failures, summary] = await Promise.all([
    loadFailures(),
    loadSummary().catch((/** @type {Error} */ error) => error),
  ]);
  if (summary instanceof Error) {
    const reset = make("a", { href: "#" }, "Start again");
    return [shapingControls(), notice(summary.message), make("p", {}, reset)];
  }
  const tables = summary.tables.map(showTable);
  const controls = shapingControls(tables[0]);
  tables.filter(({ table }) => FIGURES.includes(table.part)).forEach(addFigureTools);
  for (const shown of tables.filter(({ table }) => table.part === "claims")) {
    for (const { cells } of shown.rows) {
      const verdict = cells[0].textContent ?? "";
      cells[0].replaceChildren(make("span", { className: `badge ${verdict}` }, verdict));
    }
  }
  for (const table of failures.tables.filter(({ count }) => count > 0)) {
    const shown = showTable(table);
    linkRows(shown, sources[currentSource()].labels, (row) =>
      addressOfPlace(table.places[row], summary.baseline),
    );
    tables.splice(table.part === "failures" ? 1 : tables.length, 0, shown);
  }
  const [first, ...rest] = tables.map(({ element }) => element);
  return [badges(summary, failures, tables), controls, first, heldReplays(summary), ...rest];
}
