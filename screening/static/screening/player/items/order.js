// Put pieces into a row of slots, by tapping or dragging. Each move is one click either way.
import { button, element } from "../dom.js";
import { DOUBLE_TAP_MS, onPress } from "../input.js";
import { steerByArrows } from "./arrows.js";
import { onDrag } from "./dragging.js";

// How far above or below the slots a dropped piece still lands in one.
const REACH_PX = 40;

export async function present(item, { area, media, words }, signal) {
  const tiles = item.pieces.map((text) => button("tile", text));
  const homes = tiles.map((tile) => element("div", { class: "home" }, tile));
  const slots = tiles.map(() => element("div", { class: "slot" }));
  const row = element("div", { class: "tiles", role: "group", "aria-label": words.your_answer });
  row.append(...slots);
  area.style.setProperty("--count", tiles.length);
  area.style.setProperty("--letters", Math.max(...item.pieces.map((text) => text.length)));
  area.replaceChildren(
    row,
    element("div", { class: "tiles" }, ...homes),
    element("p", { class: "keys" }, words.keys_pieces),
  );

  return {
    accept(answer) {
      let clicks = 0;
      const homeOf = (tile) => homes[tiles.indexOf(tile)];
      const put = (tile, place, at) => {
        if (place === tile.parentElement) return;
        const other = place.firstChild;
        if (other)
          (slots.includes(tile.parentElement) ? tile.parentElement : homeOf(other)).append(other);
        place.append(tile);
        tile.focus({ preventScroll: true });
        clicks++;
        media.blip();
        const made = slots.map((slot) => tiles.indexOf(slot.firstChild));
        if (!made.includes(-1)) answer({ made, clicks }, at);
      };
      for (const tile of tiles) {
        let tappedAt = -Infinity;
        const tap = (at) => {
          if (at - tappedAt < DOUBLE_TAP_MS) return;
          tappedAt = at;
          const placed = slots.includes(tile.parentElement);
          put(tile, placed ? homeOf(tile) : slots.find((slot) => !slot.firstChild), at);
        };
        onPress(tile, tap, signal);
        const drag = {
          move(from, to) {
            tile.style.translate = `${to.x - from.x}px ${to.y - from.y}px`;
            tile.classList.add("held");
          },
          end() {
            tile.style.translate = "";
            tile.classList.remove("held");
          },
          drop(_, to, at) {
            // A finger that slid but never left the piece meant to tap it.
            if (isOver(tile, to)) tap(at);
            else put(tile, slotNear(slots, to) ?? homeOf(tile), at);
          },
        };
        onDrag(tile, drag, signal);
      }
      steerByArrows(tiles, tiles.length, signal);
    },
  };
}

function isOver(tile, { x, y }) {
  const { left, right, top, bottom } = tile.getBoundingClientRect();
  return x >= left && x <= right && y >= top && y <= bottom;
}

function slotNear(slots, { x, y }) {
  const { top, bottom } = slots[0].getBoundingClientRect();
  if (y < top - REACH_PX || y > bottom + REACH_PX) return null;
  return slots.find((slot) => x < slot.getBoundingClientRect().right) ?? slots.at(-1);
}
