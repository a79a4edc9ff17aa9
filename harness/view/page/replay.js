// The third level: one query, with its searches side by side.
import { sources } from "page/content.js";
import { checklist, toggle } from "page/controls.js";
import { box, card, fill, make, note, notice, sentence, swatch, waiting } from "page/dom.js";
import { rounded } from "page/format.js";
import { JourneyFilm } from "page/journey.js";
import { legend } from "page/legend.js";
import { Camera, costRange, groundPainter } from "page/map.js";
import { isAvailable, isReport, load } from "page/packet.js";
import { Panel } from "page/panel.js";
import { Player } from "page/player.js";
import { SearchFilm } from "page/search.js";
import { allSeries, colourOf } from "page/series.js";
import { address, go, pick, remember, state } from "page/state.js";

/** @typedef {import("page/content.js").Ground} Ground */
/** @typedef {import("page/content.js").Replay} Replay */
/** @typedef {{series: import("page/series.js").Series, problem: number, query: number}} Place */

/** @param {Place} place */
const requestOf = ({ series, problem, query }) => ({
  source: series.source,
  problem,
  query,
  search: series.algorithm,
});

/**
 * Null if a report holds none of these.
 * @param {Place[]} places
 */
export function replayAddress(places) {
  const held = places.filter((place) => isAvailable("replay", requestOf(place)));
  if (held.length === 0) return null;
  const panel = [...new Set(held.map(({ series }) => series.id))];
  const at = [
    ...new Set(held.map(({ series, problem, query }) => `${series.source}.${problem}.${query}`)),
  ];
  return address({ level: "replay", panel, at, from: null, to: null, time: null, look: null });
}

/** Every series that can be shown on the address's query. */
function offeredPlaces() {
  const known = state()
    .getAll("at")
    .map((text) => text.split(".").map(Number));
  return allSeries().flatMap((series) => {
    const [, problem, query] = known.find(([source]) => source === series.source) ?? [];
    const place = { series, problem, query };
    return problem in sources[series.source].problems && isAvailable("replay", requestOf(place))
      ? place
      : [];
  });
}

/** @param {Replay} replay */
function facts({ outcome, isFinding, expanded, cost, optimum }) {
  const excess = cost !== null && optimum ? cost / optimum - 1 : NaN;
  const word = outcome.replaceAll("_", " ");
  return box(
    "facts",
    expanded !== null && make("span", {}, make("b", {}, rounded(expanded)), " expanded"),
    cost !== null && make("span", {}, "cost ", make("b", {}, rounded(cost, 6))),
    excess > 1e-6 && make("span", {}, `${rounded(100 * excess, 2)}% above the best`),
    word !== "solved" &&
      make("span", { className: `badge ${isFinding ? "fails" : "undecided"}` }, word),
  );
}

/**
 * Draws all panels once for each frame in which something has changed.
 * @param {Ground} ground
 * @param {AbortSignal} left fires when the page moves on
 */
function makeStage(ground, left) {
  /** @type {Panel[]} */
  const panels = [];
  let [isDue, last, saving] = [false, 0, 0];
  const save = () => {
    const time = player.time < Infinity ? player.now() : null;
    if (!left.aborted) remember({ time, look: String(scene.camera) });
  };
  /** @param {number} now */
  function draw(now) {
    isDue = false;
    if (left.aborted) return;
    player.advance((now - last) / 1000);
    last = now;
    for (const panel of panels) panel.draw(player.now());
    clearTimeout(saving);
    saving = window.setTimeout(save, 150);
    if (player.isPlaying) redraw();
  }
  function redraw() {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }
  const askAgain = () => go({ from: String(scene.ends[0]), to: String(scene.ends[1]), time: null });
  /** @type {import("page/panel.js").Scene} */
  const scene = {
    ground,
    camera: new Camera(ground, state().get("look")),
    ends: [ground.start, ground.goal],
    pointed: null,
    showsBest: !state().has("plain") && ground.best.length > 0,
    redraw,
    askAgain: isReport ? null : askAgain,
  };
  const time = parseInt(state().get("time") ?? "");
  const player = new Player(time >= 0 ? time : Infinity, scene.camera, redraw);
  addEventListener("keydown", (event) => player.press(event), { signal: left });
  return { panels, scene, player };
}

/**
 * @param {Ground} ground
 * @param {Place[]} offered
 * @param {Place[]} shown
 */
function replayControls(ground, offered, shown) {
  const { series, problem, query } = shown[shown.length - 1];
  const name = sources[series.source].problems[problem];
  const isMoved = state().has("from");
  const choices = offered.map(({ series: { id, name: text, label } }) => ({
    value: id,
    text,
    colour: colourOf(label),
  }));
  /** @type {(text: string, key: string, isSet: boolean) => HTMLElement} */
  const layer = (text, key, isSet) =>
    toggle(text, state().has(key) === isSet, (on) => go({ [key]: on === isSet ? 1 : null }));
  return box(
    "controls",
    box(
      "subject",
      make("h2", {}, isMoved ? name : `${name}, query ${query}`),
      note(`From ${ground.start} to ${ground.goal} on ${ground.width} × ${ground.height} cells`),
    ),
    isMoved &&
      make("a", { className: "chip", href: address({ from: null, to: null }) }, "moved ends"),
    ground.best.length > 0 && layer("A best path", "plain", false),
    ground.toGoal.length > 0 && layer("Heuristic's error", "error", true),
    checklist(
      "Searches",
      choices,
      shown.map((place) => place.series.id),
      (panel) => go({ panel }),
    ),
  );
}

/** @param {AbortSignal} left */
export async function replayLevel(left) {
  const offered = offeredPlaces();
  const shown = state()
    .getAll("panel")
    .flatMap((id) => offered.filter(({ series }) => series.id === id));
  if (shown.length === 0) return [notice("no query is chosen; click one among the queries")];
  const ends = pick("from", "to");
  /** @type {Promise<Replay | Error>[]} */
  const replays = shown.map((place) =>
    load("replay", { ...requestOf(place), ...ends }).catch((error) => error),
  );
  const last = requestOf(shown[shown.length - 1]);
  /** @type {Ground} */
  const ground = await load("ground", isReport ? { ...last, search: null } : { ...last, ...ends });

  const { panels, scene, player } = makeStage(ground, left);
  const costs = costRange(ground.costs);
  const paintCost = groundPainter(costs);
  const bare = new Uint32Array(ground.costs.length).map((_, cell) => paintCost(ground.costs[cell]));
  const showsError = state().has("error") && ground.toGoal.length > 0;
  const look = { colour: colourOf(shown[0].series.label), showsError, showsBest: scene.showsBest };
  const key = box("");
  /** @type {Replay[]} */
  const arrived = [];
  const cards = shown.map(({ series }, place) => {
    const colour = colourOf(series.label);
    const title = make("h2", {}, swatch(colour), series.name);
    const element = card(title, waiting("Preparing and searching"));
    replays[place].then((replay) => {
      if (left.aborted) return;
      if (replay instanceof Error) return fill(element, title, notice(replay.message));
      const journey =
        "walk" in replay
          ? /** @type {Replay & import("page/content.js").Journey} */ (replay)
          : null;
      const film = journey
        ? new JourneyFilm(ground, journey, paintCost, colour)
        : new SearchFilm(ground, replay, bare, colour, showsError);
      const panel = new Panel(scene, film);
      const notes = replay.notes.filter((text) => !ground.notes.includes(text));
      fill(element, box("heading", title, facts(replay)), panel.element);
      if (replay.reason)
        element.append(make("p", { className: "notice fails" }, sentence(replay.reason)));
      element.append(...notes.map(notice));
      panels.push(panel);
      arrived.push(replay);
      fill(key, legend(arrived, costs, look));
      player.length = Math.max(player.length, film.length);
      player.unit = journey ? "Move" : "Expansion";
      scene.redraw();
    });
    return element;
  });
  const help =
    "Space plays, the arrow keys step, and the wheel zooms. Point at a cell for its values.";
  return [
    replayControls(ground, offered, shown),
    ...ground.notes.map(notice),
    box("panels", ...cards),
    player.element,
    key,
    note(isReport ? help : `${help} Drag S or G to ask again.`),
  ];
}
