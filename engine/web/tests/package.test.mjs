// The built package under node. SILTWATER names the native command that it is compared with.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Outliner, Painter, World, initSync, scenes } from "../../../target/web/siltwater.js";

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url));
const command = (...words) => JSON.parse(execFileSync(process.env.SILTWATER, [...words, "--report", "/dev/stdout"], { stdio: "pipe", maxBuffer: Infinity }));
const built = (name) => World.fromScene(scenes().find((scene) => scene.name === name).text);
initSync({ module: read("target/web/siltwater_bg.wasm") });

test("the built-in scenes end on their golden hashes", () => {
  const rows = read("tests/tests/behaviour/golden.txt").toString().trim().split("\n").map((row) => row.split(" "));
  const known = rows.filter(([name]) => scenes().some((scene) => scene.name === name));
  assert.ok(known.length > 8);
  for (const [name, steps, hash] of known) {
    const world = built(name);
    world.step(Number(steps));
    assert.equal(world.hash(), hash, name);
    world.free();
  }
});

test("every built-in scene gives the command's hash", () => {
  for (const { name } of scenes()) {
    const [world, steps] = [built(name), process.env.SILTWATER_STEPS ?? "200"];
    world.step(Number(steps));
    assert.equal(world.hash(), command("run", name, "--steps", steps).hash, name);
    world.free();
  }
});

test("an edit of any kind takes the names of a scene", () => {
  const start = "size = [40, 30]\nfill = [{material = 'water', rect = [1, 15, 38, 14]}]\n";
  const [timed, direct] = [`${start}edit = [{kind = 'impulse', circle = [20, 20, 5], impulse = [0.2, 0], step = 3}]`, start].map(World.fromScene);
  timed.step(9);
  direct.step(2);
  direct.edit("impulse", { x: 20, y: 20, radius: 5 }, { impulse: [0.2, 0] });
  direct.step(7);
  assert.equal(direct.hash(), timed.hash());
  assert.throws(() => direct.edit("heat", { x: 20, y: 20, radius: 5 }), /`degrees` must be a finite number/);
});

test("a library gives the materials that a scene would", () => {
  const library = "[materials.salt]\nlike = 'sand'\n";
  const [loaded, inline] = ["size = [9, 9]", `size = [9, 9]\n${library}`].map(World.fromScene);
  loaded.useLibrary(library);
  assert.equal(loaded.hash(), inline.hash());
  assert.throws(() => loaded.useLibrary("size = [9, 9]"), /size/);
});

test("a native snapshot resumes to the same bits", (context) => {
  const folder = mkdtempSync(`${tmpdir()}/siltwater-`);
  context.after(() => rmSync(folder, { recursive: true }));
  command("run", "mill", "--steps", "301", "--save", `${folder}/saved`);
  const world = World.fromSnapshot(readFileSync(`${folder}/saved`));
  world.step(200);
  assert.equal(world.hash(), command("run", "mill", "--steps", "501").hash);
});

test("what is wrong throws its cause, and the world goes on", () => {
  const [world, brush] = [built("dam-break"), { x: 9, y: 9, radius: 3 }];
  const [before, saved] = [world.hash(), world.snapshot()];
  const faults = [
    [() => World.fromScene("size = [9, 9]\nsede = 1"), /line 2.*seed/],
    [() => World.fromScene(7), /must be a string/],
    [() => World.fromSnapshot(saved.slice(0, 99)), /cut short/],
    [() => World.fromSnapshot("text"), /Uint8Array/],
    [() => world.step(-1), /whole number/],
    [() => world.step("many"), /whole number/],
    [() => world.paint("watr", brush), /water/],
    [() => world.paint("sand", { x: NaN, y: 1, radius: 1 }), /finite/],
    [() => world.paint("sand", null), /`x`/],
    [() => world.paint("sand", brush, { fill: 2 }), /fill/],
    [() => world.addBody(brush, -1), /density/],
    [() => new Painter().draw(world, new Uint8ClampedArray(4)), /bytes/],
    [() => new Painter().setView("warmth"), /heat/],
  ];
  for (const [action, cause] of faults) assert.throws(action, cause);
  assert.equal(world.hash(), before);
  world.step();
  assert.equal(world.steps, 1);
});

test("edits take lines, polygons, masks and grids, and give receipts", () => {
  const world = World.fromScene("size = [64, 64]\npreset = 'game'\nfill = [{material = 'water', rect = [1, 40, 62, 23]}]");
  const built = (added) => ({ rock: { added, removed: 0 } });
  assert.deepEqual(world.paint("rock", { points: [[10, 53], [20, 53], [20, 63], [10, 63]] }, { displace: true }), built(100));
  assert.deepEqual(world.edit("build", { x: 30.5, y: 62.5, to: { x: 39.5, y: 62.5 }, radius: 0.5 }, { material: "rock" }), built(10));
  const corner = { x: 10, y: 53, width: 2, height: 1 };
  assert.equal(world.dig({ ...corner, mask: Uint8Array.of(1, 0) }, 5).gravel.added, 1);
  assert.deepEqual(world.paintGrid(corner, Uint8Array.of(255, 0)), { rock: { added: 0, removed: 1 } });
  assert.deepEqual([...world.grid(corner)].map((index) => world.materials()[index].name), ["gravel", "air"]);
  assert.throws(() => world.dig({ ...corner, mask: Uint8Array.of(1) }, 5), /needs 2 bytes/);
  assert.equal(new Outliner(0.75).update(world)[0].polygons.length, 2);

  const id = world.addBody({ points: [[40, 5], [50, 5], [50, 15]] }, { material: "wood" });
  assert.deepEqual(world.bodiesIn({ x: 48, y: 7, radius: 1 }), [{ id, material: "wood" }]);
  world.addSource("sand", { x: 5, y: 5, radius: 1 }, 0.1);
  world.setEventKinds(["landed"]);
  world.step(300);
  assert.ok(world.events().some(({ material, speed }) => material === "sand" && speed > 0.3));
  world.setUserData(Uint8Array.of(4, 2));
  assert.deepEqual([...World.fromSnapshot(world.snapshot()).userData()], [4, 2]);
  world.edit("erase", { x: 0, y: 0, width: 64, height: 64 });
  assert.deepEqual([world.bodies(), world.emitters()], [[], []]);
});

test("a machine that is built by calls has the bits of its scene", () => {
  const scene = World.fromScene(`size = [120, 120]
    source = [{material = 'water', rect = [90, 9, 2, 2], rate = 0.2, velocity = [0.1, 0], until = 200}]
    body = [{rect = [45, 116, 30, 3], friction = 0.9, spin_damping = 0.1, groups = [0, 4]}, {rect = [20, 20, 4, 4]},
      {rect = [57, 106, 5, 10], density = 0.9, character = {walk_speed = 0.01, steering = [1, 0]}}]
    joint = [{kind = 'slider', bodies = [0], at = [60, 117], axis = [0, -1], limits = [0, 50], motor = 0.1},
      {kind = 'rope', bodies = [1], at = [30, 10], strength = 9}]`);
  const world = new World(120, 120);
  world.addSource("water", { x: 90, y: 9, width: 2, height: 2 }, 0.2, { vx: 0.1, until: 200 });
  const lift = world.addBody({ x: 45, y: 116, width: 30, height: 3 }, { friction: 0.9, spinDamping: 0.1, groups: [0, 4] });
  const bob = world.addBody({ x: 20, y: 20, width: 4, height: 4 });
  const hero = world.addCharacter({ x: 57, y: 106, width: 5, height: 10 }, 0.9, { walkSpeed: 0.01 });
  world.steer(hero, [1, 0]);
  const rail = world.addJoint(null, lift, { kind: "slider", at: { x: 60, y: 117 }, axis: [0, -1], limits: [0, 50], motor: 0.1 });
  const rope = world.addJoint(null, bob, { kind: "rope", at: { x: 30, y: 10 }, strength: 9 });
  [scene, world].forEach((own) => own.step(700));
  assert.deepEqual(world.joints(), scene.joints());
  assert.deepEqual(world.bodies(), scene.bodies());

  assert.equal(Math.round(world.joint(rail).position), 50);
  assert.deepEqual([world.body(hero).stance, world.body(hero).standingOn, world.touches(hero).bodies], ["standing", lift, [lift]]);
  const [x] = world.body(hero).position;
  assert.equal(world.castLine({ x, y: 2 }, { x, y: 118 }).body, hero);
  assert.equal(world.castShape({ x, y: 9, radius: 2 }, { x, y: 118 }, { without: hero }).body, lift);
  assert.deepEqual(world.overlaps({ x: 1, y: 1, width: 118, height: 118 }, { groups: [4] }), [{ body: lift, material: "air", cells: 90 }]);
  assert.equal(Math.round(world.amountIn({ x: 1, y: 1, width: 118, height: 118 }, "water")), 40);

  world.applyImpulse(bob, [0, 60], { x: world.body(bob).position[0], y: world.body(bob).position[1] });
  world.step(20);
  assert.ok(world.events().some(({ kind, joint }) => kind === "snapped" && joint === rope) && world.joint(rope) === null);

  const before = world.hash();
  assert.throws(() => world.addJoint(null, bob, { kind: "hinge", at: { x, y: 9 }, moter: 1 }), /unknown option `moter`.*motor/);
  assert.throws(() => world.addJoint(null, 99, { kind: "weld", at: { x, y: 9 } }), /body 99 is gone/);
  assert.throws(() => world.setProperties(bob, { sensor: 1 }), /true or false/);
  assert.throws(() => world.setCharacter(hero, { walkSpeed: -1 }), /walk_speed/);
  assert.throws(() => world.steer(bob, [1, 0]), /no character/);
  assert.equal(world.hash(), before);
});

test("a rule in JavaScript changes cells, and one that throws leaves the world whole", () => {
  const world = World.fromScene("size = [40, 9]\nmaterials.moss.like = 'wall'\nfill = [{material = 'moss', rect = [1, 4, 1, 1]}]");
  let kept;
  const faults = [
    [() => { throw new Error("wilted"); }, /`moss` in cell \[1, 4\] has failed: wilted/],
    [(near) => (kept = near).material(9, 0), /reaches \[9, 0\]/],
    [(near) => near.set("material", 0, 0, "mos"), /did you mean `moss`/],
  ];
  for (const [rule, cause] of faults) {
    world.setRule("moss", rule);
    assert.throws(() => world.step(8), cause);
    assert.equal(world.steps, 0);
  }
  assert.throws(() => kept.material(0, 0), /only during its call/);
  world.setRule("moss", (near) => near.material(1, 0) === "air" && near.chance(0.5) && near.set("material", 1, 0, "moss"));
  world.step(1000);
  assert.equal(world.ledger().moss.now, 38);
});

test("the package is under 1.5 MB gzipped", () => {
  const size = ["siltwater.js", "siltwater_bg.wasm"].reduce((sum, name) => sum + gzipSync(read(`target/web/${name}`)).length, 0);
  assert.ok(size < 1.5e6, String(size));
});

test("a world outlives checkpoints that run out of memory", () => {
  const script = `
    import assert from "node:assert/strict";
    import { readFileSync } from "node:fs";
    import { World, initSync } from "${new URL("../../../target/web/siltwater.js", import.meta.url)}";
    initSync({ module: readFileSync(new URL("${new URL("../../../target/web/siltwater_bg.wasm", import.meta.url)}")) });
    const world = World.fromScene("size = [600, 600]\\nfill = [{ material = 'water', rect = [1, 1, 400, 598] }]");
    const [first, kept] = [world.hash(), []];
    assert.throws(() => { for (;;) kept.push(world.checkpoint()), world.step(); }, /not enough memory.* MB more/);
    kept.splice(1).forEach((checkpoint) => checkpoint.free());
    world.step(4);
    world.rewind(kept[0]);
    assert.equal(world.hash(), first);`;
  execFileSync(process.execPath, ["--wasm-max-mem-pages=4096", "--input-type=module", "--eval", script]);
});
