// The recordings and pictures. They all arrive before the test starts.
import { sleep } from "./clock.js";
import { element } from "./dom.js";

const DECODED_KEPT = 40;
const WAKING_MS = 2000;
const BLIP_SECONDS = 0.08;

export class Media {
  #places;
  #bytes;
  #context;
  #waking;
  #decoded = new Map();

  constructor(places) {
    this.#places = places;
  }

  /** Keep trying until the whole file is here. `onTrouble` hears of each failure. */
  async load(url, signal, onTrouble) {
    for (;;) {
      try {
        const response = await fetch(url, { signal });
        if (response.status === 410) location.reload();
        if (!response.ok) throw new Error(response.statusText);
        this.#bytes = await response.arrayBuffer();
        return;
      } catch {
        onTrouble();
        await sleep(2000, signal);
      }
    }
  }

  /** Call it from a tap or a key: tablets allow no sound before one. */
  unlock(onSilenced) {
    // Without this, an iPad's silent switch mutes the page even through headphones.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    this.#context ??= new AudioContext();
    this.#context.onstatechange = () => this.#context.state === "running" || onSilenced();
    this.#waking = this.#context.resume().catch(() => {});
  }

  /** Whether a clip would be heard. A call or an alarm can leave a tablet's sound asleep. */
  async isAwake(signal) {
    const awake = () => this.#context.state === "running";
    if (!awake()) await Promise.race([this.#waking, sleep(WAKING_MS, signal)]);
    return awake();
  }

  /** Decode clips ahead, so that playing them does not wait. */
  prepare(names) {
    return Promise.all(names.map((name) => this.#clip(name)));
  }

  /** Play a clip, and return once it has been heard. */
  async say(name, signal) {
    const buffer = await this.#clip(name);
    signal.throwIfAborted();
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    source.start();
    try {
      await sleep((buffer.duration + (this.#context.outputLatency || 0)) * 1000, signal);
    } finally {
      source.stop(signal.aborted ? 0 : this.#context.currentTime + 0.1);
    }
  }

  /** A soft pop, the same for a right tap as for a wrong one. */
  blip() {
    const now = this.#context.currentTime;
    const tone = new OscillatorNode(this.#context, { frequency: 420 });
    const volume = new GainNode(this.#context);
    tone.frequency.linearRampToValueAtTime(700, now + BLIP_SECONDS);
    volume.gain.setValueAtTime(0.06, now).linearRampToValueAtTime(0, now + BLIP_SECONDS);
    tone.connect(volume).connect(this.#context.destination);
    tone.start();
    tone.stop(now + BLIP_SECONDS);
  }

  /** Play clips with a gap between them, or at a fixed pace. */
  async sayAll(names, { gap_ms, every_ms }, signal) {
    const start = performance.now();
    for (const [index, name] of names.entries()) {
      if (index)
        await sleep(every_ms ? start + index * every_ms - performance.now() : gap_ms, signal);
      await this.say(name, signal);
    }
  }

  /** A letter, a digit or a picture. A picture's label must not give an answer away. */
  symbol({ symbol, picture }, label) {
    if (!picture) return element("span", { class: "symbol" }, symbol);
    const svg = new TextDecoder().decode(this.#slice(picture));
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    return element("img", {
      class: "symbol",
      src,
      alt: label,
      decoding: "sync",
      draggable: "false",
    });
  }

  #clip(name) {
    const clip = this.#decoded.get(name) ?? this.#context.decodeAudioData(this.#slice(name));
    // A whole test, decoded, would not fit in a small tablet's memory.
    this.#decoded.delete(name);
    this.#decoded.set(name, clip);
    if (this.#decoded.size > DECODED_KEPT) this.#decoded.delete(this.#decoded.keys().next().value);
    return clip;
  }

  #slice(name) {
    return this.#bytes.slice(...this.#places[name]);
  }
}
