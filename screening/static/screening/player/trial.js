// One showing of one item: present it, start the clock, and wait for an answer or the limit.
import { nextFrame, sleep, until, within } from "./clock.js";
import { button, element, icon } from "./dom.js";
import { SOONEST_MS } from "./input.js";
import { ITEM_TYPES } from "./items/index.js";

// A blank between items, so that a double tap cannot answer the next one.
const BLANK_MS = 300;

export class Interrupted extends Error {
  spentMs = 0;
}

export function clipsOf(item) {
  return ITEM_TYPES[item.type].clips?.(item) ?? [];
}

/**
 * Resolves with `{outcome, response, ms, spentMs}`, where `ms` is null if the time is void.
 * `limitMs` is the item's own time and `leftMs` what remains of its part's.
 * A pause, a hidden tab or lost sound rejects with `Interrupted`.
 */
export async function trial(stage, item, settings, signal) {
  const { name, title, practice, gauge } = settings;
  const showing = within(signal);
  const interruption = new Interrupted();
  const interrupt = () => showing.abort(interruption);
  const options = { signal: showing.signal };
  document.addEventListener("visibilitychange", interrupt, options);
  document.addEventListener("silenced", interrupt, options);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && interrupt(), options);
  if (document.hidden) interrupt();

  const area = element("div", { class: `item ${item.type}` });
  const pause = button("corner", icon("pause"));
  pause.setAttribute("aria-label", stage.words.pause);
  pause.addEventListener("click", interrupt);
  const view = stage.show(
    "item",
    element("h1", { class: "unseen" }, title),
    practice && element("p", { class: "badge" }, stage.words.practice),
    area,
    gauge,
    pause,
  );
  view.dataset.item = name;
  // A long press would open a menu over the item.
  view.addEventListener("contextmenu", (event) => event.preventDefault());

  let onset = null;
  try {
    await Promise.all([sleep(BLANK_MS, showing.signal), stage.media.prepare(clipsOf(item))]);
    const { media, words } = stage;
    if (clipsOf(item).length && !(await media.isAwake(showing.signal))) interrupt();
    showing.signal.throwIfAborted();
    const shown = await ITEM_TYPES[item.type].present(item, { area, media, words }, showing.signal);
    onset = shown.onset ?? (await nextFrame(showing.signal));
    const result = await respond(stage, area, shown, { ...settings, onset }, showing.signal);
    return { ...result, spentMs: Math.round(performance.now() - onset) };
  } catch (error) {
    interruption.spentMs = onset === null ? 0 : Math.round(performance.now() - onset);
    throw error;
  } finally {
    showing.abort();
  }
}

function respond(stage, area, shown, { onset, limitMs, leftMs = Infinity, replay }, signal) {
  return until(signal, (done) => {
    let timed = true;
    let timer;
    // What is typed or marked when time runs out is an answer, though not a timed one.
    const startLimit = () => {
      timer = setTimeout(() => {
        const response = shown.draft?.();
        done(
          response === undefined
            ? { outcome: "timed_out" }
            : { outcome: "answered", response, ms: null },
        );
      }, limitMs);
    };
    startLimit();
    // An item that the part's clock cuts short was not failed. A replay does not stop that clock.
    const partTimer =
      leftMs < Infinity && setTimeout(() => done({ outcome: "not_reached" }), leftMs);
    shown.accept((response, at) => {
      const ms = Math.round(at - onset);
      if (ms >= SOONEST_MS)
        done({ outcome: "answered", response, ms: timed && ms <= limitMs ? ms : null });
    });
    if (replay) {
      const again = button("quiet", icon("sound"), stage.words.listen_again);
      area.querySelector(".extras").prepend(again);
      let speaking = false;
      again.addEventListener("click", async () => {
        if (speaking) return;
        [speaking, timed] = [true, false];
        clearTimeout(timer);
        await shown.replay().then(startLimit, () => {});
        speaking = false;
      });
    }
    area.parentElement.dataset.ready = "";
    return () => {
      clearTimeout(timer);
      clearTimeout(partTimer);
    };
  });
}
