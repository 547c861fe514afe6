// What is drawn over the world: taps, drains and the outline of the tool, and what lies under the pointer.

/** @typedef {import("./siltwater.js").World} World */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./siltwater.js").Shape} shape
 */
function trace(pen, shape) {
  pen.beginPath();
  if (!("radius" in shape)) return pen.rect(shape.x, shape.y, shape.width, shape.height);
  const to = "to" in shape ? shape.to : shape;
  const across = Math.atan2(to.y - shape.y, to.x - shape.x) + Math.PI / 2;
  pen.arc(shape.x, shape.y, shape.radius, across, across + Math.PI);
  pen.arc(to.x, to.y, shape.radius, across + Math.PI, across);
  pen.closePath();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("./camera.js").Camera} camera
 * @param {World} world
 * @param {import("./siltwater.js").Shape} [shape]
 */
export function drawMarks(canvas, { scale, corner }, world, shape) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.transform(scale, 0, 0, scale, corner.x, corner.y);
  /** @type {(color: string) => void} */
  const outline = (color) => {
    for (const [strokeStyle, pixels] of /** @type {const} */ ([["#0009", 3.5], [color, 1.5]])) {
      Object.assign(pen, { strokeStyle, lineWidth: pixels / scale }).stroke();
    }
  };
  for (const { bounds, isDrain } of world.emitters()) {
    const [x, y] = [bounds.x + bounds.width / 2, bounds.y + bounds.height / 2];
    const arm = Math.min(bounds.width, bounds.height) * 0.3;
    pen.beginPath();
    pen.roundRect(bounds.x, bounds.y, bounds.width, bounds.height, arm);
    pen.moveTo(x - arm, y);
    pen.lineTo(x + arm, y);
    pen.moveTo(x, y - (isDrain ? 0 : arm));
    pen.lineTo(x, y + (isDrain ? 0 : arm));
    outline(isDrain ? "#ff8a9a" : "#8ff0b0");
  }
  if (shape) {
    trace(pen, shape);
    outline("#fffd");
  }
}

/**
 * @param {World} world
 * @param {import("./siltwater.js").Point} at
 * @returns {string}
 */
export function describe(world, at) {
  if (at.x < 0 || at.y < 0 || at.x >= world.width || at.y >= world.height) return "";
  const [body] = world.bodiesIn({ ...at, radius: 0.1 });
  if (body) return body.material === "air" ? "a body" : `a body of ${body.material}`;
  const { material, fill, contents, temperature } = world.cell(at);
  const names = Object.keys(contents).filter((name) => contents[name] > 0.01);
  return (names.join(" and ") || material) + (fill > 0 ? `, ${Math.round(temperature)}°` : "");
}
