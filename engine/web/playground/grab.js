// Drags a body by one of its points.

/** @typedef {import("./siltwater.js").World} World */
/** @typedef {import("./siltwater.js").Point} Point */
/** @typedef {{id: number, anchor: Point}} Grip The anchor is from the centre of mass, before turning. */

/** The share of its distance from the pointer that the point makes up in a step, and its greatest speed. */
const EAGERNESS = 0.06;
const FASTEST = 1.5;
/** The share of its spin that a body keeps in a frame, so that it soon hangs still. */
const SPIN_KEPT = 0.92;

/** @type {(point: Point, angle: number) => Point} */
const turned = ({ x, y }, angle) => ({ x: x * Math.cos(angle) - y * Math.sin(angle), y: x * Math.sin(angle) + y * Math.cos(angle) });

/**
 * @param {World} world
 * @param {Point} at
 * @returns {Grip | undefined}
 */
export function grip(world, at) {
  const [met] = [0.1, 4].flatMap((radius) => world.bodiesIn({ ...at, radius }));
  const body = met && world.body(met.id);
  return body ? { id: body.id, anchor: turned({ x: at.x - body.position[0], y: at.y - body.position[1] }, -body.angle) } : undefined;
}

/**
 * Gives the gripped point the velocity that takes it to the pointer, as a mouse joint does. In a paused world it is put there.
 * @param {World} world
 * @param {Grip} grip
 * @param {Point} to
 * @param {boolean} isPaused
 */
export function pull(world, { id, anchor }, to, isPaused) {
  const body = world.body(id);
  if (!body) return;
  const arm = turned(anchor, body.angle);
  if (isPaused) return world.setPose(id, { position: [to.x - arm.x, to.y - arm.y], velocity: [0, 0], spin: 0 });
  const spin = body.spin * SPIN_KEPT;
  const at = { x: body.position[0] + arm.x, y: body.position[1] + arm.y };
  const rate = Math.min(EAGERNESS, FASTEST / Math.hypot(to.x - at.x, to.y - at.y));
  const change = { x: (to.x - at.x) * rate - body.velocity[0] + spin * arm.y, y: (to.y - at.y) * rate - body.velocity[1] - spin * arm.x };
  // Across its arm the point gives way more, since the body turns.
  const turning = (arm.x * change.y - arm.y * change.x) / (body.inertia / body.mass + arm.x * arm.x + arm.y * arm.y);
  world.setPose(id, { spin });
  world.applyImpulse(id, [body.mass * (change.x + turning * arm.y), body.mass * (change.y - turning * arm.x)], at);
}
