// Mark every target in a grid.
import { button, element, fill, icon } from "../dom.js";
import { DOUBLE_TAP_MS, onKey, onPress } from "../input.js";
import { steerByArrows } from "./arrows.js";

// Sooner than this, an empty answer is a second press of the last grid's button.
const LOOKED_MS = 1000;

export async function present(item, { area, media, words }, signal) {
  const cells = item.cells.map((symbol, index) => {
    const cell = button("cell", media.symbol(symbol, fill(words.picture, { number: index + 1 })));
    cell.setAttribute("aria-pressed", "false");
    return cell;
  });
  const grid = element("div", { class: "grid", role: "group", "aria-label": words.grid }, ...cells);
  grid.style.setProperty("--columns", item.columns);
  grid.style.setProperty("--rows", cells.length / item.columns);
  const widest = Math.max(...item.cells.map(({ symbol }) => symbol?.length ?? 1));
  grid.style.setProperty("--type-size", widest > 2 ? 0.38 : 0.52);
  const done = button("go", words.done, icon("yes"));
  area.replaceChildren(
    element("p", { class: "target" }, words.find, media.symbol(item.target, words.shown_picture)),
    grid,
    element("div", { class: "extras" }, done, element("p", { class: "keys" }, words.keys_find)),
  );

  const marked = () => cells.flatMap((cell, index) => (isMarked(cell) ? [index] : []));
  return {
    accept(answer) {
      const shownAt = performance.now();
      const finish = (at) => {
        if (marked().length || at - shownAt >= LOOKED_MS) answer(marked(), at);
      };
      for (const cell of cells) onPress(cell, toggler(cell), signal);
      onPress(done, finish, signal);
      steerByArrows(cells, item.columns, signal);
      onKey(({ key, timeStamp, target }) => {
        if (key !== "Enter" || target.closest("button:not(.cell)")) return false;
        finish(timeStamp);
        return true;
      }, signal);
    },
    draft: () => (marked().length ? marked() : undefined),
  };
}

function isMarked(cell) {
  return cell.getAttribute("aria-pressed") === "true";
}

/** A press marks the cell or clears it. A double tap counts once. */
function toggler(cell) {
  let last = -Infinity;
  return (at) => {
    if (at - last < DOUBLE_TAP_MS) return;
    last = at;
    cell.setAttribute("aria-pressed", !isMarked(cell));
  };
}
