// Read a passage on a coloured page, then answer a question on a plain one.
// The passage is always above the question, which is how gaze is lined up with it afterwards.
import { nextFrame, sleep } from "../clock.js";
import { button, element, icon } from "../dom.js";
import { DOUBLE_TAP_MS, onKey, onPress } from "../input.js";
import * as choice from "./choice.js";

// Time for the eyes to find the first word, and to settle to the colour.
const DOT_MS = 1500;

export async function present(item, stage, signal) {
  const { area, words } = stage;
  const spans = item.words.map((word) => element("span", {}, word));
  const text = element("p", { class: "story" }, ...spans.flatMap((span) => [span, " "]));
  const done = button("read-on", icon("yes"), words.done);
  const keys = element("p", { class: "keys" }, words.keys_read);
  const page = element("div", { class: "page waiting" }, text, element("div", {}, done, keys));
  page.style.setProperty("--page-ink", item.colour?.ink ?? "black");
  page.style.setProperty("--page", item.colour?.paper ?? "white");
  area.replaceChildren(page);
  await Promise.all([sleep(DOT_MS, signal), document.fonts.ready]);
  page.classList.remove("waiting");
  const onset = await nextFrame(signal);
  const showing = { at: Date.now(), ...measured(spans) };

  return {
    onset,
    accept(answer) {
      const ask = async (readAt) => {
        if (!page.isConnected || readAt - onset < DOUBLE_TAP_MS) return;
        page.remove();
        const question = await choice.present({ ...item, passage: null, audio: [] }, stage, signal);
        question.accept((made, at) => {
          if (at - readAt >= DOUBLE_TAP_MS)
            answer({ made, colour: item.colour?.name, showing }, readAt);
        });
      };
      onPress(done, ask, signal);
      onKey(({ key, target, timeStamp }) => {
        // A button that has the focus answers to these keys itself.
        const pressed = [" ", "Enter"].includes(key) && !target.closest("button");
        if (pressed) ask(timeStamp);
        return pressed;
      }, signal);
    },
  };
}

/** In the screen's own pixels, as trackers count them. Only in full screen is it exact. */
function measured(spans) {
  const pixels = (...values) => values.map((value) => Math.round(value * devicePixelRatio));
  const x = screenX + Math.max(outerWidth - innerWidth, 0) / 2;
  const y = screenY + Math.max(outerHeight - innerHeight, 0);
  const boxes = spans.map((span) => {
    const { left, top, right, bottom } = span.getBoundingClientRect();
    return pixels(x + left, y + top, x + right, y + bottom);
  });
  return { screen: pixels(screen.width, screen.height), boxes };
}
