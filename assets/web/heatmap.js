// The heatmap. Plotly draws the cells. The labels are HTML, because Plotly needs most of a second
// to lay out a hundred ticks and they could not light up.
import { clamp, element, labels, place, sizesInEms } from "./elements.js";

const SLANT = Math.PI / 4;
const GAP = 6;

export class Heatmap {
  constructor(data) {
    this.data = data;
    this.columns = labels(data.source, "column", (lines) => lines);
    this.rows = labels(data.target, "row", (lines) => [lines.join(" · ")]);
    this.plot = element("div", "nz-plot");
    this.cursor = Object.assign(element("div", "nz-cursor"), { hidden: true });
    this.cells = element("div", "nz-cells", this.cursor);
    this.board = element("div", "nz-heatmap", ...this.columns, ...this.rows, this.plot, this.cells);
    this.node = Object.assign(element("div", "nz-scroll", this.board), { tabIndex: -1 });
  }

  get ems() {
    return (this.measured ??= [this.data.source.order.map((i) => this.columns[i]), this.rows].map(sizesInEms));
  }

  // Fits the cells into `width` × `height` where they can stay readable, with room for the rows of
  // any of its `peers`. Returns the size taken.
  layOut(width, height, scale, peers) {
    const across = this.columns.length;
    const down = Math.max(...peers.map(({ rows }) => rows.length));
    const { widths, height: thick } = this.ems[0];
    const rowWidth = Math.max(...peers.flatMap(({ ems }) => ems[1].widths));
    const rowHeight = Math.max(...peers.map(({ ems }) => ems[1].height));
    // A level label may reach over its neighbour's cell if that neighbour's label is short.
    const pitch = Math.max(...widths.map((ems, i) => (ems + (widths[i + 1] ?? ems)) / 2));
    const glossed = rowHeight > 2;
    const fit = (size) => {
      const font = size * scale;
      const left = Math.max(rowWidth, widths[0] / 2 - pitch / 2) * font + GAP;
      const level = Math.floor((width - left) / across) >= pitch * font;
      const reach = level ? 0 : Math.max(...widths) * font * Math.sin(SLANT);
      const top = reach + font * (thick + 0.2);
      const [leastTall, leastWide] = [(glossed ? 1.05 : 0.87) * rowHeight * font, level ? 0 : 0.94 * thick * font];
      const roomDown = Math.min(Math.floor((height - top) / down), 56 * scale);
      const tall = Math.ceil(Math.max(roomDown, leastTall));
      const roomy = Math.ceil(Math.max(tall * 1.6, level ? pitch * font + 2 * GAP : 3 * font, leastWide));
      const roomAcross = Math.min(Math.floor((width - left - reach) / across), roomy);
      const wide = Math.ceil(Math.max(roomAcross, leastWide));
      return { size, font, left, top, reach, level, tall, wide, fits: roomDown >= leastTall && roomAcross >= leastWide };
    };
    const sizes = [20, 18, 16, 15, 14, 13, 12].filter((size) => size >= 15 || !glossed).map(fit);
    const best =
      sizes.find(({ fits, level, size }) => fits && level && size >= 14) ??
      sizes.find(({ fits, size }) => fits && size <= 16) ??
      sizes.at(-1);
    const { font, left, top, reach, level, tall, wide } = best;
    Object.assign(this, { tall, wide, gap: Math.max(1, Math.round(scale)) });

    const whole = { width: left + across * wide + reach, height: top + this.rows.length * tall };
    place(this.board, { ...whole, fontSize: font });
    this.board.classList.toggle("nz-level", level);
    const box = { left, top, width: across * wide, height: this.rows.length * tall };
    place(this.plot, box);
    place(this.cells, box);
    this.data.source.order.forEach((column, position) => {
      const node = this.columns[column];
      place(node, { left: left + (position + 0.5) * wide, top: top - font * (level ? thick + 0.2 : 0.94 * thick) });
      node.style.transformOrigin = `0 ${(thick * font) / 2}px`;
      node.style.transform = level ? "translateX(-50%)" : `rotate(${-SLANT}rad)`;
    });
    this.rows.forEach((node, row) => place(node, { right: whole.width - left + GAP, top: top + (row + 0.5) * tall }));
    // A right-to-left sentence that overflows opens at its first word.
    if (this.data.source.dir === "rtl") this.node.scrollLeft = whole.width;
    return { ...whole, font };
  }

  async paint(colours) {
    await Heatmap.library;
    const { weights, source, measure } = this.data;
    const trace = {
      type: "heatmap",
      z: weights.map((row) => source.order.map((column) => row[column])),
      colorscale: colours.map((colour, i) => [i / (colours.length - 1), colour]),
      zmin: measure === "attention" ? 0 : -1,
      zmax: 1,
      xgap: this.gap,
      ygap: this.gap,
      showscale: false,
    };
    const layout = {
      width: this.columns.length * this.wide,
      height: this.rows.length * this.tall,
      margin: { l: 0, r: 0, t: 0, b: 0 },
      xaxis: { visible: false },
      yaxis: { visible: false, autorange: "reversed" },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
    };
    return Plotly.react(this.plot, [trace], layout, { staticPlot: true });
  }

  cellAt({ clientX, clientY }) {
    const { left, top } = this.cells.getBoundingClientRect();
    const position = clamp(Math.floor((clientX - left) / this.wide), 0, this.columns.length - 1);
    const row = clamp(Math.floor((clientY - top) / this.tall), 0, this.rows.length - 1);
    return { row, column: this.data.source.order[position] };
  }

  // Outlines a cell, a row or a column, and leaves only the first `shown` rows in view.
  mark(focus, shown) {
    this.plot.style.clipPath = shown < this.rows.length ? `inset(0 0 ${100 * (1 - shown / this.rows.length)}%)` : "";
    this.cursor.hidden = !focus;
    if (!focus) return;
    const { row, column } = focus;
    place(this.cursor, {
      left: column === null ? 0 : this.data.source.order.indexOf(column) * this.wide,
      width: (column === null ? this.columns.length : 1) * this.wide,
      top: (row ?? 0) * this.tall,
      height: (row === null ? this.rows.length : 1) * this.tall,
    });
  }
}
