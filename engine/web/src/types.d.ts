/** In cells; x grows right and y grows down. */
export interface Point { x: number; y: number }
/** Whole cells, from the top left. */
export interface Rect extends Point { width: number; height: number }
export interface Circle extends Point { radius: number }
export type Shape = Rect | Circle;
export type Color = [red: number, green: number, blue: number];
export type View = "material" | "pressure" | "speed" | "motion" | "heat";
export type Layer = "ground" | "grains" | "liquids" | "gases" | "flying" | "bodies" | "fish";
/** What new matter has. Velocities are in cells a step, and `value` is a number of your own. */
export interface Paint { vx?: number; vy?: number; fill?: number; temperature?: number; value?: number }
/** By name, as in a scene: `{ impulse: [0.2, 0] }`, `{ material: "oil" }`. */
export type EditParameters = Record<string, number | [number, number] | string>;
/** `now` always equals `added - removed`. */
export interface Account { now: number; added: number; removed: number }
export interface Cell {
  material: string; fill: number; velocity: [number, number]; pressure: number; temperature: number; value: number;
}
export interface Body { id: number; position: [number, number]; angle: number; velocity: [number, number]; spin: number }
export interface Stats { awakeCells: number; flying: number; fish: number; stageMs: Record<string, number> }
