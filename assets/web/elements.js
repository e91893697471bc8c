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
  return node;
}

export function word(side, index) {
  const { text, dir } = side.labels[index];
  return Object.assign(element("bdi", "", text), { dir, lang: side.lang });
}

export function labels(side, kind) {
  return side.labels.map((_, index) => {
    const node = Object.assign(word(side, index), { className: "nz-label" });
    return tie(node, side, kind, index);
  });
}

// Plain spans, so that the browser shapes and orders the sentence as one text.
export function sentence(side, kind, className) {
  const runs = side.runs.map(([text, index]) =>
    index === null ? text : tie(element("span", "", text), side, kind, index),
  );
  const node = element("p", `nz-sentence ${className}`, ...runs);
  return Object.assign(node, { dir: side.dir, lang: side.lang });
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// The widths of `nodes`, in units of their font size. They must be in the page.
export function widthsInEms(nodes) {
  const size = parseFloat(getComputedStyle(nodes[0]).fontSize);
  return nodes.map((node) => (node.offsetWidth + 1) / size);
}
