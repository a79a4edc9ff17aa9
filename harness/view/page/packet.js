// Fetches what view/packet.h describes: from the server, or in a report from the page itself.
import { parameters } from "page/state.js";

const embedded = new Map(
  Array.from(document.scripts, (script) => [script.dataset.packet ?? "", script]),
);

export const isReport = embedded.has("sources");

/**
 * @param {string} name
 * @param {import("page/state.js").Changes} asked
 */
const pathOf = (name, asked) => `${name}?${parameters(asked)}`.replace(/\?$/, "");

/**
 * @param {string} name
 * @param {import("page/state.js").Changes} asked
 */
export const isAvailable = (name, asked) => !isReport || embedded.has(pathOf(name, asked));

/** @type {Record<string, {new (buffer: ArrayBuffer, at: number, count: number): unknown, BYTES_PER_ELEMENT: number}>} */
const arrayTypes = {
  Uint8: Uint8Array,
  Int32: Int32Array,
  Uint32: Uint32Array,
  BigInt64: BigInt64Array,
  Float32: Float32Array,
  Float64: Float64Array,
};

/** @param {ArrayBuffer} buffer */
function unpack(buffer) {
  const [length] = new Uint32Array(buffer, 0, 1);
  const start = Math.ceil((4 + length) / 8) * 8;
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  const content = JSON.parse(text, (_, value) => {
    if (typeof value?.array !== "string") return value;
    const Type = arrayTypes[value.array];
    return new Type(buffer, start + value.at, value.size / Type.BYTES_PER_ELEMENT);
  });
  if (content.error) throw new Error([...(content.notes ?? []), content.error].join("; "));
  return content;
}

/** @param {string} path */
function readEmbedded(path) {
  const script = embedded.get(path);
  if (!script) throw new Error("this report does not hold that; 'gridbench view' can show it");
  const text = atob(script.text);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

/**
 * @param {string} path
 * @param {AbortSignal} signal
 */
async function download(path, signal) {
  try {
    const response = await fetch(path, { signal });
    if (response.ok) return await response.arrayBuffer();
  } catch {
    // The message below covers it.
  }
  throw new Error(
    "the server has stopped; start 'gridbench view' again, and open the address that it prints",
  );
}

/** @typedef {{content: Promise<any>, stop: AbortController}} Request */

/** @type {Map<string, Request>} */
let wanted = new Map();
/** @type {Map<string, Request>} */
let earlier = new Map();

/**
 * @param {string} name
 * @param {import("page/state.js").Changes} asked
 */
export function load(name, asked = {}) {
  const path = pathOf(name, asked);
  let request = wanted.get(path) ?? earlier.get(path);
  if (!request) {
    const stop = new AbortController();
    const read = async () => (isReport ? readEmbedded(path) : download(path, stop.signal));
    const started = { content: read().then(unpack), stop };
    started.content.catch(() => wanted.get(path) === started && wanted.delete(path));
    request = started;
  }
  wanted.set(path, request);
  return request.content;
}

/**
 * Runs what starts a new screen. Requests that it does not repeat are dropped, which stops the
 * server's work on them.
 * @template T
 * @param {() => T} start
 */
export function replaceRequests(start) {
  [earlier, wanted] = [wanted, new Map()];
  const started = start();
  for (const [path, request] of earlier) {
    if (!wanted.has(path)) request.stop.abort();
  }
  earlier.clear();
  return started;
}
