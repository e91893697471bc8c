// What the app's pages mount, by name, through nmt.ui.browser.
import { writeAddress } from "./address.js";
import { element, fontsLoaded } from "./elements.js";
import { Figure } from "./figure.js";
import { shortcut } from "./keys.js";
import { Stage } from "./stage.js";
import { keepBoxesLive } from "./typing.js";

function styles(name) {
  return new Promise((onload) => {
    document.head.append(Object.assign(element("link"), { rel: "stylesheet", href: new URL(name, import.meta.url), onload }));
  });
}

const ready = Promise.all([styles("figure.css"), styles("drawings.css"), fontsLoaded()]);
const mounted = new WeakMap();

// Draws a slide in place of what was there. The same data again keeps the pin.
export async function figure({ data, parentElement }) {
  await ready;
  const identity = JSON.stringify(data);
  const before = mounted.get(parentElement);
  if (before?.identity === identity && before.figure.node.isConnected) return;
  before?.figure.dispose();
  const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);
  const figure = new Figure(data.slide, () => innerHeight - data.reserved * rem());
  mounted.set(parentElement, { identity, figure });
  parentElement.append(figure.node);
  figure.draw();
}

const PRESSED = /(<button data-pick="[^"]*") aria-pressed="(true|false)"/g;

// Scrolls a tall grid of thumbnails, and not the page, if the chosen one is out of sight.
function revealChosenHead(node) {
  const chosen = node.querySelector('.nz-thumbnails [aria-pressed="true"]');
  if (!chosen) return;
  const top = chosen.offsetTop - node.scrollTop;
  const isNew = node.dataset.chosen !== chosen.dataset.pick;
  node.dataset.chosen = chosen.dataset.pick;
  if (isNew && (top + chosen.offsetHeight < 0 || top > node.clientHeight)) node.scrollTop = chosen.offsetTop - node.clientHeight / 2;
}

// Shows markup that Python has escaped. A click on a [data-pick] goes back to Python.
export async function drawing({ data, parentElement, setTriggerValue }) {
  await ready;
  const node = parentElement.querySelector(".nz-drawing") ?? parentElement.appendChild(element("div", "nz-drawing"));
  node.onclick = ({ target }) => {
    const picked = target.closest("[data-pick]");
    if (picked) setTriggerValue("pick", picked.dataset.pick);
  };
  // If only the pick has changed, the nodes stay. Decoding hundreds of thumbnails again is slow.
  const unpicked = data.markup.replaceAll(PRESSED, "$1");
  if (mounted.get(node) === unpicked) {
    const states = [...data.markup.matchAll(PRESSED)];
    node.querySelectorAll("[aria-pressed]").forEach((button, index) => (button.ariaPressed = states[index][2]));
  } else {
    mounted.set(node, unpicked);
    const focused = node.contains(document.activeElement) && document.activeElement.dataset.pick;
    node.innerHTML = data.markup;
    if (focused) node.querySelector(`[data-pick="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
  revealChosenHead(node);
}

let presenting, setPresenting, turnPage, stage;
let turns = 0;

// Once a page: keeps the address up to date, and presenter mode. Without slides the page itself is
// presented, and a clicker turns its pages.
export async function frame({ data, parentElement, setStateValue, setTriggerValue }) {
  writeAddress(data.query, data.choices);
  await ready;
  keepBoxesLive(data.pause);
  // Streamlit's own widgets take no language.
  for (const node of document.querySelectorAll('[class*="st-key-text_"] textarea, .st-key-example p')) {
    const text = node.value ?? node.textContent;
    node.lang = /\p{Script=Arabic}/u.test(text) ? "ar" : /\p{Script=Devanagari}/u.test(text) ? "hi" : "en";
  }
  presenting = data.presenting;
  setPresenting = (on) => setTriggerValue("pick", on ? "on" : "off");
  // A running total, because a click on a button is lost if it comes while a run is ending.
  turnPage = data.paged && ((way) => setStateValue("count", (turns += way)));
  if (!stage?.node.isConnected) stage = new Stage(parentElement, () => presenting && setPresenting(false));
  if (data.slides.length) stage.show(data.slides, data.start);
  else stage.node.close();
}

function onKey(event) {
  if (stage?.node.open || !setPresenting) return;
  const key = shortcut(event);
  const way = presenting && turnPage && { PageDown: 1, PageUp: -1 }[key];
  if (way) turnPage(way);
  else if (key === "p" || (key === "Escape" && presenting && !event.target.closest(".nz-active"))) setPresenting(!presenting);
  else return;
  event.preventDefault();
  event.stopPropagation();
}
addEventListener("keydown", onKey, { capture: true });

// The second half of a double click would take an example back, because it is one of Streamlit's
// pills. On a suggested model it could start another download, because the progress bar moves the list.
const CLICKED_ONCE = '.st-key-example, [class*="st-key-suggested"], .st-key-about';
addEventListener("click", (event) => event.detail > 1 && event.target.closest(CLICKED_ONCE) && event.stopPropagation(), { capture: true });

// Keeps `value` in this tab, which no other visitor and no link can read. What an earlier session
// left there goes back to Python first, and is not written over until Python has restored it.
export function remember({ data, setStateValue }) {
  try {
    const [owner, value] = JSON.parse(sessionStorage.getItem(data.place)) ?? [data.owner];
    if (owner !== data.owner && !data.restored) setStateValue("found", [data.owner, String(value)]);
    else sessionStorage.setItem(data.place, JSON.stringify([data.owner, data.value]));
  } catch {
    // The storage is full or switched off. The page works, and a reload keeps only the address.
  }
}

// Brings a panel into view when it has been opened. `to` is the key of its container.
export async function scroll({ data, parentElement }) {
  await ready;
  if (mounted.get(parentElement) === data.panel) return;
  mounted.set(parentElement, data.panel);
  const go = () => document.querySelector(`.st-key-${data.to}`)?.scrollIntoView({ behavior: "smooth", block: data.block });
  setTimeout(go, 200); // by then the figures around it have their size
}
