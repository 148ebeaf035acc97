// Plays a puzzle. This script knows no rules: it sends the moves, and shows what the program makes of them.
//
// A position counts only once the program has drawn it. The controls are then set from it, also after
// a failure, so that they never disagree with the board.

import { send } from "./backend.js";
import { Board } from "./board.js";
import { create, element, messageOf, onClick, post, storage } from "./shared.js";

/**
 * @typedef {object} View
 * @property {string} rules
 * @property {string} picture
 * @property {import("./board.js").Spot[]} spots
 * @property {number} length
 * @property {number | null} optimum
 * @property {boolean} solved
 * @property {string | null} refused
 * @property {string | null} hint
 * @property {string | null} near_miss
 * @property {{message: string}} [error]
 */
/** @typedef {"slid" | "placed" | "stacked"} Handling */
/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} title
 * @property {string} unit
 * @property {number} n
 * @property {Handling} handling
 * @property {Record<string, string[]>} variants
 */
/** @typedef {{n: number, chosen: Record<string, string>, moves: string[]}} Play */
/** @typedef {Play & {earlier: Play[]}} Position `earlier` has the games that were left for a new one */

const MOST_EARLIER = 10;
const SIZES = [2, 3, 4, 5, 6, 7, 8];
/** In milliseconds. */
const SECOND_CLICK = 1500;
/** @type {Record<Handling, string>} */
const HANDLING = {
  slid: "Click a piece to slide it.",
  placed: "Click a piece and then a free place, or drag it there. With a finger, tap it before you drag.",
  stacked: "Click a place and then another, or drag from one to the other. With a finger, tap before you drag.",
};

const GAMES = /** @type {Game[]} */ (await send("games"));

const screen = element("#game", HTMLElement);
const size = element("#size", HTMLSelectElement);
const variants = element("#variants", HTMLElement);
const message = element("#message", HTMLElement);
const board = new Board(
  (name) => enqueue(() => choose(name)),
  (from, to) => enqueue(() => drop(from, to)),
);

let game = GAMES[0];
let position = stored(game);
/** @type {View | null} */
let view = null;
/** @type {string | null} */
let picked = null;
/** Where a piece has just slid to by one click. @type {{name: string, until: number} | null} */
let arrived = null;
let drawnFor = innerWidth;
// Each step waits for the one before it, so that quick clicks keep their order.
let queue = Promise.resolve();

/** @param {string} name */
export function isPuzzle(name) {
  return GAMES.some((other) => other.name === name);
}

/** @param {string} name */
export function openGame(name) {
  enqueue(() => {
    game = GAMES.find((other) => other.name === name) ?? game;
    position = stored(game);
    view = null;
    board.clear();
    variants.replaceChildren(...Object.keys(game.variants).map(variantControl));
    showControls();
    return show(position);
  });
}

/**
 * @param {Game} game
 * @returns {Position}
 */
function stored({ name, n }) {
  return { n, chosen: {}, moves: [], earlier: [], ...storage.object(`game:${name}`) };
}

/** @param {string} word */
function capitalised(word) {
  return word[0].toUpperCase() + word.slice(1);
}

/** @param {string} name */
function variantControl(name) {
  const select = create("select", { id: name });
  select.append(...game.variants[name].map((value) => new Option(value)));
  select.addEventListener("change", () => {
    const { value } = select;
    enqueue(() => restart({ chosen: { ...position.chosen, [name]: value } }));
  });
  const label = create("label");
  label.append(`${capitalised(name)} `, select);
  return label;
}

function showControls() {
  const score = view ? `Moves: ${view.length}. The optimum is ${view.optimum}.` : "";
  const words = { title: game.title, rules: view?.rules ?? "", score, unit: game.unit, handling: HANDLING[game.handling] };
  for (const [id, text] of Object.entries(words)) element(`#${id}`, HTMLElement).textContent = text;
  size.value = String(position.n);
  for (const select of variants.querySelectorAll("select")) {
    select.value = position.chosen[select.id] ?? game.variants[select.id][0];
  }
  element("#undo", HTMLButtonElement).disabled = !view || view.length + position.earlier.length === 0;
  element("#hint", HTMLButtonElement).disabled = view?.solved ?? false;
}

/** @param {() => Promise<void> | void} step */
function enqueue(step) {
  queue = queue
    .then(step)
    .catch((error) => say(messageOf(error), "refused"))
    .then(showControls);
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
 * Only the player's own changes are stored. A tab that stored what it had heard from another would undo later moves.
 * @param {Position} wanted
 */
async function play(wanted) {
  await show(wanted);
  storage.set(`game:${game.name}`, JSON.stringify(position));
}

/** @param {Partial<Play>} changes */
async function restart(changes) {
  const { earlier, ...left } = position;
  const hasMoves = left.moves.length > 0;
  await play({ ...left, ...changes, moves: [], earlier: hasMoves ? [...earlier, left].slice(-MOST_EARLIER) : earlier });
  if (hasMoves) say("This is a new game. Undo brings back the one that you left.");
}

function takeBack() {
  const { moves, earlier } = position;
  const left = moves.length === 0 ? earlier.at(-1) : undefined;
  return play(left ? { ...left, earlier: earlier.slice(0, -1) } : { ...position, moves: moves.slice(0, -1) });
}

/**
 * @param {Position} wanted
 * @param {boolean} [hint]
 */
async function show(wanted, hint = false) {
  const { n, chosen, moves } = wanted;
  pick(null);
  const reply = /** @type {View} */ (await post("play", { kind: game.name, n, ...chosen, moves, hint }));
  if (reply.error) throw new Error(reply.error.message);
  if (n !== position.n) board.clear();
  view = reply;
  position = { ...wanted, moves: moves.slice(0, view.length) };
  arrived = null;
  draw(view);
  if (view.refused) say(`Not allowed: ${view.refused}.`, "refused");
  else if (!view.solved) say(view.hint ? hintInWords(view.hint) : (view.near_miss ?? ""));
  else if (view.length === view.optimum) say("Solved, in the fewest moves there are.", "solved");
  else say("Solved. It can be done in fewer moves.", "solved");
}

/** @param {View} view */
function draw({ picture, spots, solved, hint }) {
  drawnFor = innerWidth;
  board.draw(picture, spots);
  board.hint(hint?.split(" ") ?? []);
  if (solved) board.freeze();
}

/** @param {string} hint */
function hintInWords(hint) {
  const [from, to] = hint.split(" ");
  const [start, end] = [from, to].map((name) => board.spot(name)?.centre ?? [0, 0]);
  const vertical = ["up", "", "down"][1 + Math.sign(Math.round(end[1] - start[1]))];
  const horizontal = ["left", "", "right"][1 + Math.sign(Math.round(end[0] - start[0]))];
  return `Hint: move ${[vertical, horizontal].filter(Boolean).join(" and ")}, from ${from} to ${to}.`;
}

/** @param {string | null} name */
function pick(name) {
  picked = name;
  board.press(name);
}

/**
 * @param {string} from
 * @param {string} to
 */
function move(from, to) {
  return play({ ...position, moves: [...position.moves, `${from} ${to}`] });
}

/**
 * @param {string} from
 * @param {string | null} to
 */
async function drop(from, to) {
  if (view?.solved) return;
  return to === null ? say("Nothing has moved, because you let go between the places.", "refused") : move(from, to);
}

/** @param {string} name */
async function choose(name) {
  const spot = board.spot(name);
  if (!spot || view?.solved) return;
  if (game.handling === "slid") return slide(spot);
  if (picked === name) return pick(null);
  if (picked !== null && !(spot.has_piece && game.handling === "placed")) return move(picked, name);
  if (!spot.has_piece) return say(`${name} is ${spot.content}: first pick what is to move.`);
  say("");
  pick(name);
}

/** @param {import("./board.js").Spot} spot */
async function slide({ name, content, has_piece, only }) {
  // Many click the piece and then the gap, where the piece is by then.
  if (name === arrived?.name && performance.now() < arrived.until) {
    arrived = null;
    return say("");
  }
  if (!has_piece) return say(`${name} is ${content}: click a piece next to it.`);
  if (!only) return say(`The ${content} at ${name} has no gap next to it.`, "refused");
  const patience = view?.hint ? Infinity : SECOND_CLICK;
  await move(name, only);
  arrived = { name: only, until: performance.now() + patience };
}

const undo = () => enqueue(takeBack);
const hint = () => enqueue(() => show(position, true));

size.append(...SIZES.map((n) => new Option(String(n))));
size.addEventListener("change", () => {
  const n = Number(size.value);
  enqueue(() => restart({ n }));
});
for (const { name } of GAMES) {
  element("#tabs", HTMLElement).append(" ", create("a", { href: `#${name}`, textContent: capitalised(name) }));
}
onClick("#undo", undo);
onClick("#hint", hint);
onClick("#restart", () => enqueue(() => restart({})));
addEventListener("storage", ({ key }) => {
  if (key === `game:${game.name}` && !screen.hidden) enqueue(() => show(stored(game)));
});
addEventListener("resize", () => {
  if (innerWidth === drawnFor || !view || screen.hidden) return;
  board.clear();
  draw(view);
  board.press(picked);
});
addEventListener("pageshow", () => enqueue(() => {}));
addEventListener("keydown", (event) => {
  if (screen.hidden || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") pick(null);
  else if (event.key.toLowerCase() === "u") undo();
  else if (event.key.toLowerCase() === "h") hint();
  else return;
  event.preventDefault();
});
