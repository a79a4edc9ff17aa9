// Menus, check boxes and lists.
import { box, make, swatch } from "page/dom.js";

/** @typedef {{value: string, text: string, colour?: string}} Choice */

/** @param {string[]} values */
export const plainChoices = (values) => values.map((value) => ({ value, text: value }));

/** @param {import("page/content.js").Metric[]} metrics */
export const metricChoices = (metrics) =>
  metrics.map(({ name, title }) => ({ value: name, text: title }));

/**
 * @param {string} title
 * @param {Node} control
 */
export const field = (title, control) =>
  make("label", { className: "field" }, make("span", {}, title), control);

/**
 * @param {string} title
 * @param {Choice[]} choices
 * @param {string | null} chosen
 * @param {(value: string) => void} change
 */
export function menu(title, choices, chosen, change) {
  const options = choices.map(({ value, text }) =>
    make("option", { value, selected: value === chosen }, text),
  );
  const select = make("select", { id: title }, ...options);
  select.onchange = () => change(select.value);
  return field(title, select);
}

/**
 * @param {string} text
 * @param {boolean} checked
 * @param {(checked: boolean) => void} change
 * @param {string} [colour]
 */
export function toggle(text, checked, change, colour) {
  const input = make("input", { type: "checkbox", id: `toggle ${text}`, checked });
  input.onchange = () => change(input.checked);
  return make("label", { className: "toggle" }, input, colour && swatch(colour), text);
}

/**
 * A list that drops down, of which at least one stays chosen.
 * @param {string} title
 * @param {Choice[]} choices
 * @param {string[]} chosen
 * @param {(chosen: string[]) => void} change
 */
export function checklist(title, choices, chosen, change) {
  const boxes = choices.map(({ value, text, colour }) => {
    const others = chosen.filter((other) => other !== value);
    const flip = (/** @type {boolean} */ on) => change(on ? [...others, value] : others);
    const label = toggle(text, chosen.includes(value), flip, colour);
    /** @type {HTMLInputElement} */ (label.control).disabled = others.length === 0;
    return label;
  });
  // It stays open while the page is drawn again.
  const isOpen = document.querySelector(".checklist[open] summary")?.id === title;
  const count = choices.filter(({ value }) => chosen.includes(value)).length;
  const list = make(
    "details",
    { className: "checklist", name: "checklist", open: isOpen },
    make("summary", { id: title }, `${count} of ${choices.length}`),
    box("popup", ...boxes),
  );
  return box("field", make("span", {}, title), list);
}

addEventListener("pointerdown", ({ target }) => {
  const list = document.querySelector(".checklist[open]");
  if (list && !list.contains(/** @type {Node} */ (target))) list.removeAttribute("open");
});
