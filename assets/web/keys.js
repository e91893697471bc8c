// Shortcuts that work on any keyboard layout, and never inside a text box.

const TYPING = "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio], [type=range])";

// The key's name, or null if it is not ours to take. On a layout without Latin letters, such as the
// Arabic one, a letter is named for its place on the keyboard.
export function shortcut(event) {
  const typing = event.composedPath()[0].closest?.(TYPING);
  if (typing || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return null;
  const letter = /^[a-z]$/i.test(event.key) ? event.key : /^Key([A-Z])$/.exec(event.code)?.[1];
  return letter?.toLowerCase() ?? event.key;
}
