// Vega, put together from the parts that scripts/embed-page gives the page.

/** @type {Map<string, (exports: object, module: object, require: (name: string) => object) => void>} */
const parts = Reflect.get(self, "vegaParts");

/** @type {Map<string, any>} */
const loaded = new Map();

/** @param {string} name */
function part(name) {
  if (!loaded.has(name)) {
    loaded.set(name, {});
    parts.get(name)?.(loaded.get(name), {}, part);
  }
  return loaded.get(name);
}

function vega() {
  if (parts.has("vega")) return part("vega");
  const transforms = ["vega-transforms", "vega-view-transforms", "vega-encode"].map(part);
  Object.assign(part("vega-dataflow").transforms, ...transforms);
  return { parse: part("vega-parser").parse, View: part("vega-view").View };
}

/**
 * @param {HTMLElement} container
 * @param {object} specification Users' text belongs in its data, never in an expression.
 * @returns {Promise<{origin: () => number[], padding: () => {left: number, top: number}}>}
 */
export function drawChart(container, specification) {
  const { parse, View } = vega();
  return new View(parse(specification), { renderer: "canvas", container }).runAsync();
}
