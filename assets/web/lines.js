// The same weights as lines. Both sentences run downwards, so a line crosses another only where the
// word order really changes, whichever way the scripts run.
import { element, labels, place, widthsInEms } from "./elements.js";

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

  layOut(width, least, largestFont) {
    this.ems ??= [this.columns, this.rows].map((nodes) => Math.max(...widthsInEms(nodes)));
    const longest = Math.max(this.columns.length, this.rows.length);
    const height = Math.max(least, longest * 15);
    const font = Math.min(largestFont, height / longest / 1.3, (width - 70) / (this.ems[0] + this.ems[1]));
    const [left, right] = this.ems.map((ems) => ems * font);
    const span = width - left - right;
    const y = (index, nodes) => ((index + 0.5) * height) / nodes.length;
    place(this.node, { width, height, fontSize: font });
    place(this.svg, { left, width: span, height });
    const top = (index, nodes) => y(index, nodes) - font * 0.75;
    this.columns.forEach((node, i) => place(node, { right: width - left, top: top(i, this.columns) }));
    this.rows.forEach((node, i) => place(node, { left: left + span, top: top(i, this.rows) }));

    this.paths = this.data.weights.flatMap((weights, row) =>
      weights.flatMap((weight, column) => {
        if (weight < FAINTEST) return [];
        const [from, to, half] = [y(column, this.columns), y(row, this.rows), span / 2];
        const path = shape("path");
        path.setAttribute("d", `M5 ${from}C${half} ${from} ${half} ${to} ${span - 5} ${to}`);
        path.setAttribute("stroke-width", 0.6 + 3.6 * weight);
        path.setAttribute("stroke-opacity", 0.1 + 0.9 * weight);
        return [{ row, column, path }];
      }),
    );
    this.all.replaceChildren(...this.paths.map(({ path }) => path));
  }

  mark(focus) {
    const within = ({ row, column }) => (focus.row ?? row) === row && (focus.column ?? column) === column;
    const chosen = focus ? this.paths.filter(within) : [];
    this.lit.replaceChildren(...chosen.map(({ path }) => path.cloneNode()));
  }
}
