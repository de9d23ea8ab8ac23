// Saves each answer as it is given. Without this script, answers are saved a page at a time.
const TYPING_PAUSE_MS = 600;
const RETRY_MS = 3000;
const PATIENCE_MS = 15000;

const form = document.querySelector("form[data-saves]");
const status = form?.querySelector("[role=status]");
const unsaved = new Map();
let sending = Promise.resolve();
let timer;

function note({ target }) {
  if (target.closest("[data-on-submit]")) return;
  unsaved.set(target.name, target.value);
  status.textContent = "";
  saveIn(target.type === "radio" ? 0 : TYPING_PAUSE_MS);
}

function saveIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(save, delay);
}

// One request at a time, so that an older answer never lands after a newer one.
function save() {
  sending = sending.then(send);
  return sending;
}

async function send() {
  if (!unsaved.size) return;
  const batch = [...unsaved];
  const response = await fetch(location.href, {
    method: "POST",
    body: new URLSearchParams([...batch, ["csrfmiddlewaretoken", form.csrfmiddlewaretoken.value]]),
    headers: { "Saving-As-It-Goes": "true" },
    keepalive: true,
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => null);
  if (response?.status === 204) {
    for (const [name, value] of batch) if (unsaved.get(name) === value) unsaved.delete(name);
    if (!unsaved.size) status.textContent = status.dataset.saved;
  } else if (response?.status === 400) {
    // Sending the whole page shows what is wrong, beside its question.
    unsaved.clear();
    form.requestSubmit();
  } else if (response?.status === 410) {
    status.textContent = status.dataset.closed;
  } else {
    status.textContent = status.dataset.notSaved;
    saveIn(RETRY_MS);
  }
}

// The page is left only once its answers are safe, or a dropped connection would lose them.
async function leave(event) {
  if (!unsaved.size) return;
  event.preventDefault();
  await save();
  if (!unsaved.size) event.target.requestSubmit(event.submitter);
}

if (form) {
  form.addEventListener("input", note);
  document.addEventListener("submit", leave);
  document.addEventListener("visibilitychange", save);
}
