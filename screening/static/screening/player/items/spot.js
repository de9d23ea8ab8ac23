// Tap the wrong letter or word. If there are options, then tap the one that belongs there.
import { button, element } from "../dom.js";
import { DOUBLE_TAP_MS, onPress } from "../input.js";
import { steerByArrows } from "./arrows.js";

export async function present(item, { area, media, words }, signal) {
  const pieces = item.pieces.map((text) => button("tile", text));
  const options = item.options.map((text) => button("tile spare", text));
  for (const option of options) option.disabled = true;
  const sentence = item.pieces.some((text) => text.length > 1);
  const row = element("div", { class: sentence ? "tiles words" : "tiles joined" }, ...pieces);
  row.style.setProperty("--count", pieces.length);
  area.replaceChildren(
    row,
    ...(options.length ? [element("div", { class: "tiles" }, ...options)] : []),
    element("p", { class: "keys" }, words.keys_pieces),
  );

  return {
    accept(answer) {
      let [place, placedAt, clicks] = [null, null, 0];
      const choose = (index, at) => {
        if (index === place && at - placedAt < DOUBLE_TAP_MS) return;
        media.blip();
        if (!options.length) return answer({ made: [index], clicks: 1 }, at);
        [place, placedAt] = [index, at];
        clicks++;
        for (const piece of pieces) piece.setAttribute("aria-pressed", piece === pieces[index]);
        for (const option of options) option.disabled = false;
      };
      const replace = (index, at) => {
        media.blip();
        answer({ made: [place, index], clicks: clicks + 1 }, at);
      };
      for (const [index, piece] of pieces.entries())
        onPress(piece, (at) => choose(index, at), signal);
      for (const [index, option] of options.entries())
        onPress(option, (at) => replace(index, at), signal);
      steerByArrows([...pieces, ...options], pieces.length, signal);
    },
  };
}
