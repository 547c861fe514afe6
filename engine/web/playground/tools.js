// What the pointer does in the world.

import { draw, floodFrom, isSolid } from "./drawing.js";
import { grip, pull } from "./grab.js";

/** @typedef {import("./siltwater.js").World} World */
/** @typedef {import("./siltwater.js").Point} Point */
/** @typedef {import("./siltwater.js").Shape} Shape */
/** @typedef {{material: import("./siltwater.js").Material, radius: number, isPinned: boolean}} Choice */
/**
 * One drag: where it began, where it was in the last frame, and where it is.
 * @typedef {Choice & {start: Point, last: Point, now: Point, isPaused: boolean, picture: ImageData, grip?: import("./grab.js").Grip}} Stroke
 */
/**
 * A tool acts when the pointer goes down, in each frame of a drag, or when it is lifted.
 * @typedef {object} Tool
 * @property {string} help
 * @property {string} icon A path in a square of 20.
 * @property {boolean} [usesMaterial]
 * @property {(stroke: Choice & {start: Point, last: Point, now: Point}) => Shape} [shape] What it acts on. The page outlines that.
 * @property {(world: World, stroke: Stroke, shape: Shape) => unknown} [down]
 * @property {(world: World, stroke: Stroke, shape: Shape) => unknown} [drag]
 * @property {(world: World, stroke: Stroke, shape: Shape) => unknown} [up]
 */

/** The cells a step that a tap gives for each cell of its radius. */
const FLOW = 0.08;
/** The speed that blowing adds in each frame. */
const BLOW = 0.02;

/** @type {NonNullable<Tool["shape"]>} */
const dab = ({ last, now, radius }) => ({ ...last, to: now, radius });
/** @type {(scale: number) => NonNullable<Tool["shape"]>} */
const disc = (scale) => ({ now, radius }) => ({ ...now, radius: scale * radius });
/** @type {NonNullable<Tool["down"]>} */
const drawShape = (world, stroke, shape) => draw(world, shape, stroke, shape);

/** @type {NonNullable<Tool["shape"]>} */
function box({ start, now }) {
  const [x, y] = [Math.min(start.x, now.x), Math.min(start.y, now.y)].map(Math.floor);
  return { x, y, width: Math.floor(Math.max(start.x, now.x)) - x + 1, height: Math.floor(Math.max(start.y, now.y)) - y + 1 };
}

/** @type {NonNullable<Tool["down"]>} */
function fill(world, stroke) {
  const found = floodFrom(world, stroke.picture, stroke.now, !isSolid(stroke.material) && stroke.material.phase !== "gas");
  if (!found) return;
  const { mask, ...bounds } = found.area;
  if (!found.isAir) world.paint("air", found.area);
  draw(world, found.area, stroke, bounds);
}

/** @type {NonNullable<Tool["drag"]>} */
function blow(world, { start, now }, shape) {
  const length = Math.hypot(now.x - start.x, now.y - start.y);
  if (length === 0) return;
  world.edit("impulse", shape, { impulse: [(BLOW * (now.x - start.x)) / length, (BLOW * (now.y - start.y)) / length] });
}

/** @type {Record<string, Tool>} */
export const TOOLS = {
  Brush: {
    help: "What you draw stays put until you let go.",
    icon: "M3 17c3 0 4-1 4-4l9-10 1 1-8 11c-1 2-3 2-6 2z",
    usesMaterial: true,
    shape: dab,
    drag: drawShape,
  },
  Line: {
    help: "Drag from one end to the other.",
    icon: "M3 17L17 3",
    usesMaterial: true,
    shape: ({ start, now, radius }) => ({ ...start, to: now, radius }),
    up: drawShape,
  },
  Box: { help: "Drag from corner to corner.", icon: "M3 5h14v10H3z", usesMaterial: true, shape: box, up: drawShape },
  Fill: {
    help: "Fills a hollow up to where you point, or replaces what is there.",
    icon: "M3 4v13h14V4M3 10q3.5-3 7 0t7 0",
    usesMaterial: true,
    down: fill,
  },
  Erase: {
    help: "Takes out matter, bodies, fish, taps and drains. So does the right button.",
    icon: "M8 17l-5-5 9-9 6 6-8 8zM7 8l6 6M8 17h9",
    shape: dab,
    drag: (world, _, shape) => world.edit("erase", shape),
  },
  Grab: {
    help: "Drags a body, and throws it.",
    icon: "M5 3v12l3.5-3 2.5 5 2-1-2.5-5H15z",
    down: (world, stroke) => (stroke.grip = grip(world, stroke.now)),
    drag: (world, stroke) => stroke.grip && pull(world, stroke.grip, stroke.now, stroke.isPaused),
  },
  Dig: {
    help: "Breaks ground into rubble.",
    icon: "M3 17L13 7M7 3q8 1 10 10",
    shape: dab,
    drag: (world, _, shape) => world.dig(shape, 5),
  },
  Blast: {
    help: "Breaks ground, and throws all that is loose.",
    icon: "M10 2l2 5 5-2-3 5 4 3-5 .5-1 4.5-3-4-5 2 2-5-4-3 5-.5z",
    shape: disc(6),
    down: (world, { now, radius }) => world.blast({ ...now, radius: 6 * radius }, 8),
  },
  Heat: {
    help: "Melts, boils and sets alight.",
    icon: "M10 2c1 4 5 5 5 11a5 5 0 01-10 0c0-2 1-4 2-5 0 2 3 1 3-6z",
    shape: dab,
    drag: (world, _, shape) => world.heat(shape, 40),
  },
  Cool: {
    help: "Freezes water and lava.",
    icon: "M10 2v16M3 6l14 8M3 14l14-8",
    shape: dab,
    drag: (world, _, shape) => world.heat(shape, -10),
  },
  Blow: {
    help: "Drag to blow that way, from where you began.",
    icon: "M2 8h10a2.5 2.5 0 10-2.5-2.5M2 12h13a2.5 2.5 0 11-2.5 2.5",
    shape: ({ start, radius }) => ({ ...start, radius: 4 * radius }),
    drag: blow,
  },
  Tap: {
    help: "Pours the chosen liquid, grain or gas until you erase it.",
    icon: "M3 6h8a3 3 0 013 3v2M7 6V3M5 3h4M14 14v3",
    usesMaterial: true,
    shape: disc(1),
    down: (world, { material, radius }, shape) => world.addSource(material.name, shape, FLOW * radius),
  },
  Drain: {
    help: "Swallows all that moves until you erase it.",
    icon: "M3 4h14l-5 7v6H8v-6z",
    shape: disc(1),
    down: (world, _, shape) => world.addDrain(shape),
  },
  Crate: {
    help: "A block of timber, which floats and burns.",
    icon: "M4 4h12v12H4zM4 4l12 12M16 4L4 16",
    shape: ({ now, radius }) => ({ x: Math.round(now.x - 2 * radius), y: Math.round(now.y - 2 * radius), width: 4 * radius, height: 4 * radius }),
    down: (world, _, shape) => world.addBody(shape, { material: "timber" }),
  },
  Ball: {
    help: "A heavy ball, which rolls and sinks.",
    icon: "M3 10a7 7 0 1014 0 7 7 0 10-14 0M6.5 9q.5-2 2.5-2.5",
    shape: disc(2),
    down: (world, _, shape) => world.addBody(shape, { density: 2.5, color: [226, 62, 84] }),
  },
  Fish: {
    help: "A few fish. Put them in water.",
    icon: "M2 10q6-8 12 0l4-4v8l-4-4q-6 8-12 0z",
    shape: ({ now }) => ({ ...now, radius: 12 }),
    down: (world, _, shape) => world.addFish(shape, 8, [255, 226, 92]),
  },
  Pan: { help: "Moves the view. So do two fingers and the middle button; the wheel zooms.", icon: "M10 2v16M2 10h16M7 5l3-3 3 3M7 15l3 3 3-3M5 7l-3 3 3 3M15 7l3 3-3 3" },
};
