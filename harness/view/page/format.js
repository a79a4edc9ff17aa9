// Single values as people read them. The summary's figures arrive formatted.

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** @type {Record<string, [number, string[]]>} */
const units = {
  time: [1000, ["ns", "µs", "ms", "s"]],
  bytes: [1024, ["B", "KiB", "MiB", "GiB"]],
};

/**
 * @param {number} value
 * @param {number} digits
 */
export const rounded = (value, digits = 3) =>
  Number.isInteger(value) || Math.abs(value) >= 10 ** digits
    ? whole.format(value)
    : String(Number(value.toPrecision(digits)));

/**
 * @param {number} value
 * @param {string} [quantity]
 */
export function formatted(value, quantity = "number") {
  if (value === 0) return "0";
  if (quantity === "fraction") return `${rounded(100 * value)}%`;
  if (quantity in units) {
    const [step, names] = units[quantity];
    const place = Math.max(0, names.filter((_, i) => Math.abs(value) >= step ** i).length - 1);
    return `${rounded(value / step ** place)} ${names[place]}`;
  }
  return rounded(value, quantity === "length" ? 6 : 4);
}

/**
 * @param {number} count
 * @param {string} one
 */
export const counted = (count, one, many = `${one}s`) =>
  `${whole.format(count)} ${count === 1 ? one : many}`;
