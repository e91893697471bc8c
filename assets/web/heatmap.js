// The heatmap: labels in HTML, and a canvas with one pixel for each cell.
import { clamp, element, labels, place, sizesInEms } from "./elements.js";

const SLANT = Math.PI / 4;
const GAP = 6;

export class Heatmap {
  constructor(data) {
    this.data = data;
    this.columns = labels(data.source, "column", (lines) => lines);
    this.rows = labels(data.target, "row", (lines) => [lines.join(" · ")]);
    this.plot = Object.assign(element("canvas", "nz-plot"), { width: this.columns.length, height: this.rows.length });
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
    Object.assign(this, { tall, wide });
    this.plot.style.maskSize = `${wide}px 100%, 100% ${tall}px`;
    this.plot.style.setProperty("--gap", `${Math.max(1, Math.round(scale))}px`);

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

  // `colours` are spread evenly over the scale, which ends at 1.
  paint(colours) {
    const { weights, source, measure } = this.data;
    const stops = colours.map((hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16)));
    const image = new ImageData(this.plot.width, this.plot.height);
    weights.forEach((row, down) =>
      source.order.forEach((column, across) => {
        const at = clamp(measure === "attention" ? row[column] : (row[column] + 1) / 2, 0, 1) * (stops.length - 1);
        const [below, above] = [stops[Math.floor(at)], stops[Math.ceil(at)]];
        const colour = below.map((value, i) => value + (above[i] - value) * (at % 1));
        image.data.set([...colour, 255], 4 * (down * image.width + across));
      }),
    );
    this.plot.getContext("2d").putImageData(image, 0, 0);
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
