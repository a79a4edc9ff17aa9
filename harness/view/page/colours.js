// Colours. Those of algorithms are the plots' own, which suit colour-blind readers.

/** @typedef {number[]} Rgb */

export const darkTheme = matchMedia("screen and (prefers-color-scheme: dark)");

const light = "0072b2 e69f00 009e73 cc79a7 d55e00 56b4e9 332288 999933 882255 000000 8c510a 999999";
const dark = "3d9be0 e69f00 1fb58a cc79a7 f07426 8fd3fa 8f83e8 b5b545 c4568d f0f0f0 bf8140 999999";

/** @param {number} place */
export function paletteColour(place) {
  const palette = (darkTheme.matches ? dark : light).split(" ");
  return `#${palette[place % palette.length]}`;
}

/** @param {string} name a variable of style.css */
export const themeColour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @param {string} colour as #rrggbb */
export const rgb = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/**
 * A pixel, as ImageData holds it on a little-endian machine.
 * @param {Rgb} colour
 */
export const pixel = ([red, green, blue]) => (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;

/**
 * @param {number} from a pixel
 * @param {number} to
 * @param {number} share from 0 to 1
 */
export function mix(from, to, share) {
  const weight = Math.round(share * 256);
  const outer = ((from & 0xff00ff) * (256 - weight) + (to & 0xff00ff) * weight) >>> 8;
  const middle = ((from & 0xff00) * (256 - weight) + (to & 0xff00) * weight) >>> 8;
  return (0xff000000 | (outer & 0xff00ff) | (middle & 0xff00)) >>> 0;
}

/** @param {string} name */
export const themePixel = (name) => pixel(rgb(themeColour(name)));
