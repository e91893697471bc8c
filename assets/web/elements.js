// Small builders. A person's text only ever enters the page as a text node.

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function place(node, box) {
  for (const [side, pixels] of Object.entries(box)) node.style[side] = `${pixels}px`;
  return node;
}

// Ties a node to a source word (kind "column") or a target word (kind "row").
function tie(node, side, kind, index) {
  node.dataset[kind] = index;
  node.classList.toggle("nz-unknown", side.labels[index].unknown);
  node.classList.toggle("nz-differs", side.labels[index].differs);
  node.classList.toggle("nz-doubtful", side.labels[index].doubtful);
  return node;
}

export function word(side, index) {
  const { text, dir } = side.labels[index];
  return Object.assign(element("bdi", "", text), { dir, lang: side.lang });
}

// `under` turns a label's romanisation and gloss into the lines to put under it.
export function labels(side, kind, under = () => []) {
  return side.labels.map((label, index) => {
    const small = label.under.length ? under(label.under).map((line) => element("small", "", line)) : [];
    return tie(element("span", "nz-label", word(side, index), ...small), side, kind, index);
  });
}

export const textOf = (side) => side.runs.map(([text]) => text).join("");

// Plain spans, so that the browser shapes and orders the sentence as one text.
export function sentence(side, kind, className) {
  const runs = side.runs.map(([text, index]) =>
    index === null ? text : tie(element("span", "", text), side, kind, index),
  );
  const node = element("p", `nz-sentence ${className}`, ...runs);
  return Object.assign(node, { dir: side.dir, lang: side.lang });
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// The sizes of `nodes`, in units of their font size. They must be in the page.
export function sizesInEms(nodes) {
  const size = parseFloat(getComputedStyle(nodes[0]).fontSize);
  return {
    widths: nodes.map((node) => (node.offsetWidth + 1) / size),
    height: Math.max(...nodes.map((node) => node.offsetHeight)) / size,
  };
}

// Labels are measured, so their fonts must be there first.
export function fontsLoaded() {
  const families = ["", " Extended", " Arabic", " Devanagari"];
  return Promise.allSettled(families.map((name) => document.fonts.load(`1em "Noto Sans${name}"`, "aā")));
}
