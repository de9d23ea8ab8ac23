// Type what was heard. The keys are the player's own, since a tablet's keyboard suggests spellings.
import { button, element, icon } from "../dom.js";
import { onKey, onPress } from "../input.js";
import { listen } from "./listening.js";

const ALLOWED = { digits: /^\d$/, letters: /^\p{L}$/u };

export function clips(item) {
  return item.audio;
}

export async function present(item, stage, signal) {
  const { area, media, words } = stage;
  await listen(item, stage, signal);
  const [rows, allows] = [words.keyboards[item.keys], ALLOWED[item.keys]];
  const line = element("output", { class: "line", "aria-label": words.your_answer });
  const erase = button("quiet", icon("back"), words.delete);
  const done = button("go", words.done, icon("yes"));
  const keys = rows.map((row) =>
    element("div", {}, ...[...row].map((key) => button("letter", key))),
  );
  const keyboard = element("div", { class: `keyboard ${item.keys}` }, ...keys);
  area.replaceChildren(line, keyboard, element("div", { class: "extras" }, erase, done));

  let presses = 0;
  const type = (key) => {
    presses++;
    if (line.value.length < item.max_length) line.value += key.toLowerCase();
  };
  const back = () => {
    presses++;
    line.value = [...line.value].slice(0, -1).join("");
  };
  return {
    accept(answer) {
      for (const key of keyboard.querySelectorAll("button"))
        onPress(key, () => type(key.textContent), signal);
      onPress(erase, back, signal);
      onPress(done, (at) => answer(line.value, at), signal);
      // A click must not move the focus to a key, or Enter would press that key again.
      area.addEventListener("mousedown", (event) => event.preventDefault(), { signal });
      onKey(({ key, timeStamp, target }) => {
        if (allows.test(key)) type(key);
        else if (key === "Backspace") back();
        else if (key === "Enter" && !target.closest("button")) answer(line.value, timeStamp);
        else return false;
        area.parentElement?.focus({ preventScroll: true });
        return true;
      }, signal);
    },
    presses: () => presses,
    draft: () => line.value || undefined,
    replay: () => media.sayAll(item.audio, item, signal),
  };
}
