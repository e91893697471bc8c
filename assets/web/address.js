// The page's address in the browser's history. nmt.ui.address says what it is, and counts the choices.

let choicesSeen = Infinity;
let justReturned = false;

// After Back or Forward the address is already right. A run that began before would write over
// it, so nothing is written until the visitor does something.
addEventListener("popstate", () => (justReturned = true));
for (const type of ["pointerdown", "click", "keydown", "input"]) {
  const acted = (event) => {
    const mayBeBack = event.altKey || event.metaKey || event.button > 0;
    if (!mayBeBack) justReturned = false;
  };
  addEventListener(type, acted, { capture: true });
}

// A choice adds an entry to the history, and typing changes the current one.
// Streamlit's own call would add an entry for every keystroke.
export function writeAddress(query, choices) {
  const chosen = choices > choicesSeen;
  choicesSeen = choices;
  if (justReturned || query === location.search) return;
  history[chosen ? "pushState" : "replaceState"](history.state, "", location.pathname + query);
}
