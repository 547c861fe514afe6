// Turns a mouse, a pen or fingers on the stage into strokes, and into moves of the camera.

import { letGo } from "./drawing.js";
import { markEdited } from "./origin.js";
import { attempt } from "./page.js";
import { TOOLS } from "./tools.js";

/** @typedef {import("./siltwater.js").Point} Point */
/** @typedef {import("./tools.js").Tool} Tool */
/** @typedef {import("./tools.js").Stroke} Stroke */
/**
 * @typedef {object} Host
 * @property {import("./session.js").Session} session
 * @property {import("./camera.js").Camera} camera
 * @property {() => import("./tools.js").Choice & {tool: string}} choice
 * @property {() => ImageData} picture
 * @property {() => void} onChange
 */

const MIDDLE_BUTTON = 1;
const RIGHT_BUTTON = 2;
/** The pixels of a wheel's turn that double the zoom. */
const DOUBLING = 300;

export class Pointer {
  /** @type {Point | undefined} The screen point that it is over. */
  over;
  /** @type {Map<number, Point>} The screen point of each pointer that is down. */
  #down = new Map();
  /** @type {{tool: Tool, stroke: Stroke} | undefined} */
  #drag;
  #host;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    const { stage } = host.camera;
    stage.addEventListener("pointerdown", (event) => attempt(() => this.#press(event)));
    stage.addEventListener("pointermove", (event) => attempt(() => this.#move(event)));
    stage.addEventListener("pointerleave", () => (this.over = undefined));
    stage.addEventListener("lostpointercapture", (event) => {
      this.#down.delete(event.pointerId);
      attempt(() => this.finish());
    });
    stage.addEventListener("wheel", (event) => {
      event.preventDefault();
      host.camera.move(this.#onScreen(event), this.#onScreen(event), 2 ** (-event.deltaY / DOUBLING));
    }, { passive: false });
    // A stroke would else count as a fling, and the next tap would only stop that.
    for (const type of ["touchstart", "touchmove", "contextmenu"]) {
      stage.addEventListener(type, (event) => event.preventDefault(), { passive: false });
    }
  }

  /** What the tool acts on, or would if the pointer went down. */
  get shape() {
    if (this.#drag) return this.#drag.tool.shape?.(this.#drag.stroke);
    if (!this.over) return undefined;
    const [choice, now] = [this.#host.choice(), this.#host.camera.inWorld(this.over)];
    return TOOLS[choice.tool].shape?.({ ...choice, start: now, last: now, now });
  }

  /** A pointer that rests goes on acting in each frame. */
  repeat() {
    this.#act("drag");
  }

  /** Ends any stroke that is under way. */
  finish() {
    if (!this.#drag) return;
    const { session, onChange } = this.#host;
    try {
      this.#act("up");
    } finally {
      this.#drag = undefined;
      session.endAction();
      letGo(session.world);
      onChange();
    }
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #onScreen({ clientX, clientY }) {
    const { left, top } = this.#host.camera.stage.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const { session, camera, choice, picture } = this.#host;
    camera.stage.setPointerCapture(event.pointerId);
    this.over = this.#onScreen(event);
    this.#down.set(event.pointerId, this.over);
    if (this.#drag) {
      // The first finger of a pinch was not meant to draw.
      this.#drag = undefined;
      session.cancelAction();
    }
    const name = event.button === RIGHT_BUTTON ? "Erase" : choice().tool;
    if (this.#down.size > 1 || event.button === MIDDLE_BUTTON || name === "Pan") return;
    session.beginAction();
    markEdited(session.world);
    const now = camera.inWorld(this.over);
    this.#drag = { tool: TOOLS[name], stroke: { ...choice(), start: now, last: now, now, isPaused: session.isPaused, picture: picture() } };
    this.#act("down");
    this.#act("drag");
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { camera } = this.#host;
    const before = this.#down.get(event.pointerId);
    const now = this.#onScreen(event);
    this.over = now;
    if (!before) return;
    this.#down.set(event.pointerId, now);
    const other = [...this.#down.values()].find((point) => point !== now);
    if (this.#drag) {
      this.#drag.stroke.now = camera.inWorld(now);
      this.#act("drag");
    } else if (other) {
      const [was, is] = [before, now].map(({ x, y }) => Math.max(Math.hypot(x - other.x, y - other.y), 1));
      const [from, to] = [before, now].map(({ x, y }) => ({ x: (x + other.x) / 2, y: (y + other.y) / 2 }));
      camera.move(from, to, is / was);
    } else {
      camera.move(before, now, 1);
    }
  }

  /** @param {"down" | "drag" | "up"} phase */
  #act(phase) {
    if (!this.#drag) return;
    const { tool, stroke } = this.#drag;
    const { world, isPaused } = this.#host.session;
    stroke.isPaused = isPaused;
    const shape = tool.shape?.(stroke) ?? { ...stroke.now, radius: 0 };
    stroke.last = stroke.now;
    tool[phase]?.(world, stroke, shape);
  }
}
