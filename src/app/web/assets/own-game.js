// Plays a puzzle file in the place of the answer. The program draws each position, with its legal moves.

/** @typedef {{moves: string[], hint: boolean, knows_the_optimum: boolean}} Turn */

/** @type {Turn} */
export const FIRST_TURN = { moves: [], hint: false, knows_the_optimum: false };

/** Of the game that is on the page, if it is known. @type {string | undefined} */
let optimum;

/**
 * Makes the controls of a position work.
 * @param {Element} within
 * @param {Turn} turn the one that led there
 * @param {(turn: Turn) => void} send
 */
export function addGame(within, turn, send) {
  const game = within.querySelector("#own-game");
  if (!(game instanceof HTMLElement)) return;
  if (!turn.knows_the_optimum) optimum = game.dataset.optimum;
  const moves = turn.moves.slice(0, Number(game.dataset.length));
  game.querySelector(".score")?.replaceChildren(score(game.dataset));
  game.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    const { move, undo, hint, restart } = target.dataset;
    const kept = restart === undefined ? moves.slice(0, undo === undefined ? undefined : -1) : [];
    send({ moves: move ? [...kept, move] : kept, hint: hint !== undefined, knows_the_optimum: true });
  });
  // The button that had the focus is gone.
  const next = game.querySelector("button.primary") ?? game.querySelector("button:enabled");
  if (turn.knows_the_optimum && next instanceof HTMLElement) next.focus({ preventScroll: true });
}

/** @param {DOMStringMap} position */
function score({ length, cost, solved }) {
  const spent = `Moves: ${length}.` + (cost === length ? "" : ` Cost: ${cost}.`);
  if (solved !== undefined && cost === optimum) return `Solved, and nothing is better. ${spent}`;
  return `${solved === undefined ? "" : "Solved. "}${spent}` + (optimum ? ` The optimum is ${optimum}.` : "");
}
