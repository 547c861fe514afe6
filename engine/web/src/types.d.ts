/** In cells; x grows right and y grows down. */
export interface Point { x: number; y: number }
/** Whole cells, from the top left. */
export interface Rect extends Point { width: number; height: number }
export interface Circle extends Point { radius: number }
/** All within `radius` of the way from one point to another. */
export interface Line extends Circle { to: Point }
export interface Polygon { points: [x: number, y: number][] }
/** The cells of a rectangle whose bytes are not zero, row by row. */
export interface Mask extends Rect { mask: Uint8Array }
export type Vector = [x: number, y: number];
export type Shape = Rect | Circle | Line;
export type Area = Shape | Polygon | Mask;
export type Color = [red: number, green: number, blue: number];
export type View = "material" | "pressure" | "speed" | "motion" | "heat" | "stress" | "wind";
export type Layer = "ground" | "grains" | "liquids" | "gases" | "flying" | "bodies" | "fish";
/** What new matter has. Velocities are in cells a step, and `value` is a number of your own. */
export interface Paint { vx?: number; vy?: number; fill?: number; temperature?: number; value?: number; displace?: boolean }
/** By name, as in a scene: `{ impulse: [0.2, 0] }`, `{ material: "oil" }`. */
export type EditParameters = Record<string, number | [number, number] | string>;
/** The cells of each material that an edit has added and removed. */
export type Receipt = Record<string, { added: number; removed: number }>;
export interface Material {
  name: string; color: Color; phase: "air" | "liquid" | "particle_liquid" | "grain" | "rigid" | "fixed" | "terrain" | "gas";
}
/** `now` always equals `added - removed`. */
export interface Account { now: number; added: number; removed: number }
export interface Cell {
  material: string; fill: number; velocity: [number, number]; pressure: number; temperature: number; value: number;
  /** The liquid in its pores, in cells. */
  moisture: number;
  /** Of enclosed air, above that of the sky. */
  airPressure: number;
  /** The velocity of the air, in cells a step. */
  wind: [number, number];
  /** The share of each material, gases too. */
  contents: Record<string, number>;
}
export interface Pose { position: Vector; angle: number; velocity: Vector; spin: number }
export interface Body extends Pose {
  id: number; mass: number; inertia: number; tag: number; isAsleep: boolean; submergedFraction: number;
  /** These two are null unless it is a character. */
  stance: "airborne" | "standing" | "wading" | "swimming" | null; standingOn: number | null;
}
/** As in the manual's "Bodies in a game". Groups are numbers from 0 to 31. */
export interface BodyProperties {
  friction?: number; restitution?: number; groups?: number[]; collidesWith?: number[]; tag?: number;
  damping?: number; spinDamping?: number; gravityScale?: number; lockedRotation?: boolean; sensor?: boolean;
  reportsBlows?: boolean; beltSpeed?: number; oneWay?: boolean; staysBody?: boolean;
}
/** A body of a `material` takes its density and its colour from that. */
export interface BodyOptions extends BodyProperties, Partial<Omit<Pose, "position">> {
  density?: number; color?: Color; material?: string; kinematic?: boolean; buoyancy?: "pressure" | "sampled" | "simple" | "none";
}
export interface Character {
  walkSpeed?: number; jumpSpeed?: number; swimSpeed?: number; stroke?: number; airControl?: number; traction?: number;
  stepHeight?: number; steepestSlope?: number; jumpGrace?: number;
}
export type JointKind = "hinge" | "slider" | "weld" | "rope" | "spring";
/** A rope or a spring goes from `at` to `to`, or else to the second body's centre. `motor` is a speed. */
export interface JointOptions {
  kind: JointKind; at: Point; to?: Point; axis?: Vector; limits?: [least: number, most: number]; motor?: number; motorForce?: number;
  strength?: number; length?: number; stiffness?: number; damping?: number; friction?: number;
}
/** Its `position` is a hinge's angle, a slider's way, or the distance between its ends. */
export interface Joint { id: number; kind: JointKind; bodies: [number | null, number]; ends: [Vector, Vector]; position: number; force: number }
/** By default ground, grains and all bodies but sensors count. `without` leaves one body out. */
export interface Filter { ground?: boolean; grains?: boolean; liquids?: boolean; sensors?: boolean; groups?: number[]; without?: number }
/** `fraction` is the share of the way that was free. */
export interface Hit { fraction: number; position: Vector; normal: Vector; cell: Vector; material: string; body: number | null }
export interface Overlap { body: number | null; material: string; cells: number }
/** Each material has the share of the outline that it lies against. */
export interface Touches { materials: Record<string, number>; bodies: number[]; hottest: number; isHeadUnder: boolean }
/** The cells of liquid and of solids, and the liquid's mean pressure and velocity. */
export interface Measure { liquid: number; solid: number; pressure: number; flow: Vector }
export interface Fish { id: number; position: Vector; velocity: Vector; heading: Vector; radius: number }
/** `until` is the last step in which it acts. */
export interface SourceOptions { vx?: number; vy?: number; temperature?: number; value?: number; until?: number }
export interface DrainOptions { material?: string; rate?: number; until?: number }
export interface Emitter { id: number; bounds: Rect; material: string | null; isDrain: boolean }
/** With y down, ground lies to the right of each edge. */
export interface Outline { area: Rect; polygons: [x: number, y: number][][] }
/** As in the command's report. What does not apply is null, zero or empty. */
export interface WorldEvent {
  step: number; kind: string; at: [number, number] | null;
  body: number | null; other: number | null; fish: number | null; joint: number | null;
  material: string | null; product: string | null; materials: string[]; cells: number; amount: number; speed: number;
  contact: { point: [number, number]; normal: [number, number]; impulse: number; force: number } | null;
}
export interface Stats { awakeCells: number; flying: number; fish: number; stageMs: Record<string, number> }
