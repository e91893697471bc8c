// The one vector of a model without attention: round dots, so that nobody takes it for a heatmap.
import { element, place } from "./elements.js";

export class Vector {
  constructor({ vector }) {
    this.values = vector ?? [];
    this.canvas = element("canvas");
    this.node = element("div", "nz-vector", `One vector of ${this.values.length} numbers`, this.canvas);
    this.node.hidden = !vector;
  }

  layOut(width, height, scale) {
    this.across = Math.ceil(Math.sqrt(this.values.length)) || 1;
    this.pitch = Math.max(3, Math.min(width, height - 32 * scale, 260 * scale) / this.across);
    const box = { width: this.across * this.pitch, height: Math.ceil(this.values.length / this.across) * this.pitch };
    place(this.canvas, box);
    Object.assign(this.canvas, { width: box.width * devicePixelRatio, height: box.height * devicePixelRatio });
    return box;
  }

  paint(colours) {
    const pen = this.canvas.getContext("2d");
    const pitch = this.pitch * devicePixelRatio;
    const largest = Math.max(...this.values.map(Math.abs), 1e-9);
    this.values.forEach((value, index) => {
      pen.fillStyle = colours[Math.round(((value / largest + 1) / 2) * (colours.length - 1))];
      pen.beginPath();
      const [x, y] = [index % this.across, Math.floor(index / this.across)];
      pen.arc((x + 0.5) * pitch, (y + 0.5) * pitch, 0.44 * pitch, 0, 2 * Math.PI);
      pen.fill();
    });
  }

  mark() {}
}
