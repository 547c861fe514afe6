// A world that runs in real time, and can go back.

/** @typedef {import("./siltwater.js").World} World */

const STEPS_A_MILLISECOND = 0.24;
/** A slow frame slows the world down, and does not make the next frame slower still. */
const MOST_STEPS = 8;
/** The steps between two checkpoints, and how many are kept. */
const INTERVAL = 120;
const KEPT = 20;

export class Session {
  /** @type {{steps: number, checkpoint: import("./siltwater.js").Checkpoint}[]} */
  #past = [];
  #owed = 0;

  /** @param {World} world */
  constructor(world) {
    this.world = world;
    this.#remember();
  }

  /**
   * Takes the steps that are due, and returns how many.
   * @param {number} milliseconds
   * @returns {number}
   */
  advance(milliseconds) {
    this.#owed = Math.min(this.#owed + milliseconds * STEPS_A_MILLISECOND, MOST_STEPS);
    const steps = Math.floor(this.#owed);
    this.#owed -= steps;
    this.step(steps);
    return steps;
  }

  /** @param {number} count */
  step(count) {
    this.world.step(count);
    if (this.world.steps >= this.#past[this.#past.length - 1].steps + INTERVAL) this.#remember();
  }

  /** Goes back by at least half an interval, as far as checkpoints are kept. */
  rewind() {
    while (this.#past.length > 1 && this.#past[this.#past.length - 1].steps > this.world.steps - INTERVAL / 2) {
      this.#past.pop()?.checkpoint.free();
    }
    this.world.rewind(this.#past[this.#past.length - 1].checkpoint);
  }

  free() {
    for (const { checkpoint } of this.#past) checkpoint.free();
    this.world.free();
  }

  #remember() {
    this.#past.push({ steps: this.world.steps, checkpoint: this.world.checkpoint() });
    if (this.#past.length > KEPT) this.#past.shift()?.checkpoint.free();
  }
}
