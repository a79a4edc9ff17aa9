// A series is one algorithm of one source. The address names it as SOURCE:LABEL.
import { paletteColour } from "page/colours.js";
import { sourceName, sources } from "page/content.js";

/** @typedef {{id: string, source: number, algorithm: number, label: string, name: string}} Series */

/** @returns {Series[]} */
export const allSeries = () =>
  sources.flatMap((file, source) =>
    file.labels.map((label, algorithm) => ({
      id: `${source}:${label}`,
      source,
      algorithm,
      label,
      name: sources.length > 1 ? `${label} (${sourceName(file)})` : label,
    })),
  );

/** @param {string | null} id */
export const findSeries = (id) => allSeries().find((series) => series.id === id);

/** @param {string} label */
export function colourOf(label) {
  const { labels, colours } = sources.find((file) => file.labels.includes(label)) ?? sources[0];
  return paletteColour(colours[labels.indexOf(label)]);
}

/**
 * What a series is set against: its older run, or else the baseline, or else the first other one.
 * @param {Series} series
 * @param {Series[]} among
 * @param {string | null | undefined} baseline
 */
export function rivalOf(series, among, baseline) {
  const others = among.filter((other) => other.id !== series.id);
  return (
    others.find((other) => other.label === series.label) ??
    others.find((other) => other.label === baseline) ??
    others[0] ??
    series
  );
}
