// The legends of the overlays, and the times of the stages.

import { element, make } from "./page.js";

/** @typedef {import("./siltwater.js").World} World */

const REPORT_MILLISECONDS = 500;
/** The engine's colours at 0, ¼, ½, ¾ and ⅞ of its scale of pressure and speed. */
const SCALE = ["#282896", "#8c356e", "#f05f46", "#ffa428", "#ffd028"];

/** @type {(labels: string[], colors: string[]) => [string, string][]} */
const stops = (labels, colors) => labels.map((label, nth) => [label, colors[nth]]);

/** @type {Record<string, [title: string, stops: [string, string][]]>} */
const LEGENDS = {
  heat: [
    "Degrees over the air's",
    stops(["−40", "0", "40", "200", "600", "1200"], ["#468cff", "#464854", "#963c6e", "#e6382c", "#ffaa28", "#fffabe"]),
  ],
  pressure: ["As under so many cells of water", stops(["0", "17", "50", "150", "350"], SCALE)],
  stress: ["Share of its strength", stops(["0", "0.17", "0.5", "1.5", "3.5"], SCALE)],
  speed: ["Cells a second", stops(["0", "12", "36", "108", "252"], SCALE)],
  wind: ["Cells a second", stops(["4", "12", "36", "108"], ["#7babff", "#accaff", "#ffffff", "#ffff80"])],
  motion: ["State of motion", stops(["still", "falling", "sliding", "turbulent"], ["#82868e", "#468cff", "#50c86e", "#f0503c"])],
};

/** @param {string} view */
export function showLegend(view) {
  element("legend").replaceChildren();
  if (!(view in LEGENDS)) return;
  const [title, all] = LEGENDS[view];
  const row = make("div", "");
  row.append(...all.map(([label, color]) => make("span", label, color)));
  element("legend").append(title, row);
}

export class StageTimes {
  #since = 0;
  #steps = 0;
  /** @type {Record<string, number>} */
  #sums = {};

  /**
   * @param {World} world
   * @param {number} steps Those of its last call.
   * @param {number} now
   */
  update(world, steps, now) {
    const { awakeCells, stageMs } = world.stats();
    element("status").textContent = `Step ${world.steps}, ${awakeCells.toLocaleString("en")} cells awake`;
    if (steps === 0) return;
    this.#steps += steps;
    for (const [name, time] of Object.entries(stageMs)) this.#sums[name] = (this.#sums[name] ?? 0) + time;
    if (now - this.#since < REPORT_MILLISECONDS) return;
    const total = Object.values(this.#sums).reduce((sum, time) => sum + time, 0);
    element("stages").replaceChildren();
    for (const [name, time] of [...Object.entries(this.#sums), /** @type {const} */ (["a step", total])]) {
      const row = element("stages").insertRow();
      for (const text of [name, `${(time / this.#steps).toFixed(2)} ms`, ""]) row.insertCell().textContent = text;
      row.style.setProperty("--share", `${(100 * time) / (total || 1)}%`);
    }
    this.#since = now;
    this.#steps = 0;
    this.#sums = {};
  }
}
