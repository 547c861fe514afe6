// The page. Whatever comes from a scene or a file is put into it as text, never as HTML.

import init, { Painter, World, scenes } from "./siltwater.js";
import { Session } from "./session.js";
import { TOOLS, stroke } from "./tools.js";

/** The most cells that are shown along a side. Browsers have no larger canvas. */
const LONGEST_SIDE = 4096;
const REPORT_MILLISECONDS = 500;

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);
/** @type {HTMLCanvasElement} */
const canvas = element("world");
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

await init().catch((/** @type {Error} */ error) => {
  element("message").textContent = `The engine cannot start: ${error.message}`;
  throw error;
});
const painter = new Painter();
const catalogue = scenes();
const choice = { tool: "Paint", material: "water", isPaused: false };
/** @type {Session} */
let session;
/** @type {ImageData} */
let image;
/** @type {Map<number, {x: number, y: number, tool: string}>} The pointers that are down. */
const pointers = new Map();
/** @type {{since: number, steps: number, stages: Record<string, number>}} */
let times = { since: 0, steps: 0, stages: {} };

/**
 * Shows what goes wrong. The world goes on either way.
 * @param {() => void} action
 * @param {string} [where] The id of the element for the message.
 */
function attempt(action, where = "message") {
  try {
    action();
    element(where).textContent = "";
  } catch (error) {
    element(where).textContent = error instanceof Error ? error.message : String(error);
  }
}

/**
 * @param {string} name
 * @param {() => void} choose
 * @returns {HTMLButtonElement}
 */
function button(name, choose) {
  const made = Object.assign(document.createElement("button"), { textContent: name });
  made.addEventListener("click", () => {
    choose();
    showChoice();
  });
  return made;
}

function showChoice() {
  for (const [id, chosen] of [["tools", choice.tool], ["materials", choice.material]]) {
    for (const each of element(id).children) each.setAttribute("aria-pressed", each.textContent === chosen);
  }
  element("pause").setAttribute("aria-pressed", choice.isPaused);
}

/** @param {World} world */
function start(world) {
  session?.free();
  session = new Session(world);
  [canvas.width, canvas.height] = [world.width, world.height].map((side) => Math.min(side, LONGEST_SIDE));
  document.body.style.setProperty("--aspect", String(canvas.width / canvas.height));
  image = context.createImageData(canvas.width, canvas.height);
  const materials = world.materials().slice(1);
  if (!materials.some(({ name }) => name === choice.material)) choice.material = "water";
  element("materials").replaceChildren(...materials.map(({ name, color }) => {
    const made = button(name, () => Object.assign(choice, { material: name, tool: "Paint" }));
    made.style.setProperty("--swatch", `rgb(${color})`);
    return made;
  }));
  showChoice();
}

/** @param {string} name */
function openScene(name) {
  const scene = catalogue.find((each) => each.name === name);
  if (!scene) throw new Error(`There is no scene "${name}".`);
  element("text").value = scene.text;
  element("scene").value = name;
  element("fault").textContent = "";
  start(World.fromScene(scene.text));
}

/** Selects the line that an error in the text names. */
function showFault() {
  const line = Number(/^line (\d+)/.exec(element("fault").textContent)?.[1]);
  if (!line) return;
  const lines = element("text").value.split("\n");
  const first = lines.slice(0, line - 1).join("\n").length + (line > 1 ? 1 : 0);
  element("text").focus();
  element("fault").scrollIntoView({ block: "nearest" });
  element("text").setSelectionRange(first, first + (lines[line - 1]?.length ?? 0));
}

/**
 * @param {{x: number, y: number, tool: string}} from
 * @param {{x: number, y: number}} to
 */
function useTool(from, to) {
  const brushes = stroke(from, { ...to, radius: element("size").valueAsNumber });
  attempt(() => brushes.forEach((brush) => TOOLS[from.tool].use(session.world, brush, choice.material)));
}

/**
 * @param {PointerEvent} event
 * @returns {{x: number, y: number}}
 */
function pointOf(event) {
  const box = canvas.getBoundingClientRect();
  return { x: ((event.clientX - box.left) * canvas.width) / box.width, y: ((event.clientY - box.top) * canvas.height) / box.height };
}

/** @param {number} now */
function report(now) {
  const { world } = session;
  element("status").textContent = `Step ${world.steps}, ${world.stats().awakeCells.toLocaleString("en")} cells awake`;
  if (now - times.since < REPORT_MILLISECONDS || times.steps === 0) return;
  const total = Object.values(times.stages).reduce((sum, time) => sum + time, 0);
  element("stages").replaceChildren();
  for (const [name, time] of [...Object.entries(times.stages), /** @type {const} */ (["a step", total])]) {
    const row = element("stages").insertRow();
    for (const text of [name, `${(time / times.steps).toFixed(2)} ms`, ""]) row.insertCell().textContent = text;
    row.style.setProperty("--share", `${(100 * time) / (total || 1)}%`);
  }
  times = { since: now, steps: 0, stages: {} };
}

/**
 * @param {number} now
 * @param {number} before
 */
function frame(now, before) {
  requestAnimationFrame((next) => frame(next, now));
  if (!choice.isPaused) {
    for (const pointer of pointers.values()) useTool(pointer, pointer);
    try {
      times.steps += session.advance(now - before);
    } catch (error) {
      // Memory has run out. The world can still be saved, rewound and edited.
      element("pause").click();
      element("message").textContent = error instanceof Error ? error.message : String(error);
    }
    for (const [name, time] of Object.entries(session.world.stats().stageMs)) times.stages[name] = (times.stages[name] ?? 0) + time;
  }
  for (const { x, y, width, height } of painter.draw(session.world, image.data, { x: 0, y: 0, width: image.width, height: image.height })) {
    context.putImageData(image, 0, 0, x, y, width, height);
  }
  report(now);
}

canvas.addEventListener("pointerdown", (event) => {
  const pointer = { ...pointOf(event), tool: event.button === 2 ? "Erase" : choice.tool };
  canvas.setPointerCapture(event.pointerId);
  useTool(pointer, pointer);
  if (TOOLS[pointer.tool].strokes) pointers.set(event.pointerId, pointer);
});
canvas.addEventListener("pointermove", (event) => {
  const pointer = pointers.get(event.pointerId);
  if (!pointer) return;
  useTool(pointer, pointOf(event));
  Object.assign(pointer, pointOf(event));
});
canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
canvas.addEventListener("contextmenu", (event) => event.preventDefault());

/** @type {Record<string, () => void>} */
const CLICKS = {
  pause: () => (choice.isPaused = !choice.isPaused),
  step: () => {
    choice.isPaused = true;
    session.step(2);
  },
  rewind: () => session.rewind(),
  load: () => element("file").click(),
  save: () => {
    const href = URL.createObjectURL(new Blob([session.world.snapshot().slice()]));
    Object.assign(document.createElement("a"), { href, download: "siltwater.snapshot" }).click();
    URL.revokeObjectURL(href);
  },
  apply: () => {
    attempt(() => start(World.fromScene(element("text").value)), "fault");
    showFault();
  },
};
for (const [id, click] of Object.entries(CLICKS)) {
  element(id).addEventListener("click", () => {
    attempt(click);
    showChoice();
  });
}
element("file").addEventListener("change", async () => {
  const bytes = await element("file").files[0]?.arrayBuffer().catch(() => new ArrayBuffer(0));
  element("file").value = "";
  if (bytes) attempt(() => start(World.fromSnapshot(new Uint8Array(bytes))));
});
element("scene").addEventListener("change", () => attempt(() => openScene(element("scene").value)));
element("view").addEventListener("change", () => attempt(() => painter.setView(element("view").value)));

element("scene").append(...catalogue.map(({ name, about }) => Object.assign(new Option(name), { title: about })));
element("tools").append(...Object.keys(TOOLS).map((name) => button(name, () => (choice.tool = name))));
openScene("volcano");
const wanted = new URLSearchParams(location.search).get("scene");
if (wanted) attempt(() => openScene(wanted));
requestAnimationFrame((now) => frame(now, now));
