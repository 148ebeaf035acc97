// Steps through a puzzle's solution. Each frame takes some pieces from one pose to another.

/** @typedef {{at: number[], look: number, from: number[]}} Pose */
/** @typedef {{changes: {piece: number, before: Pose, after: Pose}[], caption: string}} Frame */

/** In milliseconds. */
const GLIDE = 350;
const BETWEEN_MOVES = 700;

/** @param {Element} within */
export function addPlayer(within) {
  const player = within.querySelector("#player");
  if (player) new Player(player).listen();
}

class Player {
  shown = 0;
  timer = 0;

  /** @param {Element} player */
  constructor(player) {
    /** @type {{frames: Frame[], looks: string[]}} */
    this.film = JSON.parse(player.getAttribute("data-film") ?? "");
    this.pieces = player.querySelectorAll(".piece");
    this.part = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (player.querySelector(`#${id}`));
  }

  listen() {
    this.part("play").addEventListener("click", () => {
      if (this.timer) return this.pause();
      this.part("play").textContent = "Pause";
      this.timer = setInterval(() => this.show(this.shown + 1), BETWEEN_MOVES);
      this.show(this.shown === this.film.frames.length ? 0 : this.shown + 1);
    });
    this.part("back").addEventListener("click", () => this.jump(this.shown - 1));
    this.part("forward").addEventListener("click", () => this.jump(this.shown + 1));
    this.part("slider").addEventListener("input", () => this.jump(this.part("slider").valueAsNumber));
  }

  /**
   * @param {number} number
   * @param {Pose} pose
   * @param {boolean} glides
   */
  place(number, { at, look, from }, glides) {
    const piece = this.pieces[number];
    for (const animation of piece.getAnimations()) animation.finish();
    piece.setAttribute("transform", `translate(${at.join(" ")})`);
    piece.innerHTML = this.film.looks[look];
    const transform = [from, at].map(([x, y]) => `translate(${x}px, ${y}px)`);
    if (glides) piece.animate({ transform }, { duration: GLIDE, easing: "ease-in-out" });
  }

  /** @param {number} wanted */
  show(wanted) {
    const { frames } = this.film;
    const target = Math.max(0, Math.min(frames.length, wanted));
    const glides = Math.abs(target - this.shown) === 1 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    for (; this.shown < target; this.shown++) {
      for (const { piece, after } of frames[this.shown].changes) this.place(piece, after, glides);
    }
    for (; this.shown > target; this.shown--) {
      for (const { piece, before } of frames[this.shown - 1].changes) this.place(piece, before, glides);
    }
    this.part("slider").value = String(target);
    const caption = target === 0 ? "Start" : `Move ${target} of ${frames.length}: ${frames[target - 1].caption}`;
    this.part("caption").textContent = caption;
    if (target === frames.length) this.pause();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.part("play").textContent = "Play";
  }

  /** @param {number} wanted */
  jump(wanted) {
    this.pause();
    this.show(wanted);
  }
}
