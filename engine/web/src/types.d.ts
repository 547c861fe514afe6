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
export interface Pose { position: [number, number]; angle: number; velocity: [number, number]; spin: number }
export interface Body extends Pose { id: number; mass: number; inertia: number }
/** A body of a `material` takes its density and its colour from that. */
export interface BodyOptions { density?: number; color?: Color; material?: string }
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
