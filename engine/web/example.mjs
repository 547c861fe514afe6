// Runs under node, in a project that has installed the package.
import { readFileSync } from "node:fs";
import { World, initSync } from "siltwater";

// A browser needs only `await init()`, the default export.
initSync({ module: readFileSync(new URL("siltwater_bg.wasm", import.meta.resolve("siltwater"))) });

const world = World.fromScene("size = [256, 128]");
world.paint("water", { x: 1, y: 40, width: 80, height: 87 });
world.paint("sand", { x: 170, y: 100, radius: 24 });
world.step(240);
console.log(`${world.ledger().water.now} cells of water, hash ${world.hash()}`);
world.free();
