// The order of events in a test: welcome, sound check, then each part's practice and items.
import { element } from "./dom.js";
import { fuelBar } from "./journey.js";
import { clipsOf, Interrupted, trial } from "./trial.js";

const HEARD_IN_A_ROW = 3;
const SOUND_CHECK_MS = 30000;
const PRACTICE_TRIES = 2;

export class Flow {
  /** After a reload or a change of device, the first item may have been seen before. */
  #maybeSeen;

  constructor(plan, stage, record, signal) {
    this.plan = plan;
    this.test = plan.test;
    this.words = plan.words;
    this.stage = stage;
    this.record = record;
    this.signal = signal;
    this.#maybeSeen = record.resumed;
  }

  /** Whether every item has its answer, as after a reload on the last screen. */
  get isOver() {
    return !this.test.sections.some((section) => this.#isOpen(section));
  }

  async run() {
    if (this.isOver) return;
    const { wording, sections } = this.test;
    const given = sections.filter(({ name }) => !this.plan.only || name === this.plan.only);
    const resumed = this.record.resumed;
    const title = resumed ? this.words.welcome_back : this.words.welcome;
    // This first button is the tap that lets a tablet make sound, so nothing is spoken before it.
    const text = resumed ? this.words.resume : null;
    await this.#say("start", { title, text, label: this.words.start });
    if (!this.plan.only) await this.#checkSound();
    if (!resumed && !this.plan.only) {
      await this.#say("welcome", {
        title,
        ...(this.plan.sample ? wording.sample_welcome : wording.welcome),
      });
    }
    for (const [index, section] of given.entries()) {
      if (!this.#isOpen(section)) continue;
      if (section.cued && !(await this.#takeCue(section))) return;
      const place = { number: index + 1, total: given.length };
      for (const part of section.parts) await this.#givePart(section, part, place);
      if (section.break_after && given.slice(index + 1).some((later) => this.#isOpen(later))) {
        await this.#say("break", { title: this.words.rest, ...wording.pause });
      }
    }
  }

  /** Some items depend on earlier answers, so the server must have those and say how to go on. */
  async #takeCue(section) {
    const { nearly_finished, waiting } = this.words;
    this.stage.notice("sending", nearly_finished, element("p", { class: "said" }, waiting));
    const cue = await this.record.cue();
    this.signal.throwIfAborted();
    for (const item of section.parts.flatMap((part) => part.items)) {
      if (item.cued) Object.assign(item, cue);
    }
    return Boolean(cue);
  }

  async #checkSound() {
    const { sound_check: items, wording } = this.test;
    if (!items.length) return;
    const title = this.words.sound_check;
    await this.#say("sound-check", { title, ...wording.sound_check });
    let place = Math.floor(Math.random() * items.length);
    for (let heard = 0; heard < (this.plan.sample ? 1 : HEARD_IN_A_ROW); place++) {
      const item = items[place % items.length];
      const { response } = await this.#show(item, {
        name: item.id,
        title,
        limitMs: SOUND_CHECK_MS,
      });
      heard = response === item.right ? heard + 1 : 0;
      if (!heard) {
        await this.#say("sound-failed", {
          title,
          text: this.words.sound_failed,
          label: this.words.try_again,
        });
      }
    }
  }

  async #givePart(section, part, place) {
    const isOpen = (item) => !this.record.spent.has(nameOf(section, item));
    const spentOn = (item) => this.record.spent.get(nameOf(section, item)) ?? 0;
    const spent = () => part.items.reduce((sum, item) => sum + spentOn(item), 0);
    const left = () => (part.part_seconds ?? Infinity) * 1000 - spent();
    if (!part.items.some(isOpen)) return;
    if (left() > 0) await this.#introduce(section, part, place, part.items.every(isOpen));

    let ranOut = false;
    for (const [index, item] of part.items.entries()) {
      if (!isOpen(item)) continue;
      if (ranOut || left() <= 0) {
        ranOut = true;
        this.record.add({ item: nameOf(section, item), outcome: "not_reached", spent_ms: 0 });
        continue;
      }
      const following = part.items[index + 1];
      if (following) this.stage.media.prepare(clipsOf(following));
      const answer = await this.#giveItem(item, part, nameOf(section, item), section.title, left());
      ranOut = answer.outcome === "not_reached";
      this.record.add(answer);
    }
    const { cheers, time_up } = this.test.wording;
    if (cheers.length) await this.stage.reward(cheers[place.number % cheers.length], this.signal);
    else if (ranOut && time_up) await this.#say("time-up", { title: section.title, ...time_up });
  }

  async #giveItem(item, part, name, title, leftMs) {
    const seenBefore = this.#maybeSeen;
    this.#maybeSeen = false;
    this.record.markBegun();
    const settings = {
      name,
      title,
      limitMs: part.item_seconds * 1000,
      leftMs,
      replay: part.replay,
      gauge: this.#gauge(item, part, leftMs),
    };
    const { outcome, response, ms, spentMs } = await this.#show(item, settings);
    const answer = { item: name, outcome, spent_ms: spentMs };
    return outcome === "answered" ? { ...answer, response, ms: seenBefore ? null : ms } : answer;
  }

  /** In a game, the clock of a round or of a whole exercise is on show. */
  #gauge(item, part, leftMs) {
    if (!this.stage.journey) return null;
    if (part.part_seconds) return fuelBar(leftMs, part.part_seconds * 1000);
    const roundMs = part.item_seconds * 1000;
    return item.type === "round" ? fuelBar(roundMs, roundMs) : null;
  }

  async #introduce(section, part, place, fromTheStart) {
    const { title } = section;
    const practice = fromTheStart ? part.practice : [];
    const label = practice.length ? this.words.practise : this.words.start;
    await this.#say("instructions", {
      title,
      place,
      label,
      heard: fromTheStart,
      ...part.instructions,
    });
    for (const item of practice) {
      const name = nameOf(section, item);
      const limitMs = Math.max(part.item_seconds * 1000, SOUND_CHECK_MS);
      for (let tries = 0; tries < PRACTICE_TRIES; tries++) {
        const { response } = await this.#show(item, {
          name,
          title,
          limitMs,
          replay: part.replay,
          practice: true,
        });
        if (isRight(response, item.right)) {
          await this.#praise();
          break;
        }
        const again = tries + 1 < PRACTICE_TRIES;
        await this.#say("feedback", {
          title: this.words.practice,
          label: again ? this.words.try_again : null,
          ...item.feedback,
        });
      }
    }
    if (practice.length) {
      await this.#say("ready", {
        title,
        place,
        label: this.words.start,
        ...this.test.wording.start,
      });
    }
  }

  async #praise() {
    const { text, audio } = this.test.wording.practice_right;
    this.stage.cheer("right", text);
    await this.stage.media.say(audio, this.signal);
  }

  /** Show an item until it gets through without a pause. After one, its time is void. */
  async #show(item, settings) {
    let lostMs = null;
    for (;;) {
      try {
        const leftMs = (settings.leftMs ?? Infinity) - lostMs;
        const result = await trial(this.stage, item, { ...settings, leftMs }, this.signal);
        return lostMs === null ? result : { ...result, ms: null, spentMs: result.spentMs + lostMs };
      } catch (error) {
        if (!(error instanceof Interrupted)) throw error;
        // A game counts what is done in the time, so time lost to a pause would look like weakness.
        lostMs += this.test.test === "game" ? 0 : error.spentMs;
        await this.#say("paused", { title: this.words.paused, text: this.words.paused_text });
      }
    }
  }

  #isOpen(section) {
    const answered = (item) => this.record.spent.has(nameOf(section, item));
    return !section.parts.every((part) => part.items.every(answered));
  }

  #say(screen, message) {
    return this.stage.message(screen, message, this.signal);
  }
}

function nameOf(section, item) {
  return `${section.name}.${item.id}`;
}

function isRight(response, right) {
  const plain = (value) =>
    JSON.stringify(value?.made ?? value)
      ?.toLowerCase()
      .replaceAll(" ", "");
  return plain(response) === plain(right);
}
