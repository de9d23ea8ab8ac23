// A download or a link can mark things as passed on. A second press would cancel the first answer,
// and bring one with nothing in it.
const PATIENCE_MS = 10000;
const waiting = new WeakSet();

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches(".single")) return;
  if (waiting.has(form)) return event.preventDefault();
  waiting.add(form);
  setTimeout(() => waiting.delete(form), PATIENCE_MS);
});
