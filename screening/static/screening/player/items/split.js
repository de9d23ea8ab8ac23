// Cut a run-on sentence: tap a gap, swipe down through it, or drag across a word to cut both its
// ends. Each cut that is made or undone is one click, however it was done.
import { button, element, fill, icon } from "../dom.js";
import { DOUBLE_TAP_MS, onKey, onPress } from "../input.js";
import { steerByArrows } from "./arrows.js";
import { onDrag } from "./dragging.js";

// A drag takes in a letter once it covers this much of it.
const COVERED = 0.3;

export async function present(item, { area, media, words }, signal) {
  const letters = item.letters.map((letter) => element("span", {}, letter));
  const gaps = item.letters.slice(1).map((after, index) => {
    const gap = button("gap");
    gap.setAttribute("aria-label", fill(words.gap, { before: item.letters[index], after }));
    gap.setAttribute("aria-pressed", "false");
    return gap;
  });
  const strip = element("div", { class: "strip" }, ...letters.flatMap((l, i) => [l, gaps[i]]));
  strip.style.setProperty("--count", letters.length);
  const done = button("go", words.done, icon("yes"));
  done.disabled = true;
  const keys = element("p", { class: "keys" }, words.keys_find);
  area.replaceChildren(strip, element("div", { class: "extras" }, done, keys));

  const cuts = new Set();
  /** How many letters from the start a point lies. */
  const along = ({ x }) => {
    const boxes = letters.map((letter) => letter.getBoundingClientRect());
    return boxes.reduce(
      (sum, box) => sum + Math.min(Math.max((x - box.left) / box.width, 0), 1),
      0,
    );
  };
  const swept = (from, to) => {
    const [start, end] = [along(from), along(to)].sort((a, b) => a - b);
    return [Math.floor(start + COVERED), Math.ceil(end - COVERED)];
  };
  const light = (start, end) => {
    for (const [index, letter] of letters.entries())
      letter.classList.toggle("swept", index >= start && index < end);
  };

  return {
    accept(answer) {
      let clicks = 0;
      let last = { index: null, at: 0 };
      const set = (index, cut) => {
        if (!(index in gaps) || cuts.has(index) === cut) return;
        cuts[cut ? "add" : "delete"](index);
        gaps[index].setAttribute("aria-pressed", cut);
        done.disabled = !cuts.size;
        clicks++;
        media.blip();
      };
      const toggle = (index, at) => {
        if (index === last.index && at - last.at < DOUBLE_TAP_MS) return;
        last = { index, at };
        set(index, !cuts.has(index));
      };
      const finish = (at) => {
        if (cuts.size) answer({ made: [...cuts].sort((a, b) => a - b), clicks }, at);
      };
      for (const [index, gap] of gaps.entries()) onPress(gap, (at) => toggle(index, at), signal);
      const isAcross = (from, to) => Math.abs(to.x - from.x) > Math.abs(to.y - from.y);
      const drag = {
        move: (from, to) => light(...(isAcross(from, to) ? swept(from, to) : [0, 0])),
        end: () => light(0, 0),
        drop(from, to, at) {
          const [start, end] = swept(from, to);
          if (isAcross(from, to) && start < end)
            for (const edge of [start, end]) set(edge - 1, true);
          else toggle(Math.round((along(from) + along(to)) / 2) - 1, at);
        },
      };
      onDrag(strip, drag, signal);
      onPress(done, finish, signal);
      steerByArrows(gaps, gaps.length, signal);
      onKey(({ key, timeStamp, target }) => {
        if (key !== "Enter" || target.closest("button:not(.gap)")) return false;
        finish(timeStamp);
        return true;
      }, signal);
    },
  };
}
