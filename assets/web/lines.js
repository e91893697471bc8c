// The same weights as lines. Both sentences run downwards, so a line crosses another only where the
// word order really changes, whichever way the scripts run.
import { element, labels, place, sizesInEms } from "./elements.js";

const FAINTEST = 0.02;
const shape = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

export class Lines {
  constructor(data) {
    this.data = data;
    this.paths = [];
    this.columns = labels(data.source, "column");
    this.rows = labels(data.target, "row");
    this.all = shape("g");
    this.lit = shape("g");
    this.lit.classList.add("nz-lit");
    this.svg = shape("svg");
    this.svg.append(this.all, this.lit);
    this.node = element("div", "nz-lines", this.svg, ...this.columns, ...this.rows);
  }

  layOut(width, least, largestFont, scale) {
    this.ems ??= [this.columns, this.rows].map((nodes) => Math.max(...sizesInEms(nodes).widths));
    const longest = Math.max(this.columns.length, this.rows.length);
    const height = Math.max(least, longest * 15 * scale);
    const font = Math.min(largestFont, height / longest / 1.3, (width - 70 * scale) / (this.ems[0] + this.ems[1]));
    const [left, right] = this.ems.map((ems) => ems * font);
    const span = width - left - right;
    const y = (index, nodes) => ((index + 0.5) * height) / nodes.length;
    place(this.node, { width, height, fontSize: font });
    place(this.svg, { left, width: span, height });
    this.columns.forEach((node, i) => place(node, { right: width - left, top: y(i, this.columns) }));
    this.rows.forEach((node, i) => place(node, { left: left + span, top: y(i, this.rows) }));

    this.paths = this.data.weights.flatMap((weights, row) =>
      weights.flatMap((weight, column) => {
        if (weight < FAINTEST) return [];
        const [from, to, half] = [y(column, this.columns), y(row, this.rows), span / 2];
        const path = shape("path");
        path.setAttribute("d", `M5 ${from}C${half} ${from} ${half} ${to} ${span - 5} ${to}`);
        path.setAttribute("stroke-width", (0.6 + 3.6 * weight) * scale);
        path.setAttribute("stroke-opacity", 0.1 + 0.9 * weight);
        return [{ row, column, path }];
      }),
    );
    this.all.replaceChildren(...this.paths.map(({ path }) => path));
  }

  mark(focus, shown) {
    for (const { row, path } of this.paths) path.classList.toggle("nz-unwritten", row >= shown);
    const within = ({ row, column }) => (focus.row ?? row) === row && (focus.column ?? column) === column;
    const chosen = focus ? this.paths.filter(within) : [];
    this.lit.replaceChildren(...chosen.map(({ path }) => path.cloneNode()));
  }
}
