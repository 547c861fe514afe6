// The page: its frames, its buttons and its keys.

import init, { Painter } from "./siltwater.js";
import { Camera } from "./camera.js";
import { describe, drawMarks } from "./marks.js";
import { attempt, element, messageOf, notify } from "./page.js";
import { Palette } from "./palette.js";
import { StageTimes, showLegend } from "./panels.js";
import { Pointer } from "./pointer.js";
import { Session } from "./session.js";
import { Worlds, firstWorld } from "./worlds.js";

/** The most cells that are shown along a side. Browsers have no larger canvas. */
const LONGEST_SIDE = 4096;
const ZOOM = 1.5;

element("dismiss").addEventListener("click", () => notify(""));
await init().catch((error) => {
  element("loading").textContent = `The engine cannot start: ${messageOf(error)}`;
  throw error;
});

/** @type {HTMLCanvasElement} */
const canvas = element("world");
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
let picture = context.createImageData(1, 1);
const painter = new Painter();
const session = new Session(await firstWorld());
const camera = new Camera(element("stage"), canvas);
const palette = new Palette();
const times = new StageTimes();
const worlds = new Worlds(session, afterChange);
const pointer = new Pointer({ session, camera, choice: () => palette.choice, picture: () => picture, onChange: afterChange });

/** Brings the page up to date with the session. */
function show() {
  const { world } = session;
  const [width, height] = [world.width, world.height].map((side) => Math.min(side, LONGEST_SIDE));
  if (width !== picture.width || height !== picture.height) {
    Object.assign(canvas, { width, height });
    picture = context.createImageData(width, height);
    camera.fit();
  }
  palette.offer(world.materials());
  worlds.show();
  element("pause").setAttribute("aria-pressed", session.isPaused);
  element("undo").disabled = !session.canUndo;
  element("redo").disabled = !session.canRedo;
}

function afterChange() {
  show();
  worlds.autosave();
}

/**
 * @param {number} now
 * @param {number} before
 */
function frame(now, before) {
  requestAnimationFrame((next) => frame(next, now));
  const { world } = session;
  let steps = 0;
  try {
    if (!session.isPaused) {
      pointer.repeat();
      steps = session.advance(now - before);
    }
  } catch (error) {
    // Memory may have run out. The world can still be saved, rewound and edited.
    session.isPaused = true;
    notify(messageOf(error));
    show();
  }
  const viewport = { x: 0, y: 0, width: picture.width, height: picture.height };
  for (const { x, y, width, height } of painter.draw(world, picture.data, viewport)) context.putImageData(picture, 0, 0, x, y, width, height);
  drawMarks(element("marks"), camera, world, pointer.shape);
  element("probe").textContent = pointer.over ? describe(world, camera.inWorld(pointer.over)) : "";
  times.update(world, steps, now);
}

/** @type {(jump: () => void) => () => void} */
const inTime = (jump) => () => {
  pointer.finish();
  jump();
  afterChange();
};

/** @type {Record<string, () => unknown>} */
const COMMANDS = {
  new: () => worlds.openEmpty(),
  restart: () => worlds.restart(),
  share: () => worlds.share(),
  save: () => worlds.save(),
  load: () => element("file").click(),
  apply: () => worlds.runText(),
  pause: () => (session.isPaused = !session.isPaused),
  step: () => {
    session.isPaused = true;
    session.step(2);
  },
  rewind: inTime(() => {
    session.isPaused = true;
    session.rewind();
  }),
  undo: inTime(() => session.undo()),
  redo: inTime(() => session.redo()),
  closer: () => camera.zoom(ZOOM),
  further: () => camera.zoom(1 / ZOOM),
  fit: () => camera.fit(),
};
/** @type {Record<string, () => unknown>} */
const KEYS = {
  " ": COMMANDS.pause,
  ".": COMMANDS.step,
  "+": COMMANDS.closer,
  "-": COMMANDS.further,
  "[": () => element("size").stepDown(),
  "]": () => element("size").stepUp(),
  "ctrl z": COMMANDS.undo,
  "ctrl y": COMMANDS.redo,
  "ctrl shift z": COMMANDS.redo,
};

/** @param {() => unknown} command */
function obey(command) {
  attempt(command);
  show();
}

for (const [id, command] of Object.entries(COMMANDS)) element(id).addEventListener("click", () => obey(command));
addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const hasControl = (event.ctrlKey && !event.altKey) || event.metaKey;
  const command = KEYS[(hasControl ? `ctrl ${event.shiftKey ? "shift " : ""}` : "") + event.key.toLowerCase()];
  if (!command || target.closest("#editor, dialog")) return;
  event.preventDefault();
  obey(command);
});
// A button that has the focus would else be pressed too.
addEventListener("keyup", (event) => event.key === " " && !element("sharing").open && event.preventDefault());
element("view").addEventListener("change", () => {
  painter.setView(element("view").value);
  showLegend(element("view").value);
});
element("wind").addEventListener("change", () => {
  session.beginAction();
  session.world.set("wind_x", Number(element("wind").value));
  session.endAction();
  element("wind").value = "";
  afterChange();
});

show();
await worlds.openAddress();
element("loading").remove();
requestAnimationFrame((now) => frame(now, now));
