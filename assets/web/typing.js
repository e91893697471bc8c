// The typing boxes. Streamlit's box for several lines sends its text only when it is left, or on Ctrl+Enter.

const BOX = '[class*="st-key-text_"] textarea';
let listening = false;

function send(box) {
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
}

// For a browser that cannot size a box to its text by itself.
function fit(box) {
  if (CSS.supports("field-sizing", "content")) return;
  box.style.setProperty("--height", "0px");
  box.style.setProperty("--height", `${box.scrollHeight}px`);
}

const fitAll = () => document.querySelectorAll(BOX).forEach(fit);

// Makes every box grow with its text, and send it after `pause` milliseconds without a keystroke.
export function keepBoxesLive(pause) {
  fitAll();
  if (listening) return;
  listening = true;
  let timer;
  addEventListener("input", ({ target }) => {
    if (!target.matches(BOX)) return;
    fit(target);
    clearTimeout(timer);
    timer = setTimeout(send, pause, target);
  });
  addEventListener("resize", fitAll);
  document.querySelectorAll(BOX).forEach(send); // what was typed while the page was loading
}
