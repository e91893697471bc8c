// What the reader points at: { row, column } is a cell; with one of them null it is a word.
import { clamp, word } from "./elements.js";

const VERBS = {
  attention: ["looks at", "is looked at by"],
  difference: ["differs on", "makes a difference to"],
  attribution: ["is due to", "accounts for"],
};
const indices = (list) => list.map((_, index) => index);
const strongest = (values) => values.indexOf(Math.max(...values));

export const same = (a, b) => a?.row === b?.row && a?.column === b?.column;
export const sameWords = (a, b) => JSON.stringify(a.runs) === JSON.stringify(b.runs);

function percent(share, measure) {
  if (measure === "attention") return share > 0 && share < 0.005 ? "under 1%" : `${Math.round(share * 100)}%`;
  return `${share < 0 ? "−" : "+"}${Math.round(Math.abs(share) * 100)}%`;
}

// How strongly each target word and each source word lights up, from 0 to 1.
export function strengths({ weights, source, target }, focus) {
  const weight = (row, column) => Math.abs(weights?.[row][column] ?? 0);
  const row = target.labels.map((_, i) =>
    !focus ? 0 : focus.row === null ? weight(i, focus.column) : Number(i === focus.row),
  );
  const column = source.labels.map((_, i) =>
    !focus ? 0 : focus.column === null ? weight(focus.row, i) : Number(i === focus.column),
  );
  return { row, column };
}

// What `focus` in one panel means in another: the same cell if they have the same words, and else
// the same source word.
export function carried(from, focus, to) {
  if (!focus || from === to) return focus;
  const oneSource = sameWords(from.source, to.source);
  if (oneSource && sameWords(from.target, to.target)) return focus;
  if (focus.column === null && !from.weights) return null;
  const own = focus.column ?? strongest(strengths(from, focus).column);
  const text = from.source.labels[own].text;
  const column = oneSource ? own : to.source.labels.findIndex((label) => label.text === text);
  return column < 0 ? null : { row: null, column };
}

// Where an arrow key leads. From nothing, up and down choose a target word and left and right a
// source word; a key along the other axis then enters that word's strongest cell.
export function moved(data, focus, key) {
  const { order, dir } = data.source;
  const vertical = { ArrowUp: -1, ArrowDown: 1 }[key];
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!vertical && !sideways) return undefined;
  if (!focus) {
    return vertical ? { row: 0, column: null } : { row: null, column: order.at(dir === "rtl" ? -1 : 0) };
  }
  const lit = strengths(data, focus);
  let { row, column } = focus;
  if (vertical) {
    row = row === null ? strongest(lit.row) : clamp(row + vertical, 0, lit.row.length - 1);
  } else if (column === null) {
    column = strongest(lit.column);
  } else {
    column = order[clamp(order.indexOf(column) + sideways, 0, order.length - 1)];
  }
  return { row, column };
}

// The focus in words, as a list of nodes and strings.
export function describe(data, focus) {
  const { source, target, weights, leftOut, measure } = data;
  const { row, column } = focus;
  if (!weights) return ["This model has no attention."];
  const amount = (side, index, value) => [word(side, index), ` ${percent(value, measure)}`];
  const top = (side, values) =>
    indices(values)
      .sort((a, b) => Math.abs(values[b]) - Math.abs(values[a]))
      .filter((index, rank) => rank === 0 || (rank < 3 && Math.abs(values[index]) >= 0.05))
      .flatMap((index, rank) => [rank ? ", " : "", ...amount(side, index, values[index])]);
  const [active, passive] = VERBS[measure];
  if (row === null) {
    return [word(source, column), ` ${passive} `, ...top(target, weights.map((line) => line[column]))];
  }
  const looks = column === null ? top(source, weights[row]) : amount(source, column, weights[row][column]);
  const hidden = leftOut?.[row] >= 0.05 ? ` (after leaving out ${percent(leftOut[row], measure)} on ${data.hidden})` : "";
  return [word(target, row), ` ${active} `, ...looks, hidden];
}
