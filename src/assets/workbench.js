// The page's tabs, and the one for models.

import { Editor } from "./editor.js";
import { isPuzzle, openGame } from "./game.js";
import { element, post, showPicture, storage } from "./shared.js";

/** @typedef {{name: string, summary: string, text: string, data: string}} Bundled */
/** @typedef {{text: string, picture?: string | null, warnings?: string[], error?: {file?: string, line?: number}}} Reply */

const choice = element("model", HTMLSelectElement);
const text = element("text", HTMLTextAreaElement);
const data = element("data", HTMLTextAreaElement);
const answer = element("answer", HTMLElement);
const drawing = element("drawing", HTMLElement);
const stop = element("stop", HTMLButtonElement);
const revert = element("revert", HTMLButtonElement);
const editor = new Editor(text, element("colours", HTMLElement));

/** @type {Bundled[]} */
let models = [];
/** @type {AbortController | null} */
let running = null;

function showTab() {
  const tab = location.hash.slice(1);
  const current = isPuzzle(tab) ? `#${tab}` : "#models";
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === current ? "page" : "false");
  }
  element("bench", HTMLElement).hidden = isPuzzle(tab);
  element("game", HTMLElement).hidden = !isPuzzle(tab);
  if (isPuzzle(tab)) openGame(tab);
}

function openModel() {
  const model = models[choice.selectedIndex];
  running?.abort();
  running = null;
  storage.set("model", model.name);
  const edits = [storage.get(`text:${model.name}`), storage.get(`data:${model.name}`)];
  editor.show(edits[0] ?? model.text);
  data.value = edits[1] ?? model.data;
  element("data-box", HTMLDetailsElement).open = data.value !== "";
  revert.disabled = edits[0] === null;
  show({ text: "Press Solve, or Ctrl+Enter." });
}

function saveEdits() {
  revert.disabled = false;
  const saved = [storage.set(`text:${choice.value}`, text.value), storage.set(`data:${choice.value}`, data.value)];
  if (saved.includes(false)) show({ text: "This browser cannot store your edits: copy them before you reload.", error: {} });
}

/** @param {Reply} reply */
function show(reply) {
  stop.disabled = running === null;
  answer.textContent = reply.text;
  answer.classList.toggle("error", reply.error !== undefined);
  editor.mark(reply.error?.file === "model" ? (reply.error.line ?? null) : null);
  const warnings = (reply.warnings ?? []).map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  element("warnings", HTMLElement).replaceChildren(...warnings);
  showPicture(drawing, reply.picture);
  // A picture that would shrink past reading scrolls instead.
  drawing.classList.toggle("wide", Number(drawing.firstElementChild?.getAttribute("width")) > 2.5 * answer.clientWidth);
}

/** @param {string} action */
async function run(action) {
  running?.abort();
  const mine = (running = new AbortController());
  show({ text: "Running ..." });
  const epsilon = element("epsilon", HTMLInputElement).valueAsNumber;
  const request = { action, text: text.value, data: data.value, logic: element("logic", HTMLSelectElement).value, epsilon };
  const reply = await post("api/run", request, mine.signal).catch((error) => ({ text: error.message, error: {} }));
  if (running === mine) {
    running = null;
    show(/** @type {Reply} */ (reply));
  }
}

addEventListener("hashchange", showTab);
showTab();

models = await (await fetch("api/models")).json();
choice.append(...models.map((model) => Object.assign(new Option(model.name), { title: model.summary })));
const remembered = models.find((model) => model.name === storage.get("model"));
choice.value = remembered?.name ?? "classic/job-shop";
openModel();

choice.addEventListener("change", openModel);
stop.addEventListener("click", () => running?.abort());
revert.addEventListener("click", () => {
  if (!confirm(`Discard your edits to ${choice.value}?`)) return;
  for (const part of ["text", "data"]) storage.set(`${part}:${choice.value}`, null);
  openModel();
});
for (const action of ["solve", "explain", "tree"]) element(action, HTMLElement).addEventListener("click", () => run(action));
for (const input of [text, data]) {
  input.addEventListener("input", saveEdits);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run("solve");
  });
}
