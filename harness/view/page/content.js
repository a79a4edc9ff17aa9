// What view/content.h offers, with its types.
import { isAvailable, isReport, load } from "page/packet.js";
import { pick, state } from "page/state.js";

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {string} title
 * @property {string} [quantity]
 * @property {"lower" | "higher" | "neither"} [better]
 * @property {boolean} [ofQuery]
 * @property {boolean} [isCount]
 *
 * @typedef {object} Source A results file, or several that were joined.
 * @property {string[]} paths
 * @property {string[]} labels
 * @property {number[]} colours places in the palette, by algorithm
 * @property {string[]} problems without the folder that they share
 * @property {Metric[]} metrics
 * @property {Record<string, Record<string, true>>} keys with some of their values
 *
 * @typedef {{key: string, namesRow: boolean, values: (string | number | null)[]}} Column
 * @typedef {{part: string, html: string, columns: Column[]}} Table
 * @typedef {{tables: (Table & {count: number, places: number[][]})[]}} Failures
 *
 * @typedef {object} Summary
 * @property {Table[]} tables
 * @property {Record<string, number>} verdicts
 * @property {string | null} baseline
 * @property {string[] | null} algorithms unless it is of all
 * @property {number[][]} [replays] that a report holds: problem, query and algorithm
 *
 * @typedef {object} Queries
 * @property {Int32Array} places for each: its problem, index, group, and two of identity
 * @property {Float64Array[]} values by algorithm
 * @property {Uint8Array[]} kinds by algorithm: places in kindNames
 * @property {string[]} kindNames
 * @property {string[][]} groups the conditions of each
 * @property {number} oneIn
 *
 * @typedef {object} Ground
 * @property {number} width
 * @property {number} height
 * @property {number[]} start
 * @property {number[]} goal
 * @property {boolean} anyAngle
 * @property {Float32Array} costs by cell; 0 blocks
 * @property {Float32Array} fromStart by cell, or empty
 * @property {Float32Array} toGoal
 * @property {Float32Array | Float64Array} best x and y of each point
 * @property {string[]} notes
 *
 * @typedef {object} Replay
 * @property {string} outcome
 * @property {boolean} isFinding
 * @property {string | null} reason
 * @property {number | null} expanded
 * @property {number | null} cost
 * @property {number | null} optimum
 * @property {number[] | null} faultAt
 * @property {boolean} fromGoal
 * @property {Float64Array} path
 * @property {Float64Array} curve
 * @property {Uint32Array} events eight times the cell, plus a gb_event_type
 * @property {Float32Array} g by event
 * @property {Float32Array} h
 * @property {string[]} notes
 *
 * @typedef {object} Journey
 * @property {Float32Array} prior the costs of the agent's first map
 * @property {Float64Array} edits a cell and its new cost, for each
 * @property {BigInt64Array} plans the moves and the edits before each
 * @property {Int32Array} walk
 * @property {Int32Array} firstPlan
 */

/** @type {Source[]} */
export const sources = [];

export async function loadSources() {
  sources.push(...(await load("sources")).sources);
  for (const source of sources) {
    let folder = source.problems[0]?.match(/^[^, ]*\//)?.[0] ?? "";
    while (!source.problems.every((name) => name.startsWith(folder))) {
      folder = folder.replace(/[^/]*\/$/, "");
    }
    source.problems = source.problems.map((name) => name.slice(folder.length));
  }
}

/** The one that the summary shows. Of two runs, that is at first the newer. */
export function currentSource() {
  const chosen = Number(state().get("source") ?? NaN);
  return chosen in sources ? chosen : sources.length - 1;
}

/** @param {Source} source */
export const sourceName = (source) => source.paths.join(" + ");

/** The state's keys that are flags of `gridbench table`. A report was shaped when it was made. */
export const tableFlags = () =>
  isReport
    ? {}
    : pick("by", "where", "algorithm", "columns", "baseline", "statistic", "average", "intervals");

/** @returns {Promise<Summary>} */
export const loadSummary = () => load("summary", { source: currentSource(), ...tableFlags() });

/** @returns {Promise<Failures>} */
export const loadFailures = () => load("failures", { source: currentSource() });

/**
 * @param {number} source
 * @param {string} metric
 * @param {string[]} algorithm
 * @returns {Promise<Queries>}
 */
export const loadQueries = (source, metric, algorithm) =>
  load("queries", {
    source,
    metric,
    ...(isReport ? {} : { algorithm, ...pick("by", "where", "baseline") }),
  });

export function queryMetrics() {
  const source = currentSource();
  return sources[source].metrics.filter(
    (metric) => metric.ofQuery && isAvailable("queries", { source, metric: metric.name }),
  );
}

/** @param {Metric[]} metrics */
export const chosenMetric = (metrics) =>
  metrics.find((metric) => metric.name === state().get("metric")) ??
  metrics.find((metric) => metric.name === "expanded") ??
  metrics[0];
