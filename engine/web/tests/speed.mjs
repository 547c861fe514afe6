// Times the levels in the built package and on one thread of the native command that is given, in turns.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { World, initSync, scenes } from "../../../target/web/siltwater.js";

initSync({ module: readFileSync(new URL("../../../target/web/siltwater_bg.wasm", import.meta.url)) });
for (const name of ["lake", "caves", "flood", "mine", "blaze", "siege", "slide"]) {
  const { text } = scenes().find((scene) => scene.name === name);
  const native = JSON.parse(execFileSync(process.argv[2], ["run", name, "--threads", "1", "--report", "/dev/stdout"], { stdio: "pipe", maxBuffer: Infinity }));
  const [world, start] = [World.fromScene(text), performance.now()];
  world.step(native.step);
  const ratio = (performance.now() - start) / native.step / native.step_ms.mean;
  console.log(`${name}: wasm over native ${ratio.toFixed(2)}, ${world.hash() === native.hash ? "one hash" : "TWO HASHES"}`);
  world.free();
}
