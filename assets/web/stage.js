// Presenter mode: slides that fill the screen, drawn a word at a time.
import { element } from "./elements.js";
import { Figure } from "./figure.js";
import { shortcut } from "./keys.js";

const WORD_MILLISECONDS = 900;
const CONTROLS_MILLISECONDS = 3000;

export class Stage {
  constructor(parent, onLeave) {
    const button = (text, action) => Object.assign(element("button", "", text), { onclick: action });
    this.playButton = button("Play", () => this.play());
    this.counter = element("span");
    const controls = element(
      "div",
      "nz-controls",
      button("Back", () => this.step(-1)),
      this.playButton,
      button("Step", () => this.step(1)),
      this.counter,
      button("Full screen", () => this.fullScreen()),
      button("Leave", () => this.node.close()),
    );
    this.screen = Object.assign(element("div", "nz-screen"), { tabIndex: -1, autofocus: true });
    this.node = Object.assign(element("dialog", "nz-stage", this.screen, controls), { ariaLabel: "Presenter mode" });
    this.node.addEventListener("keydown", (event) => this.onKey(event));
    this.node.addEventListener("pointermove", () => this.wake());
    this.node.addEventListener("close", () => {
      this.pause();
      this.figure.dispose();
      this.identity = null;
      if (document.fullscreenElement) document.exitFullscreen();
      onLeave();
    });
    addEventListener("resize", () => this.node.open && this.figure.draw());
    parent.append(this.node);
  }

  // Opens on the whole of slide `start`. The first step from there begins its sentence again.
  show(slides, start) {
    const identity = JSON.stringify(slides);
    if (identity === this.identity) return;
    Object.assign(this, { slides, identity });
    this.node.showModal();
    this.open(start, true);
    this.untouched = true;
    this.wake();
  }

  open(index, whole) {
    this.figure?.dispose();
    this.index = index;
    this.figure = new Figure(this.slides[index], () => this.screen.clientHeight, true);
    this.figure.shown = whole ? this.figure.words + 1 : 0;
    this.screen.append(this.figure.node);
    this.screen.focus();
    this.counter.textContent = `${index + 1} of ${this.slides.length}`;
    this.figure.draw();
  }

  // A slide has a step for the bare source, one for each word, and one for the whole picture.
  step(way, playing = false) {
    if (!playing) this.pause();
    const next = this.untouched && way > 0 ? 1 : this.figure.shown + way;
    this.untouched = false;
    if (next >= 0 && next <= this.figure.words + 1) this.figure.reveal(next);
    else if (this.slides[this.index + way]) this.open(this.index + way, way < 0);
  }

  play() {
    if (this.timer) return this.pause();
    const done = () => this.figure.shown > this.figure.words;
    this.untouched = done();
    this.step(1);
    this.playButton.textContent = "Pause";
    this.timer = setInterval(() => (done() ? this.pause() : this.step(1, true)), WORD_MILLISECONDS);
  }

  pause() {
    this.timer = clearInterval(this.timer);
    this.playButton.textContent = "Play";
  }

  fullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.screen.requestFullscreen();
  }

  onKey(event) {
    const key = shortcut(event);
    const way = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 }[key];
    if (way) this.step(way);
    else if (key === " " && event.target.tagName !== "BUTTON") this.play();
    else if (key === "f") this.fullScreen();
    else if (key === "p") this.node.close();
    else return;
    event.preventDefault();
  }

  wake() {
    this.node.classList.add("nz-awake");
    clearTimeout(this.sleep);
    this.sleep = setTimeout(() => this.node.classList.remove("nz-awake"), CONTROLS_MILLISECONDS);
  }
}
