// Shows the level that the address names, whenever the address changes.
import { darkTheme } from "page/colours.js";
import { loadSources } from "page/content.js";
import { fill, make, notice, waiting } from "page/dom.js";
import { replaceRequests } from "page/packet.js";
import { queriesLevel } from "page/queries.js";
import { replayLevel } from "page/replay.js";
import { address, state } from "page/state.js";
import { summaryLevel } from "page/summary.js";

const LEVELS = [
  { name: "summary", title: "Summary", show: summaryLevel, work: "Summing up the rows" },
  { name: "queries", title: "Queries", show: queriesLevel, work: "Reading the queries" },
  { name: "replay", title: "Replay", show: replayLevel, work: "Loading the map" },
];

const main = /** @type {HTMLElement} */ (document.getElementById("level"));
const navigation = /** @type {HTMLElement} */ (document.getElementById("levels"));
let current = new AbortController();

/** @param {Error} error */
const failure = (error) => [notice(error.message)];

async function show() {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  const level = LEVELS.find(({ name }) => name === state().get("level")) ?? LEVELS[0];
  const links = LEVELS.map((each) => {
    const link = make("a", { ariaCurrent: each === level ? "page" : null }, each.title);
    if (each.name !== "replay" || state().has("panel")) {
      link.href = "#";
      link.onclick = () => void (link.href = address({ level: each.name }));
    }
    return link;
  });
  fill(navigation, ...links);
  if (document.body.dataset.level !== level.name) {
    document.body.dataset.level = level.name;
    fill(main);
    scrollTo(0, 0);
  }
  main.ariaBusy = "true";
  main.append(waiting(level.work));
  const content = await replaceRequests(() => level.show(signal)).catch(failure);
  if (signal.aborted) return;
  const focused = document.activeElement?.id ?? "";
  const scrolled = main.querySelector(".checklist[open] .popup")?.scrollTop ?? 0;
  fill(main, ...content);
  document.getElementById(focused)?.focus({ preventScroll: true });
  main.querySelector(".checklist[open] .popup")?.scrollTo(0, scrolled);
  main.ariaBusy = "false";
}

try {
  await loadSources();
  addEventListener("hashchange", show);
  darkTheme.addEventListener("change", show);
  await show();
} catch (error) {
  fill(main, ...failure(/** @type {Error} */ (error)));
}
