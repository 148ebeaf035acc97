// Carries the page's requests to `puzzlemip serve`. In the single file, in-page/backend.js takes its place.

/**
 * A failure throws an error with words for the user.
 * @param {string} route
 * @param {Blob | string} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<unknown>}
 */
export async function send(route, body, signal) {
  const posted = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  const response = await fetch(`api/${route}`, { ...(body === undefined ? {} : posted), signal }).catch(() => {
    throw new Error("The workbench does not answer. Is `puzzlemip serve` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
