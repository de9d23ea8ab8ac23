// Replays a trial's fixations over its map. Nothing moves until someone presses Play.
const controls = document.querySelector("[data-replay]");
const { play, position, speed, clock } = controls.elements;
const map = document.querySelector(".gaze-map");
const [eye, trail] = [".eye", ".trail"].map((name) => map.querySelector(name));
const cursor = document.querySelector(".cursor");
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const TRAIL = 8;
const length = Number(position.max);
let fixations = null; // [start, x, y], in order
let seconds = 0;
let frame = 0;

async function loaded() {
  if (fixations) return true;
  try {
    ({ fixations } = await (await fetch(controls.dataset.replay)).json());
  } catch {
    clock.value = "The replay could not be loaded. Reload the page.";
  }
  return fixations !== null;
}

function show() {
  const last = fixations.findLastIndex(([start]) => start <= seconds);
  const recent = fixations.slice(Math.max(last + 1 - TRAIL, 0), last + 1);
  const [, x, y] = recent.at(-1) ?? [0, -100, -100];
  map.classList.add("replaying");
  eye.setAttribute("cx", x);
  eye.setAttribute("cy", y);
  trail.setAttribute("points", recent.map((each) => each.slice(1)).join(" "));
  for (const side of ["x1", "x2"]) cursor.setAttribute(side, `${(100 * seconds) / length}%`);
  position.value = seconds;
  clock.value = `${seconds.toFixed(1)} of ${length.toFixed(1)} s`;
  position.setAttribute("aria-valuetext", clock.value);
}

function pause() {
  cancelAnimationFrame(frame);
  frame = 0;
  play.textContent = "Play";
}

function run(before, shown) {
  frame = requestAnimationFrame((now) => {
    const passed = Math.min(Math.max(now - before, 0), 250) / 1000;
    seconds = Math.min(seconds + passed * Number(speed.value), length);
    // With reduced motion, the picture changes once a second.
    const due = !calm.matches || now - shown >= 1000 || seconds === length;
    if (due) show();
    if (seconds === length) pause();
    else run(now, due ? now : shown);
  });
}

play.addEventListener("click", async () => {
  if (!(await loaded())) return;
  if (frame) return pause();
  if (length - seconds < 0.1) seconds = 0;
  play.textContent = "Pause";
  run(performance.now(), -1000);
});
position.addEventListener("input", async () => {
  seconds = position.valueAsNumber;
  if (await loaded()) show();
});
controls.elements.whole.addEventListener("click", () => {
  pause();
  map.classList.remove("replaying");
});
