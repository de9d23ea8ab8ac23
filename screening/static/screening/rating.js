// Rating by keyboard: a digit rates the scale in focus and moves on, and Enter saves.
const form = document.querySelector("#rating");
const scales = [...form.querySelectorAll(".rating-scale")];
const save = form.querySelector("button[type=submit]");
// On a tablet the form is below the answers, which come first unless it has a fault to show.
const isFresh = !form.querySelector(".fault");
const TEN = new Set(["t", "T", "+"]);

function enter(scale) {
  const point = scale?.querySelector(":checked") ?? scale?.querySelector("input");
  (point ?? save).focus({ preventScroll: isFresh && scale === scales[0] });
}

form.addEventListener("focusin", ({ target }) => {
  const scale = target.closest(".rating-scale");
  if (!scale) return;
  for (const anchors of form.querySelectorAll(".anchors > div")) {
    anchors.hidden = anchors.id !== scale.getAttribute("aria-describedby");
  }
});

form.addEventListener("keydown", (event) => {
  const scale = event.target.closest(".rating-scale");
  if (!scale || event.ctrlKey || event.metaKey || event.altKey) return;
  const place = scales.indexOf(scale);
  const value = TEN.has(event.key) ? "10" : event.key;
  if (/^\d+$/.test(value)) {
    // A key that is held down must not rate every scale.
    if (!event.repeat) {
      scale.querySelector(`input[value="${value}"]`).checked = true;
      enter(scales[place + 1]);
    }
  } else if (event.key === "ArrowDown") {
    enter(scales[place + 1]);
  } else if (event.key === "ArrowUp") {
    enter(scales[Math.max(place - 1, 0)]);
  } else if (event.key === "Backspace" || event.key === "Delete") {
    for (const point of scale.querySelectorAll("input")) point.checked = false;
  } else {
    return;
  }
  event.preventDefault();
});

enter(scales[0]);
