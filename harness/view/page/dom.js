// Making elements. Text that is passed here stays text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
export const box = (className, ...children) => make("div", { className }, ...children);

/** @param {Child[]} children */
export const card = (...children) => make("section", { className: "card" }, ...children);

/** @param {string} text */
export const note = (text) => make("p", { className: "note" }, text);

/** @param {string} text */
export const sentence = (text) => text[0].toUpperCase() + text.slice(1).replace(/\.?$/, ".");

/** @param {string} text */
export const notice = (text) => make("p", { className: "notice", role: "alert" }, sentence(text));

/** @param {string} text */
export const waiting = (text) => make("p", { className: "waiting", role: "status" }, text);

/** @param {string} colour */
export function swatch(colour) {
  const dot = make("i", { className: "swatch" });
  dot.style.background = colour;
  return dot;
}

/**
 * Calls back with the element's first width, and with each later one.
 * @param {Element} element
 * @param {(width: number) => void} resized
 */
export function watchWidth(element, resized) {
  let last = 0;
  new ResizeObserver(() => {
    if (element.clientWidth > 0 && element.clientWidth !== last) {
      last = element.clientWidth;
      resized(last);
    }
  }).observe(element);
}
