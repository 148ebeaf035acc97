// A model, its data and its settings in the fragment of an address, which a browser never sends anywhere.
//
// After `#share=` comes JSON, packed by deflate, in Base64 for addresses. Links that were sent must keep opening.

import { MOST_BYTES } from "./shared.js";

/** @typedef {import("./shelf.js").Content & {settings: Record<string, unknown>}} Shared */

const PREFIX = "#share=";
const VERSION = 1;
const LONGEST = 30_000;

/** @param {Shared} shared */
export async function linkTo({ name, text, files, settings }) {
  const json = new Blob([JSON.stringify({ version: VERSION, name, text, files, settings })]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  if ((4 / 3) * packed.byteLength > LONGEST || json.size > MOST_BYTES) {
    throw new Error("This model and its data are too large for a link. Download them, and send the files.");
  }
  const letters = btoa(String.fromCharCode(...new Uint8Array(packed)));
  return location.href.replace(/#.*/, "") + PREFIX + letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} fragment */
export function isLink(fragment) {
  return fragment.startsWith(PREFIX);
}

/**
 * @param {string} fragment
 * @returns {Promise<Shared>}
 */
export async function readLink(fragment) {
  const read = await unpack(fragment.slice(PREFIX.length)).catch(() => null);
  if (read?.version > VERSION) throw new Error("This link was made by a later version of the workbench.");
  const { name, text, files, settings } = read ?? {};
  if (typeof name !== "string" || typeof text !== "string" || !Array.isArray(files) || !files.every(isDataFile)) {
    throw new Error("This link is damaged. Perhaps a part of it was cut off.");
  }
  return { name, text, files, settings: { ...settings } };
}

/** @param {string} letters */
async function unpack(letters) {
  const bytes = Uint8Array.from(atob(letters.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  let size = 0;
  const limited = new TransformStream({
    transform(chunk, out) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new Error("too large");
      out.enqueue(chunk);
    },
  });
  const unpacked = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Response(unpacked?.pipeThrough(limited)).json();
}

/** @param {Record<string, unknown> | null} file */
function isDataFile(file) {
  const contents = [file?.text, file?.workbook].filter((content) => content !== undefined);
  return contents.length === 1 && [file?.name, file?.table, ...contents].every((part) => typeof part === "string");
}
