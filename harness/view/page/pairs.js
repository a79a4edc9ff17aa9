// Each query's values for two series.

/** @typedef {import("page/content.js").Queries} Queries */
/** @typedef {{series: import("page/series.js").Series, queries: Queries}} Side */

const STRIDE = 5;

/**
 * @param {Int32Array} places
 * @param {number} row
 */
const identity = (places, row) =>
  places[STRIDE * row + 4] * 2 ** 32 + (places[STRIDE * row + 3] >>> 0);

/** One series' answers, in the order of the pairs. */
class Answers {
  /**
   * @param {Side} side
   * @param {number[]} rows
   */
  constructor({ series, queries }, rows) {
    const [values, kinds] = [queries.values[series.algorithm], queries.kinds[series.algorithm]];
    this.series = series;
    this.queries = queries;
    this.rows = rows;
    this.values = new Float64Array(rows.length).map((_, pair) => values[rows[pair]]);
    this.kinds = new Uint8Array(rows.length).map((_, pair) => kinds[rows[pair]]);
    this.firstFault = queries.kindNames.indexOf("crashed");
  }

  /** @param {number} pair */
  isWrong(pair) {
    return this.kinds[pair] >= this.firstFault;
  }

  /** @param {number} pair */
  outcome(pair) {
    return this.queries.kindNames[this.kinds[pair]];
  }

  /** @param {number} pair */
  place(pair) {
    const at = STRIDE * this.rows[pair];
    const [problem, query] = this.queries.places.subarray(at, at + 2);
    return { series: this.series, problem, query };
  }
}

/** @typedef {{x: Answers, y: Answers, count: number, unmatched: number}} Pairs */

/**
 * Queries of two sources are paired by their map, rules and ends, as `compare` pairs them.
 * @param {Side} x
 * @param {Side} y
 * @param {string[]} group conditions that the queries' group must meet
 * @returns {Pairs}
 */
export function pairUp(x, y, group) {
  const { places, groups } = y.queries;
  const isWanted = groups.map((conditions) =>
    conditions.every((own) => {
      const key = own.slice(0, own.indexOf("=") + 1);
      return group.every((wanted) => wanted === own || !wanted.startsWith(key));
    }),
  );
  /** @type {Map<number, number> | null} */
  const partners = x.series.source === y.series.source ? null : new Map();
  for (let row = 0; partners && row < x.queries.places.length / STRIDE; row++) {
    partners.set(identity(x.queries.places, row), row);
  }
  const [xRows, yRows] = /** @type {number[][]} */ ([[], []]);
  let unmatched = 0;
  for (let row = 0; row < places.length / STRIDE; row++) {
    if (!isWanted[places[STRIDE * row + 2]]) continue;
    const isInStep = !partners || identity(x.queries.places, row) === identity(places, row);
    const partner = isInStep ? row : partners.get(identity(places, row));
    if (partner === undefined) {
      unmatched++;
    } else {
      xRows.push(partner);
      yRows.push(row);
    }
  }
  return { x: new Answers(x, xRows), y: new Answers(y, yRows), count: yRows.length, unmatched };
}

/**
 * The pairs with the highest scores, from the highest. NaN leaves one out.
 * @param {number} count
 * @param {number} most
 * @param {(pair: number) => number} score
 * @param {(a: number, b: number) => number} breakTie positive if `a` goes first
 */
export function highest(count, most, score, breakTie) {
  /** @type {{pair: number, value: number}[]} */
  const kept = [];
  for (let pair = 0; pair < count; pair++) {
    const value = score(pair);
    let place = kept.length;
    while (place > 0 && (value - kept[place - 1].value || breakTie(pair, kept[place - 1].pair)) > 0)
      place--;
    if (place < most && !Number.isNaN(value)) {
      kept.splice(place, 0, { pair, value });
      kept.length = Math.min(kept.length, most);
    }
  }
  return kept.map(({ pair }) => pair);
}
