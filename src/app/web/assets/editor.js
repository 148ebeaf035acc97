// Syntax colours and line numbers, behind a plain textarea.

import { create } from "./shared.js";

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>/\*[^]*?(?:\*/|$)|(?:--|//).*|"[^"]*")`,
    String.raw`(?<text>'(?:[^'\\\n]|\\.)*')`,
    String.raw`(?<number>\d+(?:\.\d+)?(?:e[-+]?\d+)?)`,
    String.raw`[\p{L}_][\p{L}\d_]*|\s+|[^]`,
  ].join("|"),
  "gu",
);

/** A line's pieces, each with its class. @typedef {[string, string][]} Line */

export class Editor {
  /** The lines that are painted, as JSON. @type {string[]} */
  painted = [];

  /**
   * @param {HTMLTextAreaElement} input
   * @param {HTMLElement} colours
   * @param {string[]} keywords
   */
  constructor(input, colours, keywords) {
    this.input = input;
    this.colours = colours;
    this.keywords = new Set(keywords);
    this.frame = /** @type {HTMLElement} */ (input.closest(".editor"));
    input.addEventListener("input", () => this.paint());
    // It is the frame that scrolls.
    input.addEventListener("scroll", () => input.scrollTo(0, 0));
  }

  /** @param {string} text */
  show(text) {
    if (this.input.value !== text) this.input.value = text;
    this.paint();
  }

  lines() {
    /** @type {Line[]} */
    const lines = [[]];
    for (const match of this.input.value.matchAll(TOKEN)) {
      const group = Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0];
      const kind = group ?? (this.keywords.has(match[0]) ? "keyword" : "");
      for (const [index, piece] of match[0].split("\n").entries()) {
        if (index > 0) lines.push([]);
        const line = lines[lines.length - 1];
        const last = line.at(-1);
        if (last?.[0] === kind) last[1] += piece;
        else if (piece !== "") line.push([kind, piece]);
      }
    }
    return lines;
  }

  /** Replaces only the lines from the first change to the last. */
  paint() {
    this.mark(null);
    const lines = this.lines();
    const [before, after] = [this.painted, lines.map((line) => JSON.stringify(line))];
    const shorter = Math.min(before.length, after.length);
    let head = 0;
    while (head < shorter && before[head] === after[head]) head++;
    let tail = 0;
    while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

    const fresh = document.createDocumentFragment();
    for (const line of lines.slice(head, after.length - tail)) {
      const row = fresh.appendChild(create("div", { className: "line" }));
      for (const [className, textContent] of line) {
        row.append(className ? create("span", { className, textContent }) : textContent);
      }
    }
    const changed = new Range();
    changed.setStart(this.colours, head);
    changed.setEnd(this.colours, before.length - tail);
    changed.deleteContents();
    changed.insertNode(fresh);
    this.painted = after;
  }

  /** @param {number | null} number the line of an error, from 1 */
  mark(number) {
    this.colours.querySelector(".faulty")?.classList.remove("faulty");
    const line = number ? this.colours.children[number - 1] : null;
    if (line instanceof HTMLElement) {
      line.classList.add("faulty");
      this.frame.scrollTop = line.offsetTop - this.frame.clientHeight / 2;
    }
  }
}
