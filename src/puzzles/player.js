// Steps through a solution. Each frame moves one piece from one pose to another.

/** @typedef {{at: number[], look: number}} Pose */
/** @typedef {{frames: {piece: number, before: Pose, after: Pose, caption: string}[], looks: string[]}} Film */

const player = /** @type {HTMLElement} */ (document.getElementById("player"));
const slider = /** @type {HTMLInputElement} */ (document.getElementById("slider"));
const [back, play, forward, caption] = ["back", "play", "forward", "caption"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);
const pieces = /** @type {NodeListOf<SVGElement>} */ (player.querySelectorAll(".piece"));
/** @type {Film} */
const { frames, looks } = JSON.parse(player.dataset.film ?? "");

let shown = 0;
let timer = 0;

/**
 * @param {number} piece
 * @param {Pose} pose
 */
function place(piece, { at, look }) {
  pieces[piece].style.transform = `translate(${at[0]}px,${at[1]}px)`;
  pieces[piece].innerHTML = looks[look];
}

/** @param {number} wanted */
function show(wanted) {
  const target = Math.max(0, Math.min(frames.length, wanted));
  for (; shown < target; shown++) place(frames[shown].piece, frames[shown].after);
  for (; shown > target; shown--) place(frames[shown - 1].piece, frames[shown - 1].before);
  slider.value = String(shown);
  caption.textContent = shown === 0 ? "Start" : `Move ${shown} of ${frames.length}: ${frames[shown - 1].caption}`;
  if (shown === frames.length) pause();
}

function pause() {
  clearInterval(timer);
  timer = 0;
  play.textContent = "Play";
}

/** @param {number} wanted */
function jump(wanted) {
  pause();
  show(wanted);
}

play.addEventListener("click", () => {
  if (timer) return pause();
  play.textContent = "Pause";
  timer = setInterval(() => show(shown + 1), 600);
  show(shown === frames.length ? 0 : shown + 1);
});
back.addEventListener("click", () => jump(shown - 1));
forward.addEventListener("click", () => jump(shown + 1));
slider.addEventListener("input", () => jump(slider.valueAsNumber));
