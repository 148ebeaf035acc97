// Syntax colours and line numbers, behind a plain textarea.

const KEYWORDS =
  "model end set parameter variable expression constraint binary integer real string minimize maximize solve " +
  "sum prod min max and or xor not forall exist alldiff atleast atmost exactly if then else for do in Write Writep Draw";

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>/\*[^]*?(?:\*/|$)|(?:--|//).*|"[^"]*")`,
    String.raw`(?<text>'(?:[^'\\\n]|\\.)*')`,
    String.raw`(?<keyword>(?:${KEYWORDS.replaceAll(" ", "|")})(?![\p{L}\d_]))`,
    String.raw`(?<number>\d+(?:\.\d+)?(?:e[-+]?\d+)?)`,
    String.raw`\p{L}[\p{L}\d_]*|\s+|[^]`,
  ].join("|"),
  "gu",
);

export class Editor {
  /**
   * @param {HTMLTextAreaElement} input
   * @param {HTMLElement} colours
   */
  constructor(input, colours) {
    this.input = input;
    this.colours = colours;
    input.addEventListener("input", () => this.paint());
    input.addEventListener("scroll", () => this.follow());
  }

  /** @param {string} text */
  show(text) {
    this.input.value = text;
    this.input.scrollTo(0, 0);
    this.paint();
  }

  paint() {
    const lines = document.createDocumentFragment();
    const newLine = () => lines.appendChild(Object.assign(document.createElement("div"), { className: "line" }));
    let line = newLine();
    for (const match of this.input.value.matchAll(TOKEN)) {
      const className = Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0];
      match[0].split("\n").forEach((textContent, index) => {
        if (index > 0) line = newLine();
        line.append(className ? Object.assign(document.createElement("span"), { className, textContent }) : textContent);
      });
    }
    this.colours.replaceChildren(lines);
    this.follow();
  }

  follow() {
    this.colours.scrollTo(this.input.scrollLeft, this.input.scrollTop);
  }

  /** @param {number | null} number the line of an error, from 1 */
  mark(number) {
    this.colours.querySelector(".faulty")?.classList.remove("faulty");
    const line = number ? this.colours.children[number - 1] : null;
    if (line instanceof HTMLElement) {
      line.classList.add("faulty");
      this.input.scrollTop = line.offsetTop - this.input.clientHeight / 2;
    }
  }
}
