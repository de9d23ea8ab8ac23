// Shades the trace outside the start and end marks, which a pointer or their fields can move.
const trace = document.querySelector("[data-trace]");
const length = Number(trace.dataset.trace);
const [start, end] = ["id_start", "id_end"].map((id) => document.getElementById(id));
const [before, after] = trace.querySelectorAll(".outside");
let held = null;

const within = (seconds) => Math.min(Math.max(seconds, 0), length);
const marks = () => [within(start.valueAsNumber || 0), within(end.valueAsNumber || length)];
const share = (seconds) => `${(100 * seconds) / length}%`;

function shade() {
  const [from, to] = marks();
  before.setAttribute("width", share(from));
  after.setAttribute("x", share(to));
  after.setAttribute("width", share(length - to));
}

function secondsAt(event) {
  const box = trace.getBoundingClientRect();
  return within((length * (event.clientX - box.left)) / box.width);
}

function drag(event) {
  if (!held) return;
  held.value = Math.floor(100 * secondsAt(event)) / 100;
  shade();
}

trace.addEventListener("pointerdown", (event) => {
  const [from, to] = marks();
  held = secondsAt(event) < (from + to) / 2 ? start : end;
  trace.setPointerCapture(event.pointerId);
  drag(event);
});
trace.addEventListener("pointermove", drag);
trace.addEventListener("lostpointercapture", () => {
  held = null;
});
start.form.addEventListener("input", shade);
shade();
