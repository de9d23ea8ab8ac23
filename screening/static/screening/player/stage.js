// The screen: messages between the tasks, and the space in which an item is shown.
import { sleep, until, within } from "./clock.js";
import { button, element, fill, icon } from "./dom.js";

const SETTLING_MS = 500;
const REWARD_MS = 1200;

export class Stage {
  #root = document.querySelector("#stage");

  /** Only a game has a `journey`. */
  constructor(words, media, journey, onSilenced) {
    this.journey = journey;
    this.words = words;
    this.media = media;
    this.onSilenced = onSilenced;
  }

  /** Replace what is on show. `screen` names it for the stylesheet. */
  show(screen, ...children) {
    const view = element(
      "div",
      { class: "screen", "data-screen": screen, tabindex: "-1" },
      ...children,
    );
    this.#root.replaceChildren(view);
    view.focus({ preventScroll: true });
    return view;
  }

  /** A message with no way on. */
  notice(screen, title, ...children) {
    return this.show(screen, element("h1", {}, title), ...children);
  }

  /** Good news, under a tick for those who cannot read it. */
  cheer(screen, title, ...children) {
    const view = this.notice(screen, title, ...children);
    view.prepend(element("div", { class: "well-done" }, icon("yes")));
    return view;
  }

  /** A star for an exercise that is over, however it went. It goes when its words are said. */
  async reward({ text, audio }, signal) {
    this.notice("cheer", text).prepend(element("div", { class: "star" }));
    await Promise.all([this.media.say(audio, signal).catch(() => {}), sleep(REWARD_MS, signal)]);
  }

  /**
   * A message, spoken if it has a recording, and a button. With `heard`, the button waits for the
   * recording's end, so that nobody starts a task without its instructions.
   */
  async message(screen, { title, text, audio, label, place, heard = false }, signal) {
    const next = button("go", label ?? this.words.go_on, icon("on"));
    const again = audio && button("quiet", icon("sound"), this.words.listen_again);
    this.show(
      screen,
      place ? (this.journey?.map(place) ?? this.#progress(place)) : this.journey?.sky(),
      element("h1", {}, title),
      text && element("p", { class: "said" }, text),
      element("div", { class: "buttons" }, again, next),
    );
    const shown = within(signal);
    const unlock = () => this.media.unlock(this.onSilenced);
    // The second tap of a double tap, meant for the screen before, must not skip this one.
    const settled = sleep(SETTLING_MS, shown.signal).catch(() => {});
    const ready = async () => {
      await settled;
      if (!next.disabled) return;
      next.disabled = false;
      next.focus();
    };
    let speech = null;
    const speak = async () => {
      speech?.abort();
      speech = within(shown.signal);
      const own = speech.signal;
      // The words are on show too, so a recording that fails must not bar the way.
      await this.media.say(audio, own).catch(() => {});
      if (!own.aborted) ready();
    };
    next.disabled = true;
    if (!audio || !heard) ready();
    if (audio) {
      again.addEventListener("click", () => {
        unlock();
        speak();
      });
      speak();
    }
    try {
      await until(signal, (done) =>
        next.addEventListener("click", () => {
          unlock();
          done();
        }),
      );
    } finally {
      shown.abort();
    }
  }

  #progress({ number, total }) {
    const dots = Array.from({ length: total }, (_, index) =>
      element("span", { class: index + 1 < number ? "past" : index + 1 === number ? "now" : "" }),
    );
    return element(
      "div",
      { class: "place" },
      element("div", { class: "dots", "aria-hidden": "true" }, ...dots),
      element("p", {}, fill(this.words.task_of, { number, total })),
    );
  }
}
