// How the chosen material gets into the world.

/** @typedef {import("./siltwater.js").World} World */
/** @typedef {import("./siltwater.js").Material} Material */
/** @typedef {import("./siltwater.js").Point} Point */
/** @typedef {import("./siltwater.js").Rect} Rect */

/** A pixel this opaque over a cell of air is a body. */
const OPAQUE = 200;

/** @type {(material: Material) => boolean} */
export const isSolid = ({ phase }) => ["terrain", "rigid", "fixed"].includes(phase);

/** @type {(world: World) => Rect} */
export const everywhere = ({ width, height }) => ({ x: 0, y: 0, width, height });

/**
 * Adds matter, and loses no liquid and no grain. What is solid stays where it is until `letGo`, or for good if it is pinned.
 * @param {World} world
 * @param {import("./siltwater.js").Area} area
 * @param {{material: Material, isPinned: boolean}} choice
 * @param {import("./siltwater.js").Shape} shape One that covers the area.
 */
export function draw(world, area, { material, isPinned }, shape) {
  const kind = isSolid(material) ? "displace" : material.phase === "gas" ? "pour" : "build";
  world.edit(kind, area, { material: material.name });
  if (isSolid(material) && material.phase !== "fixed") {
    for (const hold of isPinned ? ["hold", "pin"] : ["hold"]) world.edit(hold, shape);
  }
}

/** @param {World} world */
export function letGo(world) {
  world.edit("release", everywhere(world));
}

/**
 * The cells like the one at a point that are joined to it. Air ends at bodies, which only the picture shows.
 * @param {World} world
 * @param {ImageData} picture
 * @param {Point} at
 * @param {boolean} keepsLevel Air is filled no higher than the point.
 * @returns {{area: import("./siltwater.js").Mask, isAir: boolean} | undefined}
 */
export function floodFrom(world, { width, height, data }, at, keepsLevel) {
  const [x, y] = [Math.floor(at.x), Math.floor(at.y)];
  if (x < 1 || y < 1 || x > width - 2 || y > height - 2) return undefined;
  const grid = world.grid({ x: 0, y: 0, width, height });
  const own = grid[y * width + x];
  const top = own === 0 && keepsLevel ? y : 1;
  const found = new Uint8Array(grid.length);
  const [least, most] = [{ x, y }, { x, y }];
  const waiting = [y * width + x];
  for (let index = waiting.pop(); index !== undefined; index = waiting.pop()) {
    const [column, row] = [index % width, Math.floor(index / width)];
    const isInside = column >= 1 && column <= width - 2 && row >= top && row <= height - 2;
    if (!isInside || found[index] || grid[index] !== own || (own === 0 && data[4 * index + 3] > OPAQUE)) continue;
    found[index] = 1;
    Object.assign(least, { x: Math.min(least.x, column), y: Math.min(least.y, row) });
    Object.assign(most, { x: Math.max(most.x, column), y: Math.max(most.y, row) });
    waiting.push(index - 1, index + 1, index - width, index + width);
  }
  const bounds = { ...least, width: most.x - least.x + 1, height: most.y - least.y + 1 };
  const cell = (/** @type {number} */ nth) => found[(least.y + Math.floor(nth / bounds.width)) * width + least.x + (nth % bounds.width)];
  return { area: { ...bounds, mask: new Uint8Array(bounds.width * bounds.height).map((_, nth) => cell(nth)) }, isAir: own === 0 };
}
