// One sentence pair with its heatmap and lines, all linked in the browser.
// `data` is what nmt.figures.diagram.diagram returns.
import { clamp, element, sentence } from "./elements.js";
import { describe, moved, same, strengths } from "./focus.js";
import { Heatmap } from "./heatmap.js";
import { Lines } from "./lines.js";

const HELP = "Point at a word or a cell. A click pins it, and the arrow keys move it.";
const SIDE_BY_SIDE = 640;
// The part of the window's height that the page needs above and below the figure.
const PAGE_CHROME = 285;

function load(tag, attribute, path, more) {
  return new Promise((onload, onerror) => {
    const address = { [attribute]: new URL(path, import.meta.url) };
    document.head.append(Object.assign(element(tag), address, more, { onload, onerror }));
  });
}

const ready = Promise.all([
  load("script", "src", "../plotly/plotly.min.js"),
  load("link", "href", "attention.css", { rel: "stylesheet" }),
  ...["", " Arabic", " Devanagari"].map((script) => document.fonts.load(`1em "Noto Sans${script}"`)),
]);

const figures = new Set();

class Figure {
  constructor(data) {
    this.data = data;
    this.heatmap = new Heatmap(data);
    this.lines = new Lines(data);
    this.pinned = this.hovered = null;

    const source = sentence(data.source, "column", "nz-source");
    const target = sentence(data.target, "row", "nz-target");
    this.sentences = element("div", "nz-sentences", source, target);
    this.views = element("div", "nz-views", this.heatmap.node, this.lines.node);
    this.lines.node.hidden = data.compact;
    this.readout = Object.assign(element("div", "nz-readout", HELP), { ariaLive: "polite" });
    this.scale = element("i");
    const legend = element("div", "nz-legend", "attention 0", this.scale, "100%");
    const footer = element("div", "nz-footer", this.readout, legend);
    this.node = element("div", "nz-figure", this.sentences, this.views, footer);
    Object.assign(this.node, { tabIndex: 0, role: "group", ariaLabel: "Attention heatmap" });
    this.words = [...this.node.querySelectorAll("[data-row], [data-column]")];

    const on = (type, listener) => this.node.addEventListener(type, listener);
    on("pointermove", (event) => event.pointerType !== "touch" && this.hover(this.focusAt(event)));
    on("pointerleave", () => this.hover(null));
    on("click", (event) => {
      const focus = this.focusAt(event);
      this.pin(same(focus, this.pinned) ? null : focus);
    });
    on("keydown", (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const next = event.key === "Escape" ? null : moved(data, this.pinned ?? this.hovered, event.key);
      if (next === undefined) return;
      event.preventDefault();
      this.pin(next);
      this.heatmap.cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    on("transitionend", (event) => event.target === this.node && this.draw());
    this.resizes = new ResizeObserver(() => {
      if (!this.node.isConnected) this.dispose();
      else if (this.views.clientWidth !== this.width) this.draw();
    });
    this.resizes.observe(this.node);
    figures.add(this);
  }

  async draw() {
    const width = (this.width = this.views.clientWidth);
    if (!width) return;
    const { reserved, compact } = this.data;
    const height = Math.max(260, innerHeight - PAGE_CHROME - reserved - this.sentences.offsetHeight);
    const beside = width >= SIDE_BY_SIDE && !compact;
    const linesWidth = beside ? clamp(width * 0.28, 230, 420) : Math.min(width, 420);
    const taken = this.heatmap.layOut(beside ? width - linesWidth - 32 : width, height);
    const words = Math.max(this.lines.columns.length, this.lines.rows.length);
    const roomy = Math.min(height, 26 * words);
    const least = Math.max(beside ? taken.height : 0, roomy);
    if (!compact) this.lines.layOut(linesWidth, least, Math.max(taken.font, 14));
    const dark = getComputedStyle(this.node).colorScheme === "dark";
    const colours = this.data.scales[dark ? "dark" : "light"];
    this.scale.style.background = `linear-gradient(to right, ${colours})`;
    this.light();
    await this.heatmap.paint(colours);
    this.node.dataset.drawn = "";
  }

  focusAt(event) {
    if (event.target === this.heatmap.cells) return this.heatmap.cellAt(event);
    const { row, column } = event.target.dataset;
    if (row === undefined && column === undefined) return null;
    return { row: row === undefined ? null : +row, column: column === undefined ? null : +column };
  }

  hover(focus) {
    if (same(focus, this.hovered)) return;
    this.hovered = focus;
    this.light();
    if (this.data.compact) this.share(focus);
  }

  // Lights the same source word in the other figures of the same sentence.
  share(focus) {
    const { column } = strengths(this.data, focus);
    const shared = focus && { row: null, column: column.indexOf(Math.max(...column)) };
    const words = ({ data }) => JSON.stringify(data.source.runs);
    for (const other of figures) {
      if (other === this || words(other) !== words(this) || same(shared, other.hovered)) continue;
      other.hovered = shared;
      other.light();
    }
  }

  pin(focus) {
    this.pinned = focus;
    this.hovered = null;
    this.light();
  }

  light() {
    const focus = this.hovered ?? this.pinned;
    const lit = strengths(this.data, focus);
    for (const node of this.words) {
      const kind = "row" in node.dataset ? "row" : "column";
      const index = +node.dataset[kind];
      node.style.setProperty("--lit", lit[kind][index]);
      node.classList.toggle("nz-chosen", this.pinned?.[kind] === index);
    }
    this.heatmap.mark(focus);
    this.lines.mark(focus);
    this.node.classList.toggle("nz-active", Boolean(focus));
    const note = focus && same(focus, this.pinned) ? " · pinned, Esc lets go" : "";
    this.readout.replaceChildren(...(focus ? describe(this.data, focus) : [HELP]), note);
  }

  dispose() {
    figures.delete(this);
    this.resizes.disconnect();
    Plotly.purge(this.heatmap.plot);
    this.node.remove();
  }
}

const mounted = new WeakMap();

// Draws `data` in `parent`, in place of what was there. The same data again keeps the pin.
export async function mount(parent, data) {
  await ready;
  const identity = JSON.stringify(data);
  const before = mounted.get(parent);
  if (before?.identity === identity && before.figure.node.isConnected) return;
  before?.figure.dispose();
  const figure = new Figure(data);
  mounted.set(parent, { identity, figure });
  parent.append(figure.node);
  await figure.draw();
}
