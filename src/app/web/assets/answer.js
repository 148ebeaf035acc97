// The right of the Models screen: the settings, a run while it lasts, and its answer.

import { linkTo } from "./link.js";
import { about, current, editor, events, offerModels } from "./models.js";
import { FIRST_TURN, addGame } from "./own-game.js";
import { addPlayer } from "./player.js";
import { create, download, element, messageOf, notify, onClick, post, randomName, storage } from "./shared.js";
import * as shelf from "./shelf.js";
import { addViewers } from "./viewer.js";

/**
 * @typedef {object} Reply
 * @property {string} text
 * @property {string | null} [page]
 * @property {string | null} [csv]
 * @property {{file?: string, line?: number}} [error]
 */
/** @typedef {{best: number | null, bound: number | null}} Standing */
/** @typedef {{id: string, abort: AbortController, started: number, stop: boolean}} Run */

/** Each action, with the settings that it alone reads. @type {Record<string, string[]>} */
const ACTIONS = {
  solve: ["solver", "confirm", "duals", "relax", "fractions"],
  explain: [],
  simplex: ["rule", "form", "pivots"],
  dual: [],
  tree: ["branch_on", "round_bounds", "fractions"],
  cut: ["kind", "rounds", "inequality"],
  check: [],
  play: [],
};
/** These name the variables of one model, so they are not kept for the next. */
const OF_ONE_MODEL = ["pivots", "branch_on", "inequality"];
const SETTINGS = [...new Set(["logic", "epsilon", "horizon", "reference", "on", "pairs", ...Object.values(ACTIONS).flat()])];
const BETWEEN_GLANCES = 200;

const answer = element("#answer", HTMLElement);
const standing = element("#standing", HTMLElement);
const stop = element("#stop", HTMLButtonElement);
const reference = element("#reference", HTMLSelectElement);
const sharing = element("#sharing", HTMLElement);
const link = element("#link", HTMLInputElement);
const checking = element("#checking", HTMLDetailsElement);

/** @type {Run | null} */
let running = null;
/** The answer on the page, and the question as JSON. @type {{action: string, question: string} | null} */
let shown = null;
let csv = "";
/** The reader's own, while those of a link are in their place. @type {Record<string, unknown> | null} */
let ownSettings = null;

/** @param {string} name */
function control(name) {
  return /** @type {HTMLInputElement} */ (element(`#${name}`, HTMLElement));
}

/** @param {string} name */
function setting(name) {
  if (name === "rounds") return Number(control(name).value);
  return control(name).type === "checkbox" ? control(name).checked : control(name).value;
}

/**
 * All that an answer to this action depends on.
 * @param {string} action
 */
function question(action) {
  const { name, text } = current;
  const files = current.files.filter((file) => file.text?.trim() !== "");
  const epsilon = control("epsilon").valueAsNumber;
  const horizon = Math.max(0, Math.round(control("horizon").valueAsNumber));
  const own = Object.fromEntries(ACTIONS[action].map((name) => [name, setting(name)]));
  const common = { action, name, text, files, logic: setting("logic"), epsilon, horizon, ...own };
  const theirs = shelf.find(reference.value);
  if (action !== "check" || !theirs) return common;
  return {
    ...common,
    files: files.length > 0 ? files : theirs.files,
    reference: { name: theirs.name, text: theirs.text, on: setting("on"), pairs: setting("pairs") },
  };
}

/** @returns {boolean} whether it is */
function markIfOld() {
  const isOld = shown !== null && shown.question !== JSON.stringify(question(shown.action));
  element("#old", HTMLElement).hidden = !isOld;
  element("#csv", HTMLButtonElement).disabled = isOld || csv === "";
  return isOld;
}

/** @param {Run | null} run */
function setRunning(run) {
  running?.abort.abort();
  running = run;
  stop.disabled = standing.hidden = run === null;
}

/** @param {string} words */
function clear(words) {
  shown = null;
  csv = "";
  answer.replaceChildren(create("p", { className: "aside", textContent: words }));
  editor.mark(null);
  markIfOld();
}

/**
 * The words wrap. The line of the model must not, or the carets would slip from under it.
 * @param {string} text
 */
function showError(text) {
  const [, before, excerpt, after] = /^([^]*?)((?:^[ \d.]*\|.*\n)+)([^]*)/m.exec(text) ?? [text, text, "", ""];
  const box = create("pre", { className: "listing error" });
  const lines = create("span", { className: "excerpt", textContent: excerpt, tabIndex: 0 });
  box.append(before, ...(excerpt ? [lines] : []), after);
  answer.replaceChildren(box);
  const carets = excerpt.split("\n").map((line) => /^[ \d.]*\| *\^/.exec(line)?.[0].length ?? 0);
  const longest = Math.max(...excerpt.split("\n").map((line) => line.length));
  lines.scrollLeft = (Math.max(...carets) / longest) * lines.scrollWidth - lines.clientWidth / 2;
}

/** @param {Reply} reply */
function show({ text, page, error }) {
  // The program has escaped all of the user's text, and the page's policy runs no inline script.
  if (page) answer.innerHTML = page;
  else if (error) showError(text);
  else answer.replaceChildren(create("pre", { className: "listing", textContent: text }));
  addViewers(answer);
  addPlayer(answer);
}

/**
 * @param {Run} run
 * @param {Standing | null} news
 */
function showStanding(run, news) {
  const seconds = ((performance.now() - run.started) / 1000).toFixed(1);
  const [best, bound] = [news?.best, news?.bound].map((value) => {
    return typeof value === "number" ? Number(value.toPrecision(8)) : "none yet";
  });
  const doing = run.stop ? "Stopping" : "Running";
  standing.textContent = `${doing}: ${seconds} s of at most ${about.time_limit}. Best: ${best}. Bound: ${bound}.`;
}

/** @param {Run} run */
async function follow(run) {
  /** @type {Standing | null} */
  let news = null;
  while (running === run) {
    showStanding(run, news);
    await new Promise((resume) => setTimeout(resume, BETWEEN_GLANCES));
    if (running !== run) return;
    const glance = post("glance", { id: run.id, stop: run.stop }).catch(() => null);
    news = /** @type {Standing | null} */ (await glance) ?? news;
  }
}

/**
 * @param {string} action
 * @param {import("./own-game.js").Turn} [turn]
 */
async function ask(action, turn = FIRST_TURN) {
  const run = { id: randomName(), abort: new AbortController(), started: performance.now(), stop: false };
  const asked = question(action);
  setRunning(run);
  // Between two moves of a game, the position stays on the page.
  if (turn === FIRST_TURN) {
    clear("");
    follow(run);
  } else standing.hidden = true;
  // On a narrow screen the answer is below the editor, and may start out of sight.
  if (answer.getBoundingClientRect().top > 0.75 * innerHeight) element("#solve", HTMLElement).scrollIntoView();
  const request = post("run", { ...asked, turn, id: run.id }, run.abort.signal);
  const reply = /** @type {Reply} */ (await request.catch((error) => ({ text: messageOf(error), error: {} })));
  if (running !== run) return;
  setRunning(null);
  shown = { action, question: JSON.stringify(asked) };
  csv = reply.csv ?? "";
  show(reply);
  // After a change to the rules, the old optimum says nothing.
  addGame(answer, turn, (next) => ask("play", { ...next, knows_the_optimum: !markIfOld() }));
  if (!markIfOld() && reply.error?.file === asked.name) editor.mark(reply.error?.line ?? null);
}

function offerReferences() {
  const chosen = reference.value;
  offerModels(reference, shelf.own());
  reference.prepend(new Option("choose a model", ""));
  reference.value = shelf.find(chosen) ? chosen : "";
  markIfOld();
}

/** @param {Record<string, unknown>} values */
function setSettings(values) {
  for (const name of SETTINGS) {
    const value = values[name];
    const field = control(name);
    if (typeof value === "boolean") field.checked = value;
    if (typeof value === "string" || typeof value === "number") field.value = String(value);
    if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.selectedIndex = 0;
  }
  checking.open = reference.value !== "";
}

function settings() {
  return Object.fromEntries(SETTINGS.map((name) => [name, setting(name)]));
}

function saveSettings() {
  if (current.id !== shelf.LINKED) ownSettings = null;
  if (!ownSettings) storage.set("settings", JSON.stringify(settings()));
  markIfOld();
}

/** A reference of one's own may be a secret, and would not be found by the reader either. */
async function share() {
  const shared = { ...settings(), ...(shelf.isOwn(reference.value) && { reference: "", on: "", pairs: "" }) };
  try {
    link.value = await linkTo({ ...current, settings: shared });
  } catch (error) {
    return notify(messageOf(error));
  }
  const isCopied = await navigator.clipboard?.writeText(link.value).then(() => true, () => false);
  const reach = location.protocol === "file:" || /^(localhost|127\.)/.test(location.hostname)
    ? " Its first part names this computer, so the reader must put the address of their own workbench before the #."
    : "";
  element("#link-note", HTMLElement).textContent = `${isCopied ? "The link is copied." : "Copy this link."}${reach}`;
  sharing.hidden = false;
  link.select();
}

/** Some controls are only for a puzzle, and some only for a model. */
function showControls() {
  const isPuzzle = /^\s*puzzle\b/.test(current.text.replace(/--.*|\/\*[^]*?\*\//g, ""));
  element("#bench", HTMLElement).classList.toggle("has-puzzle", isPuzzle);
}

/** @param {Record<string, unknown> | null} [linked] the settings of a link, which last while its model is open */
function reset(linked) {
  showControls();
  setRunning(null);
  if (ownSettings) setSettings(ownSettings);
  for (const name of OF_ONE_MODEL) control(name).value = "";
  ownSettings = linked ? settings() : null;
  if (linked) setSettings(linked);
  if (OF_ONE_MODEL.some(setting)) element("#textbook", HTMLDetailsElement).open = true;
  sharing.hidden = true;
  clear("Press Solve, or Ctrl+Enter.");
}

for (const action of Object.keys(ACTIONS)) onClick(action === "play" ? "#play-own" : `#${action}`, () => ask(action));
onClick("#stop", () => running && (running.stop = true));
onClick("#csv", () => download(`${current.name.replace(/\.\w+$/, "").replaceAll("/", "-")}.csv`, csv));
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  if (element("#bench", HTMLElement).hidden) return;
  event.preventDefault();
  ask("solve");
});
for (const name of SETTINGS) {
  control(name).addEventListener("input", saveSettings);
  control(name).addEventListener("change", saveSettings);
}
onClick("#share", share);
events.addEventListener("opened", (event) => reset(event instanceof CustomEvent ? event.detail : null));
events.addEventListener("changed", () => (sharing.hidden = true));
events.addEventListener("changed", markIfOld);
events.addEventListener("changed", showControls);
events.addEventListener("listed", offerReferences);

offerReferences();
setSettings(storage.object("settings"));
reset();
