// The table as text, for a paper, a pull request or a shell.
import { currentSource, sources, tableFlags } from "page/content.js";
import { box, fill, make, notice, note, waiting } from "page/dom.js";
import { load } from "page/packet.js";
import { state } from "page/state.js";

/** @param {string} word */
const quoted = (word) =>
  /^[\w.,:=/+@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @param {import("page/content.js").Table} table */
function flagsOf({ part, columns }) {
  const sort = state().getAll("sort");
  const isSorted = columns.some(({ key }) => sort.includes(key) || sort.includes(`-${key}`));
  return { ...tableFlags(), sort: isSorted ? sort : [], show: [part] };
}

/** @param {Record<string, string[]>} flags */
function command(flags) {
  const paths = sources[currentSource()].paths.map((path) => path.replace(/^-/, "./-"));
  const words = Object.entries(flags).flatMap(([flag, values]) => {
    if (flag === "intervals") return values.map(() => "--intervals");
    const listed = flag === "columns" && values.length > 0 ? [values.join(",")] : values;
    return listed.map((value) => `--${flag} ${quoted(value)}`);
  });
  return ["gridbench table", ...paths.map(quoted), ...words].join(" ");
}

/** @param {import("page/content.js").Table} table */
export function copyButtons(table) {
  const shown = box("copied");
  /** @param {string} name */
  async function copy(name) {
    fill(shown, waiting("Making the table"));
    try {
      const asked = { source: currentSource(), ...flagsOf(table), format: name.toLowerCase() };
      const text =
        name === "Command" ? command(flagsOf(table)) : (await load("summary", asked)).text;
      const status = note("");
      fill(shown, make("pre", {}, text), status);
      status.textContent = await navigator.clipboard.writeText(text).then(
        () => "Copied to the clipboard.",
        () => "The browser keeps its clipboard closed, so select the text to copy it.",
      );
    } catch (error) {
      fill(shown, notice(/** @type {Error} */ (error).message));
    }
  }
  const buttons = ["LaTeX", "Markdown", "CSV", "Command"].map((name) =>
    make("button", { onclick: () => copy(name) }, name),
  );
  return box("copy", box("buttons", make("span", {}, "Copy as"), ...buttons), shown);
}
