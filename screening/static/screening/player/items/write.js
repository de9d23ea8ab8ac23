// Type what was heard, or what was briefly on show, with each key counted as a click.
import { frameAt, nextFrame, sleep } from "../clock.js";
import { element } from "../dom.js";
import * as typed from "./typed.js";

const FIXATION_MS = 800;
// Sooner than this, an empty answer is a stray press and not "I do not know".
const THOUGHT_MS = 1000;

export const { clips } = typed;

export async function present(item, stage, signal) {
  if (item.show) {
    const row = element("p", { class: "glimpse" }, "+");
    stage.area.replaceChildren(row);
    await sleep(FIXATION_MS, signal);
    const start = await nextFrame(signal);
    row.textContent = item.show.letters.join(" ");
    await frameAt(start, item.show.ms, signal);
  }
  const shown = await typed.present(item, stage, signal);
  const counted = (made) => ({ made, clicks: Math.max(shown.presses(), 1) });
  return {
    accept(answer) {
      const shownAt = performance.now();
      shown.accept((made, at) => {
        if (made || at - shownAt >= THOUGHT_MS) answer(counted(made), at);
      });
    },
    draft: () => shown.draft() && counted(shown.draft()),
    replay: shown.replay,
  };
}
