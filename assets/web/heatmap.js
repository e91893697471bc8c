// The heatmap. Plotly draws the cells. The labels are HTML, because Plotly needs most of a second
// to lay out a hundred ticks and they could not light up.
import { clamp, element, labels, place, widthsInEms } from "./elements.js";

const SLANT = Math.PI / 4;
const SMALLEST_CELL = 17;
const GAP = 6;

export class Heatmap {
  constructor(data) {
    this.data = data;
    this.columns = labels(data.source, "column");
    this.rows = labels(data.target, "row");
    this.plot = element("div", "nz-plot");
    this.cursor = Object.assign(element("div", "nz-cursor"), { hidden: true });
    this.cells = element("div", "nz-cells", this.cursor);
    this.board = element("div", "nz-heatmap", ...this.columns, ...this.rows, this.plot, this.cells);
    this.node = element("div", "nz-scroll", this.board);
  }

  // Fits the cells into `width` × `height` where they can stay readable; returns the size taken.
  layOut(width, height) {
    const [across, down] = [this.columns.length, this.rows.length];
    this.ems ??= [this.data.source.order.map((i) => this.columns[i]), this.rows].map(widthsInEms);
    const [columnEms, rowEms] = this.ems;
    // A level label may reach over its neighbour's cell if that neighbour's label is short.
    const pitch = Math.max(...columnEms.map((ems, i) => (ems + (columnEms[i + 1] ?? ems)) / 2));
    const fit = (font) => {
      const left = Math.max(...rowEms, columnEms[0] / 2 - pitch / 2) * font + GAP;
      const level = Math.floor((width - left) / across) >= pitch * font;
      const reach = level ? 0 : Math.max(...columnEms) * font * Math.sin(SLANT);
      const top = reach + font * 1.7;
      const tall = clamp(Math.floor((height - top) / down), SMALLEST_CELL, 56);
      const roomy = Math.ceil(Math.max(tall * 1.6, level ? pitch * font + 2 * GAP : 3 * font));
      const wide = clamp(Math.floor((width - left - reach) / across), SMALLEST_CELL, roomy);
      const fits = tall >= font * 1.3 && (level || wide >= font * 1.6);
      return { font, left, top, reach, level, tall, wide, fits };
    };
    const sizes = [20, 18, 16, 15, 14, 13, 12].map(fit);
    const best =
      sizes.find((size) => size.fits && size.level && size.font >= 14) ??
      sizes.find((size) => size.fits && size.font <= 16) ??
      sizes.at(-1);
    const { font, left, top, reach, level, tall, wide } = best;
    Object.assign(this, { tall, wide });

    const whole = { width: left + across * wide + reach, height: top + down * tall };
    place(this.board, { ...whole, fontSize: font });
    const box = { left, top, width: across * wide, height: down * tall };
    place(this.plot, box);
    place(this.cells, box);
    this.data.source.order.forEach((column, position) => {
      const node = this.columns[column];
      place(node, { left: left + (position + 0.5) * wide, top: top - font * (level ? 1.7 : 1.4) });
      node.style.transformOrigin = "0 50%";
      node.style.transform = level ? "translateX(-50%)" : `rotate(${-SLANT}rad)`;
    });
    this.rows.forEach((node, row) => {
      place(node, { right: whole.width - left + GAP, top: top + (row + 0.5) * tall - font * 0.75 });
    });
    // A right-to-left sentence that overflows opens at its first word.
    if (this.data.source.dir === "rtl") this.node.scrollLeft = whole.width;
    return { ...whole, top, font };
  }

  paint(colours) {
    const { weights, source } = this.data;
    const trace = {
      type: "heatmap",
      z: weights.map((row) => source.order.map((column) => row[column])),
      colorscale: colours.map((colour, i) => [i / (colours.length - 1), colour]),
      zmin: 0,
      zmax: 1,
      xgap: 1,
      ygap: 1,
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

  // Outlines a cell, a row or a column.
  mark(focus) {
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
