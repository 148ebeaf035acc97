// What the workbench's scripts share: elements, requests and storage.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * Posts JSON. A failure throws an error with words for the user.
 * @param {string} path
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<unknown>}
 */
export async function post(path, request, signal) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request), signal };
  const response = await fetch(path, options).catch(() => {
    throw new Error(signal?.aborted ? "Stopped." : "The workbench does not answer. Is `puzzlemip serve` still running?");
  });
  if (response.status === 413) throw new Error("This is over the workbench's limit of 1 MB. The command line takes more.");
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Shows SVG that the server has made, with the user's text already escaped.
 * @param {Element} figure
 * @param {string | null | undefined} svg
 */
export function showPicture(figure, svg) {
  figure.replaceChildren(...(svg ? [new DOMParser().parseFromString(svg, "image/svg+xml").documentElement] : []));
}

/** Storage may be full or switched off; then nothing outlasts the page. */
export const storage = {
  /** @type {Map<string, string | null>} */
  session: new Map(),

  /**
   * @param {string} key
   * @returns {string | null}
   */
  get(key) {
    try {
      return this.session.has(key) ? (this.session.get(key) ?? null) : localStorage.getItem(key);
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
    this.session.set(key, value);
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      return true;
    } catch {
      return false;
    }
  },
};
