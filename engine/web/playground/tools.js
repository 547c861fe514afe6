// What the pointer does in the world.

/** @typedef {import("./siltwater.js").World} World */
/** @typedef {import("./siltwater.js").Circle} Circle */

/**
 * Each is given the world, the brush and the material. One that `strokes` acts all along a drag, and any other once.
 * @type {Record<string, {strokes?: boolean, use: (world: World, brush: Circle, material: string) => void}>}
 */
export const TOOLS = {
  Paint: { strokes: true, use: (world, brush, material) => world.paint(material, brush) },
  Erase: { strokes: true, use: (world, brush) => world.paint("air", brush) },
  Dig: { strokes: true, use: (world, brush) => world.dig(brush, 5) },
  Blast: { use: (world, brush) => world.blast({ ...brush, radius: 5 * brush.radius }, 8) },
  Heat: { strokes: true, use: (world, brush) => world.heat(brush, 40) },
  Cool: { strokes: true, use: (world, brush) => world.heat(brush, -10) },
  Crate: {
    use: (world, { x, y, radius }) => {
      world.addBody({ x: Math.round(x - 2 * radius), y: Math.round(y - radius), width: 4 * radius, height: 2 * radius }, 0.5);
    },
  },
  Ball: { use: (world, brush) => void world.addBody(brush, 2.5) },
  Fish: { use: (world, brush) => world.addFish({ ...brush, radius: 12 }, 8) },
};

/**
 * The brushes along a line, close enough to leave no gap.
 * @param {import("./siltwater.js").Point} from
 * @param {Circle} to
 * @returns {Circle[]}
 */
export function stroke(from, to) {
  const dabs = Math.floor((2 * Math.hypot(to.x - from.x, to.y - from.y)) / to.radius) + 1;
  return Array.from({ length: dabs }, (_, nth) => {
    const share = (nth + 1) / dabs;
    return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share, radius: to.radius };
  });
}
