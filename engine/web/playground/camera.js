// Which part of the world is shown. A screen point is in CSS pixels from the corner of the stage.

/** @typedef {import("./siltwater.js").Point} Point */

/** The most pixels for a cell. */
const CLOSEST = 40;

export class Camera {
  /** Pixels for a cell, and the screen point of the world's corner. */
  scale = 1;
  corner = { x: 0, y: 0 };

  /**
   * @param {HTMLElement} stage
   * @param {HTMLCanvasElement} canvas It has a pixel for each cell.
   */
  constructor(stage, canvas) {
    this.stage = stage;
    this.canvas = canvas;
    new ResizeObserver(() => this.fit()).observe(stage);
  }

  /**
   * @param {Point} screen
   * @returns {Point}
   */
  inWorld({ x, y }) {
    return { x: (x - this.corner.x) / this.scale, y: (y - this.corner.y) / this.scale };
  }

  fit() {
    this.move({ x: 0, y: 0 }, { x: 0, y: 0 }, 0);
  }

  /**
   * Zooms by a factor, and takes what was at one screen point to another. The world never leaves the stage.
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor
   */
  move(from, to, factor) {
    const { clientWidth, clientHeight } = this.stage;
    const { width, height, style } = this.canvas;
    const anchor = this.inWorld(from);
    const whole = Math.max(Math.min(clientWidth / width, clientHeight / height), 0.001);
    this.scale = Math.max(whole, Math.min(this.scale * factor, CLOSEST));
    /** @type {(wanted: number, spare: number) => number} */
    const held = (wanted, spare) => (spare >= 0 ? spare / 2 : Math.max(spare, Math.min(wanted, 0)));
    this.corner = {
      x: held(to.x - anchor.x * this.scale, clientWidth - width * this.scale),
      y: held(to.y - anchor.y * this.scale, clientHeight - height * this.scale),
    };
    const box = { left: this.corner.x, top: this.corner.y, width: width * this.scale, height: height * this.scale };
    for (const [side, pixels] of Object.entries(box)) style.setProperty(side, `${pixels}px`);
  }

  /** @param {number} factor */
  zoom(factor) {
    const middle = { x: this.stage.clientWidth / 2, y: this.stage.clientHeight / 2 };
    this.move(middle, middle, factor);
  }
}
