// What the reader points at: { row, column } is a cell; with one of them null it is a word.
import { clamp, word } from "./elements.js";

const percent = (share) => (share > 0 && share < 0.005 ? "under 1%" : `${Math.round(share * 100)}%`);
const indices = (list) => list.map((_, index) => index);

export const same = (a, b) => a?.row === b?.row && a?.column === b?.column;

// How strongly each target word and each source word lights up, from 0 to 1.
export function strengths({ weights }, focus) {
  const row = weights.map((line, i) =>
    !focus ? 0 : focus.row === null ? line[focus.column] : Number(i === focus.row),
  );
  const column = weights[0].map((_, i) =>
    !focus ? 0 : focus.column === null ? weights[focus.row][i] : Number(i === focus.column),
  );
  return { row, column };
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
  const strongest = (values) => values.indexOf(Math.max(...values));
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
  const { source, target, weights, leftOut } = data;
  const { row, column } = focus;
  const top = (side, values) =>
    indices(values)
      .sort((a, b) => values[b] - values[a])
      .filter((index, rank) => rank === 0 || (rank < 3 && values[index] >= 0.05))
      .flatMap((index, rank) => [rank ? ", " : "", word(side, index), ` ${percent(values[index])}`]);
  if (row === null) {
    return [word(source, column), " is looked at by ", ...top(target, strengths(data, focus).row)];
  }
  const looks = column === null ? top(source, weights[row]) : [word(source, column), ` ${percent(weights[row][column])}`];
  const hidden = leftOut[row] >= 0.05 ? ` (after leaving out ${percent(leftOut[row])} on the end marker)` : "";
  return [word(target, row), " looks at ", ...looks, hidden];
}
