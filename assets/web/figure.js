// A slide: one panel or several side by side, all linked in the browser.
// `slide` is what nmt.figures.diagram.diagram returns.
import { element } from "./elements.js";
import { carried, describe, moved, same, sameWords } from "./focus.js";
import { Panel } from "./panel.js";

const HELP = "Point at a word or a cell. A click pins it, and the arrow keys move it.";
const USUAL_FONT = 15;
const NARROWEST_PANEL = 280;

export class Figure {
  // `room` gives the height to fit into, in pixels. A figure that `shrinks` never exceeds it.
  constructor(slide, room, shrinks = false) {
    Object.assign(this, { slide, room, shrinks, pinned: null, hovered: null, shown: Infinity });
    const alone = slide.panels.length === 1;
    this.panels = slide.panels.map((data) => new Panel(data, alone));
    const [first] = this.panels;
    this.oneSource = this.panels.every(({ data }) => sameWords(data.source, first.data.source));
    if (this.oneSource && !alone) this.panels.forEach(({ source }) => source.remove());

    this.grid = element("div", "nz-panels", ...this.panels.map(({ node }) => node));
    this.readout = Object.assign(element("div", "nz-readout"), { ariaLive: "polite" });
    const measures = new Set(slide.panels.filter(({ weights }) => weights).map(({ measure }) => measure));
    this.bars = [...measures].map((measure) => [measure, element("i")]);
    const legends = this.bars.map(([measure, bar]) =>
      element("div", "nz-legend", `${measure} ${measure === "attention" ? "0" : "−100%"}`, bar, "100%"),
    );
    this.node = element(
      "div",
      `nz-figure ${alone ? "nz-alone" : "nz-several"}`,
      slide.caption ? Object.assign(element("p", "nz-caption", slide.caption), { dir: "auto" }) : "",
      this.oneSource && !alone ? first.source : "",
      this.grid,
      element("div", "nz-footer", this.readout, slide.footnote, ...legends),
    );
    this.listen();
  }

  get words() {
    return Math.max(...this.slide.panels.map(({ target }) => target.labels.length));
  }

  listen() {
    const on = (type, listener) => this.node.addEventListener(type, listener);
    on("pointermove", (event) => event.pointerType !== "touch" && this.hover(this.focusAt(event)));
    on("pointerleave", () => this.hover(null));
    on("click", (event) => {
      const focus = this.focusAt(event);
      this.pin(same(focus, this.pinned) && focus?.panel === this.pinned?.panel ? null : focus);
    });
    on("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const panel = this.panelAt(event);
      const from = [this.pinned, this.hovered].find((focus) => focus?.panel === panel);
      const next = event.key === "Escape" && this.pinned ? null : moved(panel.data, from, event.key);
      if (next === undefined) return;
      event.preventDefault();
      this.pin(next && { ...next, panel });
      panel.map.cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    on("transitionend", (event) => event.target === this.node && !this.shrinks && this.draw());
    this.resizes = new ResizeObserver(() => {
      if (!this.node.isConnected) this.dispose();
      else if (this.node.clientWidth !== this.width) this.draw();
    });
    this.resizes.observe(this.node);
  }

  draw() {
    if (!(this.width = this.node.clientWidth)) return;
    this.light();
    this.node.style.fontSize = "";
    for (let tries = 12; !this.layOut() && this.shrinks && tries; tries--) {
      this.node.style.fontSize = `${0.9 * parseFloat(getComputedStyle(this.node).fontSize)}px`;
    }
    this.light();
    const theme = getComputedStyle(this.node).colorScheme === "dark" ? "dark" : "light";
    const colours = (plain) => this.slide.scales[plain ? "plain" : "signed"][theme];
    for (const [measure, bar] of this.bars) {
      bar.style.background = `linear-gradient(to right, ${colours(measure === "attention")})`;
    }
    for (const { map, data } of this.panels) map.paint(colours(data.weights && data.measure === "attention"));
    this.node.dataset.drawn = "";
  }

  // Returns whether everything fits without scrolling.
  layOut() {
    const scale = parseFloat(getComputedStyle(this.node).fontSize) / USUAL_FONT;
    const count = this.panels.length;
    const most = this.shrinks ? count : Math.max(1, Math.floor(this.grid.clientWidth / NARROWEST_PANEL));
    const across = Math.ceil(count / Math.ceil(count / most));
    this.grid.style.gridTemplateColumns = `repeat(${across}, minmax(0, 1fr))`;
    const rows = this.panels.filter((_, index) => index % across === 0);
    const around = rows.reduce((rest, { views }) => rest - views.offsetHeight, this.node.offsetHeight);
    const height = Math.max(this.shrinks ? 0 : 250, (this.room() - around) / rows.length - 14 * scale);
    const maps = this.panels.filter(({ data }) => data.weights).map(({ map }) => map);
    for (const panel of this.panels) panel.layOut(height, scale, this.oneSource ? maps : [panel.map]);
    const scrolls = maps.some(({ node }) => node.scrollWidth > node.clientWidth + 1);
    return !scrolls && this.node.offsetHeight <= this.room() + 1;
  }

  panelAt({ target }) {
    return this.panels.find(({ node }) => node.contains(target)) ?? this.panels[0];
  }

  focusAt(event) {
    const panel = this.panelAt(event);
    if (event.target === panel.map.cells) return { ...panel.map.cellAt(event), panel };
    const { row, column } = event.target.closest("[data-row], [data-column]")?.dataset ?? {};
    if (row === undefined && column === undefined) return null;
    return { row: row === undefined ? null : +row, column: column === undefined ? null : +column, panel };
  }

  hover(focus) {
    if (same(focus, this.hovered) && focus?.panel === this.hovered?.panel) return;
    this.hovered = focus;
    this.light();
  }

  pin(focus) {
    Object.assign(this, { pinned: focus, hovered: null });
    this.light();
  }

  // Shows the first `count` target words, with the newest lit. Past the last, it shows them all.
  reveal(count) {
    this.shown = count;
    this.pin(null);
  }

  light() {
    const writing = ({ data }) =>
      this.shown >= 1 && this.shown <= data.target.labels.length ? { row: this.shown - 1, column: null } : null;
    const pointed = this.hovered ?? this.pinned;
    for (const panel of this.panels) {
      const focus = pointed ? carried(pointed.panel.data, pointed, panel.data) : writing(panel);
      panel.light(focus, this.pinned?.panel === panel ? this.pinned : null, this.shown);
    }
    const panel = pointed?.panel ?? this.panels.find((each) => each.data.weights && writing(each));
    const focus = pointed ?? (panel && writing(panel));
    this.node.classList.toggle("nz-active", Boolean(focus));
    const note = pointed && pointed === this.pinned ? " · pinned, Esc lets go" : "";
    const idle = this.shrinks || !this.bars.length ? "" : HELP;
    this.readout.replaceChildren(...(focus ? describe(panel.data, focus) : [idle]), note);
  }

  dispose() {
    this.resizes.disconnect();
    this.node.remove();
  }
}
