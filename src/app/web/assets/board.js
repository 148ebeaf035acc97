// A game's board: the program's picture, with a button on each spot, for the pointer and the keys.

import { create, element } from "./shared.js";

/**
 * @typedef {object} Spot
 * @property {string} name
 * @property {number[]} centre
 * @property {number[]} size
 * @property {string} content
 * @property {boolean} has_piece
 * @property {string | null} only
 */

/** In pixels. A board that would have smaller targets scrolls instead. */
const LEAST_TARGET = 44;
/** A pointer that moves less has only slipped during a click. */
const LEAST_DRAG = 16;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  frame = element("#board", HTMLElement);
  /** @type {Map<string, {spot: Spot, button: HTMLElement}>} */
  targets = new Map();
  focused = "";
  /** It stays the same for a whole game. @type {{scale: number, corner: number[]} | null} */
  layout = null;

  /**
   * @param {(name: string) => void} onChoose
   * @param {(from: string, to: string | null) => void} onDrag `to` is null between the spots
   */
  constructor(onChoose, onDrag) {
    this.onChoose = onChoose;
    this.onDrag = onDrag;
    this.frame.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(ARROWS, event.key) || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.moveFocus(ARROWS[event.key]);
    });
  }

  clear() {
    this.frame.replaceChildren();
    this.targets.clear();
    this.layout = null;
    element("#more", HTMLElement).hidden = true;
  }

  /**
   * @param {string} picture
   * @param {Spot[]} spots
   */
  draw(picture, spots) {
    const parsed = new DOMParser().parseFromString(picture, "image/svg+xml");
    const svg = element("svg", SVGSVGElement, parsed);
    const { x, y, width, height } = svg.viewBox.baseVal;
    const smallest = Math.min(...spots.flatMap((spot) => spot.size));
    const fitting = Math.min((this.frame.offsetWidth - 20) / width, (0.62 * innerHeight) / height, 2.2);
    const scale = this.layout?.scale ?? Math.max((LEAST_TARGET + 0.1) / smallest, fitting);

    const sheet = create("div");
    setPixels(sheet, { width: width * scale, height: height * scale });
    sheet.append(svg);
    this.targets.clear();
    for (const spot of spots) {
      const button = this.buttonFor(spot);
      const [across, down] = spot.size.map((length) => length * scale);
      const [left, top] = [(spot.centre[0] - x) * scale - across / 2, (spot.centre[1] - y) * scale - down / 2];
      setPixels(button, { left, top, width: across, height: down });
      this.targets.set(spot.name, { spot, button: sheet.appendChild(button) });
    }
    this.replaceSheet(sheet, { scale, corner: [x, y] });
  }

  /**
   * What was in sight stays there, although the board may have grown.
   * @param {HTMLElement} sheet
   * @param {{scale: number, corner: number[]}} layout
   */
  replaceSheet(sheet, layout) {
    const { frame, layout: before } = this;
    const hadFocus = frame.contains(document.activeElement);
    const scrolled = [frame.scrollLeft, frame.scrollTop];
    frame.replaceChildren(sheet);
    const [left, top] = before
      ? scrolled.map((length, axis) => length + (before.corner[axis] - layout.corner[axis]) * layout.scale)
      : [(frame.scrollWidth - frame.clientWidth) / 2, 0];
    frame.scrollTo(left, top);
    frame.classList.toggle("scrolls", frame.scrollWidth > frame.clientWidth);
    const isCutOff = frame.scrollWidth > frame.clientWidth || frame.scrollHeight > frame.clientHeight;
    element("#more", HTMLElement).hidden = !isCutOff;
    this.layout = layout;
    const firstPiece = [...this.targets.values()].find(({ spot }) => spot.has_piece)?.spot.name;
    this.focus(this.targets.has(this.focused) ? this.focused : (firstPiece ?? ""), hadFocus);
  }

  /** @param {Spot} spot */
  buttonFor({ name, content, has_piece }) {
    const label = `${name}: ${content}`;
    const button = create("button", { className: "spot", ariaLabel: label, title: label, ariaDisabled: "false" });
    button.dataset.name = name;
    button.addEventListener("click", () => {
      this.focus(name, true);
      this.onChoose(name);
    });
    button.addEventListener("pointerdown", (event) => {
      const scrolls = event.pointerType !== "mouse" && button.ariaPressed !== "true";
      if (has_piece && event.button === 0 && !scrolls) this.drag(name, button, event);
    });
    return button;
  }

  /**
   * A copy of the button follows the pointer. If that ends where it began, it is a click.
   * @param {string} from
   * @param {HTMLElement} button
   * @param {PointerEvent} start
   */
  drag(from, button, start) {
    const ghost = create("div", { className: "spot dragged" });
    ghost.style.cssText = button.style.cssText;
    const dragging = new AbortController();
    const { signal } = dragging;
    signal.addEventListener("abort", () => ghost.remove());
    /** @param {PointerEvent} event */
    const move = (event) => {
      const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (Math.hypot(dx, dy) > LEAST_DRAG) button.after(ghost);
      ghost.style.translate = `${dx}px ${dy}px`;
    };
    /** @param {PointerEvent} event */
    const drop = (event) => {
      dragging.abort();
      const to = document.elementFromPoint(event.clientX, event.clientY)?.getAttribute("data-name") ?? null;
      if (to === from) return;
      const hasSlipped = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) <= LEAST_DRAG;
      if (!hasSlipped) this.onDrag(from, to);
      // The browser makes no click of a mouse that has left the button.
      else if (event.pointerType === "mouse") this.onChoose(from);
    };
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", drop, { signal });
    addEventListener("pointercancel", () => dragging.abort(), { signal });
  }

  /** @param {string} name */
  spot(name) {
    return this.targets.get(name)?.spot;
  }

  /** @param {string | null} name */
  press(name) {
    for (const [other, { button }] of this.targets) button.ariaPressed = String(other === name);
  }

  /** @param {string[]} names */
  hint(names) {
    for (const name of names.toReversed()) {
      const button = this.targets.get(name)?.button;
      button?.classList.add("hinted");
      button?.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }

  freeze() {
    for (const { button } of this.targets.values()) button.ariaDisabled = "true";
  }

  /**
   * @param {string} name
   * @param {boolean} takeFocus
   */
  focus(name, takeFocus) {
    this.focused = name;
    for (const [other, { button }] of this.targets) button.tabIndex = other === name ? 0 : -1;
    if (takeFocus) this.targets.get(name)?.button.focus({ preventScroll: true });
  }

  /** @param {number[]} direction */
  moveFocus([dx, dy]) {
    const from = this.spot(this.focused)?.centre ?? [0, 0];
    const ahead = [...this.targets.values()].flatMap(({ spot, button }) => {
      const [x, y] = [spot.centre[0] - from[0], spot.centre[1] - from[1]];
      const [along, aside] = [x * dx + y * dy, Math.abs(x * dy + y * dx)];
      return along > 1 ? [{ name: spot.name, button, distance: along + 2 * aside }] : [];
    });
    const nearest = ahead.sort((a, b) => a.distance - b.distance)[0];
    if (!nearest) return;
    this.focus(nearest.name, true);
    nearest.button.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

/**
 * @param {HTMLElement} target
 * @param {Record<string, number>} lengths
 */
function setPixels(target, lengths) {
  for (const [name, length] of Object.entries(lengths)) target.style.setProperty(name, `${length}px`);
}
