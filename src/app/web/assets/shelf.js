// The models that the page has: the bundled ones, which never change, and the user's own.
//
// Each of those is stored as JSON under `work:ID`, so that two tabs never write each other's.

import { send } from "./backend.js";
import { freeName, randomName, storage } from "./shared.js";

/** @typedef {{name: string, table: string, text?: string, workbook?: string}} DataFile */
/** @typedef {{name: string, text: string, files: DataFile[]}} Content */
/** @typedef {Content & {id: string, summary?: string, revision?: string}} Work */

const OWN = "work:";
/** The id of a model that came in a link. It is not stored until it is changed. */
export const LINKED = "linked";

const listed = /** @type {{name: string, summary: string, text: string, data: string}[]} */ (await send("models"));

/** @type {Work[]} */
export const BUNDLED = listed.map(({ name, summary, text, data }) => {
  return { id: name, name, summary, text, files: asFiles("sample data", data) };
});

/**
 * @param {string} name
 * @param {string} text
 * @returns {DataFile[]}
 */
function asFiles(name, text) {
  return text.trim() === "" ? [] : [{ name, table: "", text }];
}

/** @param {string} id */
export function isOwn(id) {
  return id.startsWith(OWN);
}

/**
 * @param {string} id
 * @returns {Work | undefined}
 */
export function find(id) {
  if (!isOwn(id)) return BUNDLED.find((work) => work.id === id);
  const stored = storage.object(id);
  return typeof stored.text === "string" ? /** @type {Work} */ ({ ...stored, id }) : undefined;
}

export function own() {
  const works = storage.keys(OWN).flatMap((id) => find(id) ?? []);
  return works.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
}

/**
 * @param {Work} work
 * @returns {Work}
 */
function write({ id, name, text, files }) {
  const revision = randomName();
  storage.set(id, JSON.stringify({ name, text, files, revision }));
  return { id, name, text, files, revision };
}

/**
 * Stores it under a name that no other has.
 * @param {Content} content
 * @param {string} [id]
 */
export function add({ name, text, files }, id = OWN + randomName()) {
  const others = own().filter((other) => other.id !== id);
  const taken = [...BUNDLED, ...others].map((other) => other.name);
  return write({ id, name: freeName(name, taken), text, files });
}

/**
 * Saves a changed work. It becomes a copy if it is bundled, or has been changed elsewhere meanwhile.
 * @param {Work} work
 */
export function save(work) {
  if (work.id === LINKED) return add(work);
  if (!isOwn(work.id)) return add({ ...work, name: copyName(work.name) });
  const stored = find(work.id);
  if (stored && stored.revision !== work.revision) return add(work);
  return stored?.name === work.name ? write(work) : add(work, work.id);
}

/** @param {string} bundled */
function copyName(bundled) {
  return `my ${bundled.replace("classic/", "").replace("/", "-")}.lpl`;
}

/** @param {string} id */
export function remove(id) {
  storage.set(id, null);
}

export function isAllStored() {
  return !storage.hasUnstored(OWN);
}

/** The first format kept edits over a bundled model, under `text:NAME` and `data:NAME`. */
function migrate() {
  const keys = [...storage.keys("text:"), ...storage.keys("data:")];
  for (const name of new Set(keys.map((key) => key.slice("text:".length)))) {
    const [text, data] = [storage.get(`text:${name}`), storage.get(`data:${name}`)];
    const original = find(name);
    const isSample = data === null || data === original?.files[0]?.text;
    const content = {
      name: copyName(name),
      text: text ?? original?.text ?? "",
      files: isSample ? (original?.files ?? []) : asFiles("pasted", data),
    };
    // Two tabs that open at once write one key, and so make one copy.
    const { id } = add(content, find(OWN + name) ? undefined : OWN + name);
    if (storage.get("model") === name) storage.set("model", id);
    if (storage.hasUnstored(id)) continue;
    storage.set(`text:${name}`, null);
    storage.set(`data:${name}`, null);
  }
}

migrate();
