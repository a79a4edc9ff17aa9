// The page's whole state is the fragment of its address, so reload and Back need nothing else.

/** @typedef {Record<string, string | number | string[] | null | undefined>} Changes */

export const state = () => new URLSearchParams(location.hash.slice(1));

/**
 * An empty value removes its key.
 * @param {Changes} changes
 */
export function parameters(changes, changed = new URLSearchParams()) {
  for (const [key, value] of Object.entries(changes)) {
    changed.delete(key);
    for (const each of [value ?? []].flat()) {
      if (each !== "") changed.append(key, String(each));
    }
  }
  return changed;
}

/** @param {Changes} changes */
export const address = (changes) => `#${parameters(changes, state())}`;

/** @param {Changes} changes */
export function go(changes) {
  location.hash = address(changes);
}

/**
 * For what is already on the screen, such as a zoom: nothing is drawn again, and Back skips it.
 * @param {Changes} changes
 */
export function remember(changes) {
  history.replaceState(null, "", address(changes));
}

/**
 * @param {string[]} keys
 * @returns {Record<string, string[]>}
 */
export const pick = (...keys) => Object.fromEntries(keys.map((key) => [key, state().getAll(key)]));
