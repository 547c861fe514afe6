// Plays in the built playground, in chromium. It leaves screenshots in the folder given.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import { Player } from "./page.mjs";
import { serve } from "./serve.mjs";

const [built, shots] = process.argv.slice(2);
const server = serve(built);
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args: ["--disable-gpu"] });
after(() => browser.close().then(() => server.close()));

const DESKTOP = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
const home = `http://127.0.0.1:${server.address().port}/`;

/** A test with a way to open the page, each time in a browser that has never seen it. */
function play(name, device, body) {
  test(name, { timeout: 180_000 }, (context) => body(async (address = home) => {
    const profile = await browser.newContext(device);
    context.after(() => profile.close());
    return Player.open(profile, address, device.hasTouch);
  }));
}

const BASIN = [[60, 30], [60, 45], [60, 60], [80, 60], [100, 60], [120, 60], [120, 45], [120, 30]];
const [FLOOR, HOLLOW] = [[90, 60], [90, 50]];

for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  play(`a basin is drawn, filled, undone, reloaded and shared on a ${name}`, device, async (open) => {
    const player = await open();
    await player.press("New", "rock");
    await player.hold(...BASIN);
    await player.runs(300);
    assert.equal(await player.sees(FLOOR), "solid", "it stays while the pointer is down");
    await player.lift();
    await player.runs(700);
    assert.equal(await player.sees(FLOOR), "air", "and then falls");
    await player.press("Undo");

    await player.page.getByLabel("Pin").check();
    await player.press("rock");
    await player.stroke(...BASIN);
    await player.press("water", "Fill");
    await player.stroke([90, 38]);
    await player.runs(300);
    const seen = async (player) => [await player.sees(FLOOR), await player.sees(HOLLOW), await player.sees([90, 70])];
    assert.deepEqual(await seen(player), ["solid", "water", "air"]);
    await (device.hasTouch ? player.press("Undo") : player.page.keyboard.press("Control+z").then(() => player.frames()));
    assert.deepEqual(await seen(player), ["solid", "air", "air"]);
    await player.press("Redo");
    await player.reload();
    assert.deepEqual(await seen(player), ["solid", "water", "air"]);

    await player.press("Share");
    await player.page.locator("#link").waitFor();
    const friend = await open(await player.page.inputValue("#link"));
    await friend.runs(200);
    assert.deepEqual(await seen(friend), ["solid", "water", "air"]);
    assert.deepEqual([player.questions, friend.questions], [[], []]);

    for (const [tools, cell] of [[["Fish"], HOLLOW], [["Crate"], [75, 20]], [["Ball"], [105, 15]], [["lava", "Tap"], [140, 25]], [["gunpowder", "Tap"], [30, 40]]]) {
      await friend.press(...tools);
      await friend.stroke(cell);
    }
    await friend.runs(500);
    await friend.page.evaluate(() => document.querySelector("aside").scrollTo(0, 0));
    assert.equal(await friend.page.evaluate(() => document.documentElement.scrollWidth), device.viewport.width);
    await friend.page.screenshot({ path: `${shots}/${name}.png` });
  });
}

play("rewind pauses, and loses no stroke", DESKTOP, async (open) => {
  const player = await open();
  await player.runs(300);
  await player.press("Rewind");
  const steps = await player.steps();
  await player.press("wall", "Box");
  await player.stroke([280, 20], [300, 30]);
  await player.press("Line");
  await player.stroke([320, 20], [360, 40]);
  const seen = async () => [await player.sees([290, 25]), await player.sees([340, 30]), await player.steps()];
  await player.press("Rewind");
  assert.deepEqual(await seen(), ["solid", "air", steps]);
  await player.press("Rewind", "Rewind");
  assert.ok((await player.steps()) < steps);
  await player.press("Redo", "Redo", "Redo");
  assert.deepEqual(await seen(), ["solid", "solid", steps]);
  await player.page.keyboard.press("Space");
  await player.runs(900);
  await player.page.mouse.move(...Object.values(await player.onScreen([77, 215])));
  await player.frames();
  await player.page.screenshot({ path: `${shots}/volcano.png` });
  await player.page.selectOption("#view", "heat");
  await player.page.getByText("Where the time goes").click();
  await player.runs(200);
  assert.match(await player.page.textContent("#legend"), /Degrees/);
  assert.match(await player.page.textContent("#stages"), /liquid\d+\.\d+ ms/);
  await player.page.screenshot({ path: `${shots}/heat.png` });
  await player.page.selectOption("#view", "wind");
  await player.page.selectOption("#wind", "0.5");
  await player.press("Blow");
  await player.hold([100, 100], [100, 80]);
  await player.runs(400);
  assert.match(await player.page.textContent("#legend"), /Cells a second/);
  await player.page.screenshot({ path: `${shots}/wind.png` });
});

play("no work is discarded without a question, and the menu and the editor follow", DESKTOP, async (open) => {
  const player = await open(`${home}?scene=u-tube`);
  const { page } = player;
  await player.press("lava", "wall");
  await page.selectOption("#scene", "dam-break");
  await player.reload();
  assert.deepEqual([await player.scene(), player.questions], ["dam-break", []]);
  await player.press("wall");
  await player.stroke([150, 10]);
  const download = page.waitForEvent("download");
  await player.press("Save");
  const buffer = await readFile(await (await download).path());
  player.agrees = false;
  await page.selectOption("#scene", "bowl");
  assert.deepEqual([await player.scene(), player.questions.length], ["your dam-break", 1]);
  player.agrees = true;
  await page.selectOption("#scene", "bowl");

  await page.getByText("Edit the scene").click();
  const editor = page.getByRole("textbox", { name: "The scene's text" });
  const bowl = await editor.textContent();
  await page.setInputFiles("#file", { name: "a", mimeType: "", buffer });
  await page.waitForFunction(() => scene.selectedOptions[0].text === "your dam-break");
  assert.notEqual(await editor.textContent(), bowl);
  await player.press("Run this text");
  assert.deepEqual([await player.sees([150, 10]), player.questions.length], ["air", 3]);
  await player.press("Undo");
  assert.equal(await player.sees([150, 10]), "solid");

  await editor.fill(`size = [60, 40]\n${"\n".repeat(80)}"<img src=x onerror=alert(1)>" = 1`);
  await player.press("Run this text");
  assert.match(await page.textContent("#fault"), /line 82.*<img/);
  await page.locator(".cm-lintRange-error").first().waitFor();
  assert.equal(await page.locator("img[src]").count(), 0);
  await page.screenshot({ path: `${shots}/editor.png` });
});

play("a link or a file that is damaged or too large gives a message", PHONE, async (open) => {
  const link = (bytes) => `${home}#world=${deflateSync(bytes).toString("base64url")}`;
  const player = await open();
  const faults = [
    [link("<img src=x onerror=alert(1)>"), "not a Siltwater snapshot"],
    [link("SILTSNAP".repeat(999)).slice(0, -9), "cut short"],
    [`${home}#world=<script>alert(1)</script>`, "damaged"],
    [link(Buffer.alloc(40 << 20)), "too large"],
    [`${home}#world=${"A".repeat(1_100_000)}`, "too large"],
    [`${home}?scene=<b>`, 'no scene "<b>"'],
  ];
  for (const [address, message] of faults) {
    await player.page.goto(address);
    await player.page.getByText(message).waitFor();
    await player.press("Dismiss");
    assert.equal(await player.page.locator("#notice").isVisible(), false);
  }
  await player.page.setInputFiles("#file", { name: "a", mimeType: "", buffer: Buffer.from("SILTSNAP") });
  await player.page.getByText("cut short").waitFor();
  await player.runs(20);
  assert.deepEqual([await player.scene(), player.questions], ["volcano", []]);
});

play("a body is dragged, the view zooms, and the eraser takes a tap", DESKTOP, async (open) => {
  const player = await open();
  const probe = () => player.page.textContent("#probe");
  // Paused first, or the crate would fall for as long as the next click takes.
  await player.press("New", "Pause", "Crate");
  await player.stroke([50, 150]);
  await player.press("Grab");
  await player.stroke([50, 153], [50, 100]);
  await player.hold([50, 100], [120, 70], [200, 60]);
  await player.page.keyboard.press("Space");
  await player.runs(200);
  assert.equal(await probe(), "a body of timber");
  await player.lift();

  await player.press("sand", "Tap");
  await player.stroke([100, 40]);
  await player.runs(200);
  await player.press("Erase");
  await player.stroke([100, 40]);
  await player.runs(900);
  assert.match(await player.page.textContent("#status"), / 0 cells awake/);

  const before = await player.onScreen([100, 40]);
  await player.page.mouse.wheel(0, -300);
  await player.frames();
  const [kept, moved] = [await player.onScreen([100, 40]), await player.onScreen([0, 40])];
  assert.ok(Math.abs(kept.x - before.x) < 2 && moved.x < -100);
});

play("two fingers zoom and draw nothing, and a tap after a quick stroke counts", PHONE, async (open) => {
  const player = await open();
  await player.press("New", "wall");
  const send = async (type, ...cells) => player.touch.send("Input.dispatchTouchEvent", { type, touchPoints: cells });
  const [left, right] = [await player.onScreen([80, 80]), await player.onScreen([100, 80])];
  await send("touchStart", left);
  await send("touchStart", left, right);
  await send("touchMove", { ...left, x: left.x - 40 }, { ...right, x: right.x + 40 });
  await player.lift();
  assert.ok((await player.page.locator("#world").boundingBox()).width > 900);
  assert.equal(await player.sees([80, 80]), "air");

  await player.press("Fit");
  const button = await player.page.getByRole("button", { name: "Pause" }).boundingBox();
  await send("touchStart", left);
  for (const x of [20, 60, 120]) await send("touchMove", { ...left, x: left.x + x });
  await send("touchEnd");
  await player.page.touchscreen.tap(button.x + 9, button.y + 9);
  await player.page.locator("#pause[aria-pressed=true]").waitFor();
});
