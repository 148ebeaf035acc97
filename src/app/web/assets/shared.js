// What the workbench's scripts share: elements, requests, files and storage.

import { send } from "./backend.js";

export const MOST_BYTES = 2 ** 20;

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function element(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} [properties]
 * @returns {HTMLElementTagNameMap[K]}
 */
export function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/**
 * @param {string} selector
 * @param {() => unknown} action
 */
export function onClick(selector, action) {
  element(selector, HTMLElement).addEventListener("click", action);
}

/**
 * Says something at the top of the page. An empty string takes it away.
 * @param {string} words
 */
export function notify(words) {
  Object.assign(element("#notice", HTMLElement), { textContent: words, hidden: words === "" });
}

onClick("#notice", () => notify(""));

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Posts a file as it is, and anything else as JSON. A failure throws an error with words for the user.
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<unknown>}
 */
export async function post(route, request, signal) {
  const body = request instanceof Blob ? request : JSON.stringify(request);
  if (new Blob([body]).size > MOST_BYTES) {
    throw new Error("This is over the workbench's limit of 1 MB. The command line takes more.");
  }
  return send(route, body, signal);
}

/** `crypto.randomUUID` is missing on a site without HTTPS. */
export function randomName() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * `plan.lpl`, or else `plan 2.lpl`, and so on.
 * @param {string} wanted
 * @param {string[]} taken
 */
export function freeName(wanted, taken) {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) {
    name = wanted.replace(/(\.\w+)?$/, ` ${number}$1`);
  }
  return name;
}

/** What the browser has refused to store. It lasts as long as the page. @type {Map<string, string | null>} */
const unstored = new Map();

/** `localStorage`, which may be full or switched off. */
export const storage = {
  /** @param {string} key */
  get(key) {
    try {
      return unstored.has(key) ? (unstored.get(key) ?? null) : localStorage.getItem(key);
    } catch {
      return null;
    }
  },

  /**
   * @param {string} key
   * @param {string | null} value
   * @returns {boolean} whether it will survive a reload
   */
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      unstored.delete(key);
      return true;
    } catch {
      unstored.set(key, value);
      return false;
    }
  },

  /**
   * The object that is stored as JSON, or an empty one.
   * @param {string} key
   * @returns {Record<string, unknown>}
   */
  object(key) {
    try {
      return { ...JSON.parse(this.get(key) ?? "{}") };
    } catch {
      return {};
    }
  },

  /** @param {string} prefix */
  keys(prefix) {
    const keys = new Set(unstored.keys());
    try {
      for (const key of Object.keys(localStorage)) keys.add(key);
    } catch {
      // Then there are no others.
    }
    return [...keys].filter((key) => key.startsWith(prefix) && this.get(key) !== null);
  },

  /** @param {string} prefix */
  hasUnstored(prefix) {
    return [...unstored].some(([key, value]) => key.startsWith(prefix) && value !== null);
  },
};
