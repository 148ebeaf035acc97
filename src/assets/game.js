// Plays a puzzle. This script knows no rules: it sends the moves, and shows what the server makes of them.

import { element, post, showPicture } from "./shared.js";

/** @typedef {{name: string, centre: number[], size: number[], content: string, only: string | null}} Spot */
/**
 * @typedef {object} View
 * @property {string} picture
 * @property {Spot[]} spots
 * @property {number} length
 * @property {number | null} optimum
 * @property {boolean} solved
 * @property {string | null} refused
 * @property {string | null} hint
 * @property {{message: string}} [error]
 */
/** @typedef {{name: string, rules: string, unit: string, n: number, variants: Record<string, string[]>}} Listed */
/** @typedef {Listed & {moves: string[], chosen: Record<string, string>}} Game */

/** @type {Listed[]} */
const listed = await (await fetch("api/games")).json();
/** @type {Record<string, Game>} */
const GAMES = Object.fromEntries(listed.map((game) => [game.name, { ...game, moves: [], chosen: {} }]));

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const board = element("board", HTMLElement);
const size = element("size", HTMLSelectElement);
const message = element("message", HTMLElement);

let kind = listed[0].name;
/** @type {Map<string, {spot: Spot, shape: SVGElement}>} */
let targets = new Map();
/** @type {string | null} */
let picked = null;
let focused = "";
// Each step waits for the one before it, so that quick clicks keep their order.
let queue = Promise.resolve();

/** @param {string} name */
export function isPuzzle(name) {
  return Object.hasOwn(GAMES, name);
}

/** @param {string} name */
export function openGame(name) {
  enqueue(() => {
    kind = name;
    element("rules", HTMLElement).textContent = GAMES[kind].rules;
    element("unit", HTMLElement).textContent = GAMES[kind].unit;
    element("variants", HTMLElement).replaceChildren(...Object.keys(GAMES[kind].variants).map(variantControl));
    size.value = String(GAMES[kind].n);
    return send(GAMES[kind].moves);
  });
}

/** @param {string} word */
function capitalised(word) {
  return word[0].toUpperCase() + word.slice(1);
}

/** @param {string} name */
function variantControl(name) {
  const game = GAMES[kind];
  const select = Object.assign(document.createElement("select"), { id: name });
  select.append(...game.variants[name].map((value) => new Option(value)));
  select.value = game.chosen[name] ?? select.value;
  select.addEventListener("change", () => {
    game.chosen[name] = select.value;
    restart();
  });
  const label = document.createElement("label");
  label.append(`${capitalised(name)} `, select);
  return label;
}

/** @param {() => Promise<void> | void} step */
function enqueue(step) {
  queue = queue.then(step).catch((error) => say(error.message, "refused"));
}

/**
 * @param {string} words
 * @param {string} [tone]
 */
function say(words, tone = "") {
  message.textContent = words;
  message.className = tone;
}

/**
 * @param {string[]} moves
 * @param {boolean} [hint]
 */
async function send(moves, hint = false) {
  const game = GAMES[kind];
  const view = /** @type {View} */ (await post("api/play", { kind, n: game.n, ...game.chosen, moves, hint }));
  if (view.error) throw new Error(view.error.message);
  game.moves = moves.slice(0, view.length);
  picked = null;
  draw(view);
  element("score", HTMLElement).textContent = `Moves: ${view.length}. The optimum is ${view.optimum}.`;
  element("undo", HTMLButtonElement).disabled = view.length === 0;
  if (view.refused) say(`Not allowed: ${view.refused}.`, "refused");
  else if (view.solved) say(view.length === view.optimum ? "Solved, in the fewest moves there are." : "Solved. It can be done in fewer moves.", "solved");
  else say(view.hint ? `Hint: ${view.hint.replace(" ", " → ")}` : "");
}

/** @param {View} view */
function draw(view) {
  const hadFocus = board.contains(document.activeElement);
  showPicture(board, view.picture);
  targets = new Map(view.spots.map((spot) => [spot.name, { spot, shape: shapeOf(spot) }]));
  for (const { shape } of targets.values()) board.firstElementChild?.append(shape);
  for (const name of view.hint?.split(" ") ?? []) targets.get(name)?.shape.classList.add("hinted");
  const first = view.spots.find((spot) => spot.content !== "empty") ?? view.spots[0];
  focus(targets.has(focused) ? focused : first?.name, hadFocus);
}

/** @param {Spot} spot */
function shapeOf(spot) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  const [[x, y], [width, height]] = [spot.centre, spot.size];
  const place = { x: x - width / 2, y: y - height / 2, width, height, rx: 6 };
  const meaning = { class: "spot", role: "button", tabindex: -1, "data-name": spot.name, "aria-label": `${spot.name}: ${spot.content}` };
  for (const [name, value] of Object.entries({ ...place, ...meaning })) shape.setAttribute(name, String(value));
  shape.addEventListener("click", () => choose(spot.name));
  return shape;
}

/**
 * @param {string} name
 * @param {boolean} takeFocus
 */
function focus(name, takeFocus) {
  focused = name;
  for (const [other, { shape }] of targets) shape.setAttribute("tabindex", other === name ? "0" : "-1");
  if (takeFocus) targets.get(name)?.shape.focus({ preventScroll: true });
}

/** @param {string | null} name */
function pick(name) {
  picked = name;
  for (const [other, { shape }] of targets) shape.classList.toggle("picked", other === name);
}

/** @param {string} name */
function choose(name) {
  focus(name, true);
  enqueue(() => {
    const only = targets.get(name)?.spot.only;
    if (picked === null && !only) return pick(name);
    if (picked === name) return pick(null);
    return send([...GAMES[kind].moves, picked === null ? `${name} ${only}` : `${picked} ${name}`]);
  });
}

/** @param {number[]} direction */
function moveFocus([dx, dy]) {
  const from = targets.get(focused)?.spot.centre ?? [0, 0];
  const ahead = [...targets.values()].flatMap(({ spot }) => {
    const [x, y] = [spot.centre[0] - from[0], spot.centre[1] - from[1]];
    const [along, aside] = [x * dx + y * dy, Math.abs(x * dy + y * dx)];
    return along > 1 ? [{ name: spot.name, distance: along + 2 * aside }] : [];
  });
  const nearest = ahead.sort((a, b) => a.distance - b.distance)[0];
  if (nearest) focus(nearest.name, true);
}

const undo = () => enqueue(() => send(GAMES[kind].moves.slice(0, -1)));
const hint = () => enqueue(() => send(GAMES[kind].moves, true));

function restart() {
  enqueue(() => {
    GAMES[kind].n = Number(size.value);
    return send([]);
  });
}

size.append(...[2, 3, 4, 5, 6, 7, 8].map((n) => new Option(String(n))));
size.addEventListener("change", restart);
for (const { name } of listed) {
  const link = Object.assign(document.createElement("a"), { href: `#${name}`, textContent: capitalised(name) });
  element("tabs", HTMLElement).append(" ", link);
}
for (const [id, action] of Object.entries({ undo, hint, restart })) element(id, HTMLElement).addEventListener("click", action);
element("game", HTMLElement).addEventListener("keydown", (event) => {
  const onBoard = event.target instanceof SVGElement;
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
  if (onBoard && Object.hasOwn(ARROWS, event.key)) moveFocus(ARROWS[event.key]);
  else if (onBoard && ["Enter", " "].includes(event.key)) choose(focused);
  else if (event.key === "Escape") pick(null);
  else if (event.key.toLowerCase() === "u") undo();
  else if (event.key.toLowerCase() === "h") hint();
  else return;
  event.preventDefault();
});
