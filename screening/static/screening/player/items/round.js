// A round: tap one cell of the board, which is then shuffled, until the item's time is up.
import { sleep } from "../clock.js";
import { button, element, icon } from "../dom.js";
import { DOUBLE_TAP_MS, onKey, onPress, SOONEST_MS } from "../input.js";
import { steerByArrows } from "./arrows.js";
import { listen } from "./listening.js";

const DIGIT_KEYS = 9;

export function clips(item) {
  return item.audio;
}

export async function present(item, stage, signal) {
  const { area, media, words } = stage;
  await listen(item, stage, signal);
  const size = item.boards[0].length;
  const numbered = size <= DIGIT_KEYS;
  const faces = Array.from({ length: size }, () => element("span", { class: "face" }));
  const cells = faces.map((face, index) => {
    const key = element("span", { class: "key", "aria-hidden": "true" }, String(index + 1));
    return button("mole", numbered && key, face);
  });
  const board = element(
    "div",
    { class: "board", role: "group", "aria-label": words.grid },
    ...cells,
  );
  board.style.setProperty("--columns", item.columns);
  board.style.setProperty("--letters", Math.max(...item.boards.flat().map((text) => text.length)));
  const again = item.audio.length > 0 && button("quiet", icon("sound"), words.listen_again);
  const keys = element("p", { class: "keys" }, numbered ? words.keys_board : words.keys_pieces);
  area.replaceChildren(board, element("div", { class: "extras" }, again, keys));

  const taps = [];
  const layout = cells.map((_, index) => index);
  let dealtAt;
  const deal = () => {
    moveEach(layout);
    const texts = item.boards[taps.length % item.boards.length];
    for (const [index, face] of faces.entries()) face.textContent = texts[layout[index]];
    dealtAt = performance.now();
  };
  // One such shuffle never leaves a cell where it began, so the first board takes more.
  for (const _ of cells) moveEach(layout);
  deal();

  return {
    accept(answer) {
      const hit = async (index, at) => {
        if (at - dealtAt < SOONEST_MS) return;
        dealtAt = Infinity;
        taps.push(layout[index]);
        media.blip();
        if (taps.length === item.taps) return answer(taps, at);
        // The cells move only while they are blank, so reduced motion gives no more time to read.
        board.classList.add("turning");
        cells[index].classList.add("struck");
        await sleep(DOUBLE_TAP_MS, signal).catch(() => {});
        board.classList.remove("turning");
        cells[index].classList.remove("struck");
        deal();
      };
      for (const [index, cell] of cells.entries()) onPress(cell, (at) => hit(index, at), signal);
      steerByArrows(cells, item.columns, signal);
      onKey(({ key, timeStamp }) => {
        const index = Number.parseInt(key, 10) - 1;
        if (!numbered || !(index in cells)) return false;
        hit(index, timeStamp);
        return true;
      }, signal);
      let speaking = false;
      const repeat = async () => {
        if (speaking) return;
        speaking = true;
        await media.sayAll(item.audio, item, signal).catch(() => {});
        speaking = false;
      };
      if (again) onPress(again, repeat, signal);
    },
    draft: () => taps,
  };
}

/** Sattolo's shuffle, after which nothing is in its old place. */
function moveEach(layout) {
  for (let last = layout.length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * last);
    [layout[last], layout[other]] = [layout[other], layout[last]];
  }
}
