// A game's scenery: a flight from planet to planet, with one stop for each exercise. It depends
// only on how far the examinee has come, never on their answers.
import { element, fill } from "./dom.js";

const HUES = [205, 35, 160, 280, 335, 15, 185];

export class Journey {
  #stops;
  #planets = [];
  #rocketAt = 0;

  /** Neighbouring sections with the same title are one planet. */
  constructor(sections, words) {
    this.words = words;
    for (const { title } of sections) {
      if (this.#planets.at(-1)?.title !== title) this.#planets.push({ title, stops: 0 });
      this.#planets.at(-1).stops++;
    }
    this.#stops = this.#planets.flatMap(({ stops }, planet) =>
      Array.from({ length: stops }, (_, stop) => ({ planet, stop })),
    );
  }

  /** The map at a stop, counted from 1. */
  map({ number, total }) {
    const { planet, stop } = this.#stops[number - 1];
    document.body.style.setProperty("--hue", HUES[planet % HUES.length]);
    const stars = Array.from({ length: this.#planets[planet].stops }, (_, index) =>
      element("span", {
        class: index < stop ? "star" : index === stop ? "star now" : "star later",
      }),
    );
    return element(
      "div",
      { class: "place" },
      this.sky(planet),
      element(
        "p",
        { class: "stops" },
        element("span", { "aria-hidden": "true" }, ...stars),
        fill(this.words.stop_of, { number, total }),
      ),
    );
  }

  /** The map with a flag on every planet. */
  end() {
    const sky = this.sky(this.#planets.length - 1);
    sky.querySelector(".now").classList.replace("now", "past");
    return sky;
  }

  /** The planets, with the rocket flying to one of them from wherever it was. */
  sky(reached = this.#rocketAt) {
    const count = this.#planets.length;
    const locate = (node, index, prefix = "") => {
      node.style.setProperty(`--${prefix}x`, `${(100 * (index + 0.5)) / count}%`);
      node.style.setProperty(`--${prefix}y`, index % 2 ? "48%" : "74%");
      return node;
    };
    const planets = this.#planets.map((_, index) => {
      const state = index < reached ? "past" : index === reached ? "now" : "later";
      const planet = locate(element("span", { class: `planet ${state}` }), index);
      planet.style.setProperty("--hue", HUES[index % HUES.length]);
      return planet;
    });
    const rocket = locate(element("span", { class: "rocket" }), reached);
    locate(rocket, this.#rocketAt, "from-");
    this.#rocketAt = reached;
    return element("div", { class: "sky", "aria-hidden": "true" }, ...planets, rocket);
  }
}

/** A bar that empties with the clock of a round or an exercise. It runs while an item is ready. */
export function fuelBar(leftMs, wholeMs) {
  const bar = element("div", { class: "fuel", "aria-hidden": "true" });
  bar.style.setProperty("--left", leftMs / wholeMs);
  bar.style.setProperty("--lasts", `${leftMs}ms`);
  return bar;
}
