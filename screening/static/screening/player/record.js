// What a sitting has answered so far, from the server, this device and this page together.
import * as outbox from "./outbox.js";

const BEGUN = "begun";

/** For a preview or the sample: nothing leaves the page. */
export class Unkept {
  spent = new Map();
  resumed = false;

  add(answer) {
    this.spent.set(answer.item, answer.spent_ms);
  }

  markBegun() {}

  async cue() {
    return {};
  }
}

export class Kept extends Unkept {
  #sitting;
  #cue;
  finished = false;

  /** `stop` is called with "closed" or "elsewhere" when this page must not go on. */
  constructor(sitting, stop) {
    super();
    this.#sitting = sitting;
    this.#cue = sitting.cue;
    this.#learn(sitting.answered);
    this.resumed = this.spent.size > 0 || history.state === BEGUN;
    outbox.listen((reply) => {
      if (reply.sitting !== sitting.id) return;
      if (reply.closed) stop("closed");
      this.#learn(reply.answered ?? {});
      this.#cue ??= reply.cue;
      this.finished ||= reply.finished === true;
    });
    // The newest tab takes over, so that no item is on two screens at once.
    const tabs = new BroadcastChannel(`lexiscope.sitting.${sitting.id}`);
    tabs.onmessage = () => stop("elsewhere");
    tabs.postMessage("taken over");
    outbox.ask(sitting);
  }

  add(answer) {
    super.add(answer);
    outbox.add(this.#sitting, answer);
  }

  /** Remember that a scored item has been on show, in case of a reload before it is answered. */
  markBegun() {
    if (history.state !== BEGUN) history.replaceState(BEGUN, "");
  }

  /** Resolves once the server has every answer. */
  async delivered() {
    while (outbox.waitingFor(this.#sitting).length) await outbox.flush();
  }

  /** What the server has decided from the answers so far, if there is more to do. */
  async cue() {
    if (!this.#cue) await this.delivered();
    return this.#cue;
  }

  #learn(answered) {
    for (const [item, spent] of Object.entries(answered)) this.spent.set(item, spent);
    for (const answer of outbox.waitingFor(this.#sitting)) super.add(answer);
  }
}
