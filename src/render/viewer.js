// Zoom and pan for pictures, and steps one at a time. It imports nothing, since pages to hand out have it inline.

/** In pixels. A picture opens whole, unless a label would be smaller than this. */
const LEGIBLE = 7;
/** It then opens in part, so large that no label is smaller than this, or than it was drawn. */
const READABLE = 11;
const ZOOM_STEP = 1.4;

/** @param {Element} within */
export function addViewers(within) {
  for (const figure of within.querySelectorAll("figure.picture")) {
    const svg = figure.querySelector("svg");
    if (svg) new Viewer(figure, svg);
  }
  for (const steps of within.querySelectorAll(".steps")) addStepper(steps);
}

/** @param {Element} within */
function addStepper(within) {
  const steps = [...within.children];
  if (steps.length < 2) return;
  const bar = Object.assign(document.createElement("div"), { className: "bar" });
  const [back, on] = ["Previous", "Next"].map((textContent) => {
    return bar.appendChild(Object.assign(document.createElement("button"), { textContent }));
  });
  const slider = Object.assign(document.createElement("input"), { type: "range", max: steps.length - 1 });
  /** @param {number} number */
  const show = (number) => {
    slider.valueAsNumber = number;
    for (const [place, step] of steps.entries()) step.classList.toggle("elsewhere", place !== slider.valueAsNumber);
    // A button that is disabled would lose the focus, and with it the arrow keys.
    back.ariaDisabled = String(slider.valueAsNumber === 0);
    on.ariaDisabled = String(slider.valueAsNumber === steps.length - 1);
  };
  back.onclick = () => show(slider.valueAsNumber - 1);
  on.onclick = () => show(slider.valueAsNumber + 1);
  slider.oninput = () => show(slider.valueAsNumber);
  slider.ariaLabel = "Step";
  bar.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && event.target !== slider) show(slider.valueAsNumber + by);
  };
  bar.append(slider);
  within.prepend(bar);
  show(Number(within.getAttribute("data-start")));
}

class Viewer {
  scale = 1;
  /** The width of the window for which the picture was opened. */
  openedFor = 0;
  cue = Object.assign(document.createElement("span"), { className: "aside", textContent: "Drag to see the rest." });
  window = Object.assign(document.createElement("div"), { className: "window", tabIndex: 0 });

  /**
   * @param {Element} figure
   * @param {SVGSVGElement} svg
   */
  constructor(figure, svg) {
    this.figure = figure;
    this.svg = svg;
    this.box = svg.viewBox.baseVal;
    this.window.setAttribute("role", "group");
    this.window.setAttribute("aria-label", "The picture");
    this.window.append(svg);
    figure.replaceChildren(this.toolbar(), this.window);
    this.listen();
    this.open();
  }

  toolbar() {
    const bar = Object.assign(document.createElement("div"), { className: "bar" });
    /** @type {[string, string, () => void][]} */
    const tools = [
      ["−", "Zoom out", () => this.zoom(this.scale / ZOOM_STEP)],
      ["+", "Zoom in", () => this.zoom(this.scale * ZOOM_STEP)],
      ["Fit", "Fit the whole picture", () => this.zoom(this.fitting())],
      ["Full window", "Full window", () => this.enlarge(!this.figure.classList.contains("large"))],
    ];
    for (const [textContent, ariaLabel, onclick] of tools) {
      bar.append(Object.assign(document.createElement("button"), { textContent, ariaLabel, onclick }));
    }
    bar.append(this.cue);
    return bar;
  }

  listen() {
    const { window } = this;
    // On a screen that is hidden, the window has no size yet.
    new ResizeObserver(() => window.offsetWidth !== this.openedFor && requestAnimationFrame(() => this.open())).observe(window);
    window.addEventListener("pointerdown", (event) => {
      if (event.pointerType === "mouse" && event.target !== window) window.setPointerCapture(event.pointerId);
    });
    window.addEventListener("pointermove", (event) => {
      if (window.hasPointerCapture(event.pointerId)) window.scrollBy(-event.movementX, -event.movementY);
    });
    window.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(this.scale * ZOOM_STEP ** -Math.max(-1, Math.min(1, event.deltaY / 50)), event);
    });
    this.figure.addEventListener("keydown", (event) => {
      if (event instanceof KeyboardEvent && event.key === "Escape") this.enlarge(false);
    });
  }

  /** A tree has its root at the origin, and opens there. */
  open() {
    if (this.window.offsetWidth === 0) return;
    this.openedFor = this.window.offsetWidth;
    const sizes = [...this.svg.querySelectorAll("text")].map((text) => Number(text.getAttribute("font-size")));
    const smallest = sizes.reduce((a, b) => Math.min(a, b), Infinity);
    const across = (this.window.offsetWidth - 20) / this.box.width;
    const most = this.figure.classList.contains("large") ? 2 : 1.25;
    const whole = Math.min(this.fitting(), most);
    const isLegible = whole >= Math.min(LEGIBLE / smallest, 1);
    this.zoom(isLegible ? whole : Math.max(Math.min(across, 1), Math.min(READABLE / smallest, 1)));
    const origin = -this.box.x * this.scale - this.window.clientWidth / 2;
    this.window.scrollTo(this.figure.hasAttribute("data-from-origin") ? origin : 0, 0);
  }

  /** @param {boolean} isLarge */
  enlarge(isLarge) {
    if (this.figure.classList.contains("large") === isLarge) return;
    this.figure.classList.toggle("large", isLarge);
    const words = isLarge ? "Close" : "Full window";
    Object.assign(this.figure.querySelector("button:last-of-type") ?? {}, { textContent: words, ariaLabel: words });
    this.open();
  }

  fitting() {
    const height = parseFloat(getComputedStyle(this.window).maxHeight) || this.window.offsetHeight;
    return Math.min((this.window.offsetWidth - 4) / this.box.width, (height - 4) / this.box.height);
  }

  /**
   * The point under the pointer stays where it is, or else the middle.
   * @param {number} scale
   * @param {MouseEvent} [pointer]
   */
  zoom(scale, pointer) {
    const frame = this.window.getBoundingClientRect();
    const x = pointer?.clientX ?? frame.left + frame.width / 2;
    const y = pointer?.clientY ?? frame.top + frame.height / 2;
    const before = this.svg.getBoundingClientRect();
    this.scale = Math.max(Math.min(this.fitting() / 2, 1), Math.min(scale, Math.max(8, this.fitting())));
    this.svg.style.width = `${this.box.width * this.scale}px`;
    this.cue.hidden = this.scale <= this.fitting();
    const after = this.svg.getBoundingClientRect();
    const growth = after.width / before.width;
    this.window.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
  }
}
