// Shows a text full screen, and tells the server where its words stand and when it is on show.
const form = document.querySelector("[data-showing]");
const stage = document.querySelector(".reading-stage");
const fault = form.querySelector(".fault");
const SMALLEST_TYPE = 16;
let shown = null; // the message that the text is on show, once it is on its way

async function tell(values) {
  const body = new FormData(form);
  for (const [name, value] of Object.entries(values)) body.set(name, value);
  const response = await fetch(form.action, { method: "POST", body, redirect: "error" });
  if (!response.ok) throw new Error((await response.json()).detail);
}

function fit() {
  for (let size = Math.round(innerHeight / 27); size >= SMALLEST_TYPE; size -= 1) {
    stage.style.fontSize = `${size}px`;
    if (stage.scrollHeight <= stage.clientHeight) return;
  }
  throw new Error("The text does not fit on this screen. Shorten it in the set-up.");
}

// Trackers count the screen's own pixels, which zoom and scaling make differ from the page's.
function measured() {
  const pixels = (...values) => values.map((value) => Math.round(value * devicePixelRatio));
  const words = [...stage.querySelectorAll("span")].map((word) => {
    const { left, top, right, bottom } = word.getBoundingClientRect();
    return [word.textContent, ...pixels(left, top, right, bottom)];
  });
  return JSON.stringify({ screen: pixels(innerWidth, innerHeight), words });
}

function fail(error) {
  const ours = error.name === "Error";
  fault.textContent = ours ? error.message : "That did not work. Reload the page and try again.";
  shown = null;
  if (document.fullscreenElement) document.exitFullscreen();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  fault.textContent = "";
  try {
    await stage.requestFullscreen();
    await document.fonts.ready;
    // Some systems take a moment to grow the window.
    await new Promise((resolve) => setTimeout(resolve, 700));
    if (!document.fullscreenElement) return;
    fit();
    stage.classList.add("on-show");
    stage.focus();
    shown = tell({ layout: measured() });
    await shown;
  } catch (error) {
    fail(error);
  }
});

stage.addEventListener("click", () => shown && document.exitFullscreen());
stage.addEventListener("keydown", (event) => event.key === " " && stage.click());
document.addEventListener("fullscreenchange", () => {
  if (document.fullscreenElement) return;
  stage.classList.remove("on-show");
  shown
    ?.then(() => tell({}))
    .then(() => {
      shown = null;
      if (form.dataset.showing) location.assign(form.dataset.showing);
      else form.elements.status.value = "Thank you. The reading is over.";
    })
    .catch(fail);
});
