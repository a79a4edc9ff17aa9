// A table as the program rendered it, with sorting, colours and links added.
import { card, make, swatch, watchWidth } from "page/dom.js";
import { colourOf } from "page/series.js";
import { address, state } from "page/state.js";

/** @typedef {import("page/content.js").Table} Table */
/** @typedef {{table: Table, element: HTMLElement, rows: HTMLTableRowElement[], headings: HTMLTableCellElement[]}} Shown */

const FOLDING_WIDTH = 700;

/**
 * @param {Table} table
 * @returns {Shown}
 */
export function showTable(table) {
  const element = card();
  element.classList.add(table.part);
  element.innerHTML = table.html; // The program has escaped it.
  const [head, ...bodies] = element.querySelectorAll("thead, tbody");
  const rows = bodies.flatMap((body) => [...body.querySelectorAll("tr")]);
  const headings = [...(head.lastElementChild?.querySelectorAll("th") ?? [])];
  return { table, element, rows, headings };
}

/**
 * The label in a row, without the mark that may follow it.
 * @param {Table} table
 * @param {number} row
 * @param {string[]} labels
 */
function labelOf(table, row, labels) {
  const text = table.columns.find((column) => column.key === "algorithm")?.values[row];
  const unmarked = String(text).replace(/ \S$/u, "");
  return labels.find((label) => label === text) ?? labels.find((label) => label === unmarked);
}

/**
 * @param {Shown} shown
 * @param {string[]} labels
 * @param {(row: number, label: string) => string | null} addressOf
 */
export function linkRows({ table, rows }, labels, addressOf) {
  const place = table.columns.findIndex((column) => column.key === "algorithm");
  rows.forEach((row, index) => {
    const label = labelOf(table, index, labels);
    if (label === undefined) return;
    const cell = row.cells[place];
    const href = addressOf(index, label);
    const name = href
      ? make("a", { href }, ...cell.childNodes)
      : make("span", {}, ...cell.childNodes);
    cell.append(swatch(colourOf(label)), name);
    cell.classList.add("name");
    row.style.setProperty("--colour", colourOf(label));
  });
}

// A row with a link is one as a whole, unless its text is being selected.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && !target.closest("a") && getSelection()?.isCollapsed) {
    target.closest("tbody tr")?.querySelector("a")?.click();
  }
});

/**
 * As `table --sort`: within each section; numbers, then text, then empty cells.
 * @param {Shown} shown
 */
export function makeSortable({ table, rows, headings }) {
  const sort = state().get("sort");
  table.columns.forEach(({ key, values }, place) => {
    const sign = sort === key ? 1 : sort === `-${key}` ? -1 : 0;
    const href = address({ sort: [key, `-${key}`, null][(sign + 3) % 3] });
    const heading = headings[place];
    heading.append(make("a", { id: `sort ${table.part} ${key}`, href }, ...heading.childNodes));
    if (sign === 0) return;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const keys = values.map(sortKey);
    const order = rows.map((_, row) => row);
    order.sort((first, second) => {
      const [[kindA, a], [kindB, b]] = [keys[first], keys[second]];
      return kindA - kindB || sign * (Number(a > b) - Number(a < b));
    });
    for (const row of order) rows[row].parentElement?.append(rows[row]);
  });
}

/**
 * @param {string | number | null} value
 * @returns {[kind: number, key: string | number]}
 */
function sortKey(value) {
  if (typeof value !== "string") return value === null ? [2, 0] : [0, value];
  return [1, value.replace(/\d+/g, (digits) => digits.padStart(20, "0"))];
}

/**
 * @param {Element} table
 * @param {(place: number) => boolean} isHidden
 */
function hideColumns(table, isHidden) {
  for (const row of table.querySelectorAll("tr")) {
    let place = 0;
    for (const cell of row.cells) {
      const span = Number((cell.dataset.span ??= String(cell.colSpan)));
      const left = Array.from({ length: span }, () => place++).filter((each) => !isHidden(each));
      Object.assign(cell, { colSpan: left.length, hidden: left.length === 0 });
    }
  }
}

/**
 * Hides some columns, and folds those that do not fit into further blocks, each of which names its
 * rows again. On a phone, where there would be too many blocks, the table scrolls.
 * @param {Shown} shown
 * @param {string[]} hidden
 */
export function fitColumns({ table: { columns }, element, headings }, hidden) {
  const whole = /** @type {HTMLTableElement} */ (element.querySelector("table"));
  const frame = /** @type {HTMLElement} */ (whole.parentElement);
  const isHidden = (/** @type {number} */ place) => hidden.includes(columns[place].key);
  hideColumns(whole, isHidden);
  watchWidth(frame, (width) => {
    frame.replaceChildren(whole);
    hideColumns(whole, isHidden);
    if (width < FOLDING_WIDTH || whole.offsetWidth <= width) return;
    const widths = headings.map((heading) => heading.getBoundingClientRect().width);
    const names = widths.reduce((sum, own, place) => sum + (columns[place].namesRow ? own : 0), 0);
    let [block, used] = [0, names];
    const blocks = widths.map((own, place) => {
      if (columns[place].namesRow) return -1;
      if (used + own > width && used > names) [block, used] = [block + 1, names];
      used += own;
      return block;
    });
    for (let each = block; each >= 0; each--) {
      const part = each === 0 ? whole : /** @type {Element} */ (whole.cloneNode(true));
      hideColumns(
        part,
        (place) => isHidden(place) || (blocks[place] >= 0 && blocks[place] !== each),
      );
      if (each === 0) return;
      for (const row of part.querySelectorAll("tbody tr")) {
        const cells = [...row.children].filter((_, place) => blocks[place] === each);
        if (cells.every((cell) => cell.textContent === "")) row.remove();
      }
      whole.after(part);
    }
  });
}

/**
 * Draws a bar beside each figure of a column.
 * @param {Shown} shown
 * @param {number} place
 */
export function addBars({ table, rows }, place) {
  const values = table.columns[place].values.map((value) => Math.max(0, Number(value) || 0));
  const most = values.reduce((a, b) => Math.max(a, b), 0);
  rows.forEach((row, index) => {
    if (table.columns[place].values[index] === null) return;
    row.cells[place].classList.add("bar");
    row.cells[place].style.setProperty("--share", String(most && values[index] / most));
  });
}
