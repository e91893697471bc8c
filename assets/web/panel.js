// One sentence pair: its heatmap or its vector, and if it stands alone the lines beside that.
import { clamp, element, sentence, textOf } from "./elements.js";
import { describe, strengths } from "./focus.js";
import { Heatmap } from "./heatmap.js";
import { Lines } from "./lines.js";
import { Vector } from "./vector.js";

const SIDE_BY_SIDE = 640;
const LONG_CONVERSATION = 30; // labels

export class Panel {
  constructor(data, alone) {
    this.data = data;
    this.map = data.weights ? new Heatmap(data) : new Vector(data);
    // A source of several lines is a conversation or a sentence pair. A long one gets smaller type,
    // and does without the view of lines, which would be several screens tall.
    const hasTurns = textOf(data.source).trim().includes("\n");
    const isLong = hasTurns && data.source.labels.length > LONG_CONVERSATION;
    this.lines = alone && !isLong && data.weights && data.measure === "attention" ? new Lines(data) : null;
    this.source = sentence(data.source, "column", "nz-source");
    const target = sentence(data.target, "row", "nz-target");
    this.source.classList.toggle("nz-turns", hasTurns);
    for (const node of [this.source, target]) node.classList.toggle("nz-long", isLong);
    const sentences = element("div", "nz-sentences", this.source, target);
    const title = data.title ? element("div", "nz-title", data.title) : "";
    this.views = element("div", "nz-views", this.map.node, this.lines?.node ?? "");
    this.views.ariaHidden = "true";

    // What a screen reader gets in place of the picture.
    const rows = data.weights?.map((_, row) => element("li", "", ...describe(data, { row, column: null })));
    const spoken = rows ? element("ul", "nz-spoken", ...rows) : "";
    const note = element("div", "nz-aside", data.note, spoken);
    const warnings = data.warnings.map((text) => Object.assign(element("p", "nz-warning", text), { role: "note" }));
    this.node = element("div", "nz-panel", element("div", "nz-head", title, sentences, ...warnings), this.views, note);
    const kind = data.weights ? `Heatmap of ${data.measure}` : "Output";
    Object.assign(this.node, { role: "group", ariaLabel: `${kind}. ${data.title}`.trim() });
    if (data.weights) this.node.tabIndex = 0;
    this.words = [...this.node.querySelectorAll("[data-row], [data-column]")];
  }

  // `peers` are the heatmaps whose columns must stand just like this one's.
  layOut(height, scale, peers) {
    const width = this.views.clientWidth;
    const beside = this.lines && width >= SIDE_BY_SIDE * Math.min(scale, 1.3);
    const linesWidth = beside ? clamp(width * 0.28, 230 * scale, 420 * scale) : Math.min(width, 420);
    const taken = this.map.layOut(beside ? width - linesWidth - 32 * scale : width, height, scale, peers);
    if (!this.lines) return;
    const words = Math.max(this.lines.columns.length, this.lines.rows.length);
    const least = Math.max(beside ? taken.height : 0, Math.min(height, 26 * scale * words));
    this.lines.layOut(linesWidth, least, Math.max(taken.font, 14 * scale), scale);
  }

  // Only the first `shown` target words have been written yet.
  light(focus, pinned, shown) {
    const lit = strengths(this.data, focus);
    for (const node of this.words) {
      const kind = "row" in node.dataset ? "row" : "column";
      const index = +node.dataset[kind];
      node.style.setProperty("--lit", lit[kind][index]);
      node.classList.toggle("nz-chosen", pinned?.[kind] === index);
      node.classList.toggle("nz-unwritten", kind === "row" && index >= shown);
    }
    this.map.mark(focus, shown);
    this.lines?.mark(focus, shown);
  }
}
