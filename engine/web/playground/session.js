// A world that runs in real time, and can go back: by time, or by what the player has done.

/** @typedef {import("./siltwater.js").World} World */
/** @typedef {{checkpoint: import("./siltwater.js").Checkpoint, steps: number, isAction: boolean}} Moment */

const STEPS_A_MILLISECOND = 0.24;
/** A slow frame slows the world down, and does not make the next frame slower still. */
const MOST_STEPS = 8;
/** The steps between two moments that time has left. */
const INTERVAL = 120;
/** How many of those are kept, and how many moments from before an action. */
const KEPT_TIMES = 20;
const KEPT_ACTIONS = 50;

export class Session {
  isPaused = false;
  /** An action has begun, and has not ended. */
  isActing = false;
  /** @type {Moment[]} */
  #past = [];
  /** @type {{left: Moment, reached: Moment}[]} Each jump back, the last at the end. */
  #undone = [];
  #owed = 0;

  /** @param {World} world */
  constructor(world) {
    this.world = world;
    this.#remember(false);
  }

  get canUndo() {
    return this.#past.some((moment) => moment.isAction);
  }

  get canRedo() {
    return this.#undone.length > 0;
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
    const before = Math.floor(this.world.steps / INTERVAL);
    this.world.step(count);
    // A moment in the middle of a stroke would keep its holds for ever.
    if (Math.floor(this.world.steps / INTERVAL) > before && !this.isActing) this.#remember(false);
  }

  /** Marks the moment to which an undo goes back. */
  beginAction() {
    this.#remember(true);
    this.isActing = true;
  }

  endAction() {
    this.isActing = false;
    for (const { left, reached } of this.#undone.splice(0)) [left, reached].forEach((moment) => moment.checkpoint.free());
  }

  /** Takes back the action that is under way, and leaves no trace of it. */
  cancelAction() {
    this.isActing = false;
    const { checkpoint } = /** @type {Moment} */ (this.#past.pop());
    this.world.rewind(checkpoint);
    checkpoint.free();
  }

  /**
   * Goes on with another world. That too can be undone.
   * @param {World} world
   */
  replace(world) {
    this.beginAction();
    this.world.free();
    this.world = world;
    this.endAction();
    this.#remember(false);
  }

  undo() {
    this.#goBack((moment) => moment.isAction);
  }

  /** Goes back by at least half an interval, or else by one action. */
  rewind() {
    const { steps } = this.world;
    this.#goBack((moment) => moment.isAction || (moment.steps < steps && moment.steps <= Math.max(steps - INTERVAL / 2, 0)));
  }

  redo() {
    const jump = this.#undone.at(-1);
    if (!jump) return;
    this.world.rewind(jump.left.checkpoint);
    this.#undone.pop();
    jump.left.checkpoint.free();
    this.#past.push(jump.reached);
  }

  /** @param {(moment: Moment) => boolean} isWanted */
  #goBack(isWanted) {
    const nth = this.#past.findLastIndex(isWanted);
    if (nth < 0) return;
    const left = this.#now(false);
    this.world.rewind(this.#past[nth].checkpoint);
    const [reached, ...skipped] = this.#past.splice(nth);
    skipped.forEach((moment) => moment.checkpoint.free());
    this.#undone.push({ left, reached });
  }

  /**
   * @param {boolean} isAction
   * @returns {Moment}
   */
  #now(isAction) {
    return { checkpoint: this.world.checkpoint(), steps: this.world.steps, isAction };
  }

  /** @param {boolean} isAction */
  #remember(isAction) {
    this.#past.push(this.#now(isAction));
    const alike = this.#past.filter((moment) => moment.isAction === isAction);
    if (alike.length > (isAction ? KEPT_ACTIONS : KEPT_TIMES)) {
      this.#past.splice(this.#past.indexOf(alike[0]), 1);
      alike[0].checkpoint.free();
    }
  }
}
