// Taps, clicks and keys, each with the time at which the finger or key went down.

// Within this, a second tap is a slip of the finger.
export const DOUBLE_TAP_MS = 300;
// Nobody responds sooner (Luce 1986, Response Times), so the press was meant for something else.
export const SOONEST_MS = 100;

const PRESSING_KEYS = ["Enter", " "];
const FIRST = { capture: true };

// Kept for the whole page, since a press can begin before its button is there.
let pressedAt = null;

addEventListener(
  "pointerdown",
  (event) => {
    pressedAt = event.timeStamp;
  },
  FIRST,
);
addEventListener(
  "keydown",
  (event) => {
    if (!PRESSING_KEYS.includes(event.key)) return;
    // A key that is held down would press each screen's button in turn.
    if (event.repeat) event.preventDefault();
    else pressedAt = event.timeStamp;
  },
  FIRST,
);
addEventListener("click", () => {
  pressedAt = null;
});

export function onPress(target, callback, signal) {
  target.addEventListener("click", (event) => callback(pressedAt ?? event.timeStamp), { signal });
}

/** Listen for plain keys. The callback returns whether it used the key. */
export function onKey(callback, signal) {
  document.addEventListener(
    "keydown",
    (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
      if (callback(event)) event.preventDefault();
    },
    { signal },
  );
}
