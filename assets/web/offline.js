// An exported page: its figures one under another, and presenter mode.
import { element, fontsLoaded } from "./elements.js";
import { Figure } from "./figure.js";
import { shortcut } from "./keys.js";
import { Stage } from "./stage.js";

const { slides, present } = JSON.parse(document.getElementById("data").textContent);
await fontsLoaded();

const main = document.body.appendChild(element("main"));
const stage = new Stage(main, () => {});
const start = () => stage.show(slides, 0);
addEventListener("keydown", (event) => shortcut(event) === "p" && start());
main.append(Object.assign(element("button", "", "Present (P)"), { onclick: start }));
main.append(...slides.map((slide) => new Figure(slide, () => innerHeight - 90).node));
if (present) start();
