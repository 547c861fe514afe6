// Plays in the built playground, in chromium. It leaves screenshots in the folder given.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { chromium } from "playwright-core";
import { serve } from "./serve.mjs";

const [built, shots] = process.argv.slice(2);
const server = serve(built);
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args: ["--disable-gpu"] });

async function open(options, query = "") {
  const page = await (await browser.newContext(options)).newPage();
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(`http://127.0.0.1:${server.address().port}/${query}`);
  await runs(page, 20);
  return page;
}
const steps = async (page) => Number((await page.textContent("#status")).match(/\d+/)?.[0] ?? 0);
const runs = async (page, more) => {
  const goal = (await steps(page)) + more;
  while ((await steps(page)) < goal) await page.waitForTimeout(50);
};
const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const press = (page, name) => page.getByRole("button", { name, exact: true }).click().then(() => drawn(page));
const pixel = (page, x, y) => page.evaluate(([x, y]) => [...world.getContext("2d").getImageData(x, y, 1, 1).data], [x, y]);
async function onScreen(page, x, y) {
  const [box, width] = [await page.locator("canvas").boundingBox(), await page.evaluate(() => world.width)];
  return { x: box.x + (x * box.width) / width, y: box.y + (y * box.width) / width };
}
async function use(page, tool, x, y) {
  await press(page, tool);
  const point = await onScreen(page, x, y);
  await page.mouse.click(point.x, point.y);
  await drawn(page);
}
setTimeout(() => assert.fail("the page has stopped"), 240_000).unref();

const page = await open({ viewport: { width: 1280, height: 720 } });
await press(page, "Pause");
assert.equal((await pixel(page, 300, 30))[3], 0);
for (const [tool, x, y] of [["sand", 300, 30], ["Crate", 350, 60], ["Ball", 400, 60]]) {
  await use(page, tool, x, y);
  assert.equal((await pixel(page, x, y))[3], 255, tool);
}
await use(page, "Fish", 350, 225);
await use(page, "Dig", 40, 230);
await use(page, "Blast", 410, 208);
await press(page, "Pause");
await runs(page, 1000);
await page.screenshot({ path: `${shots}/desktop.png` });
assert.match(await page.textContent("#stages"), /liquid\d+\.\d+ ms/);

await press(page, "Pause");
const [saved, download] = [await steps(page), page.waitForEvent("download")];
await press(page, "Save");
const bytes = await readFile(await (await download).path());
await press(page, "Rewind");
assert.ok((await steps(page)) <= saved - 60);
await page.setInputFiles("#file", { name: "a", mimeType: "", buffer: bytes });
await page.waitForFunction((saved) => document.getElementById("status").textContent.startsWith(`Step ${saved},`), saved);
const plain = await pixel(page, 77, 100);
await page.selectOption("#view", "heat");
await press(page, "Pause");
assert.notDeepEqual(await pixel(page, 77, 100), plain);

await page.setInputFiles("#file", { name: "a", mimeType: "", buffer: bytes.subarray(0, 500) });
await page.getByText("cut short").waitFor();
await page.click("summary");
await page.fill("#text", `size = [60, 40]\n"<img src=x onerror=alert(1)>" = 1`);
await press(page, "Run this text");
assert.match(await page.textContent("#fault"), /line 2.*<img/);
assert.equal(await page.locator("img").count(), 0);
await runs(page, 20);
await page.screenshot({ path: `${shots}/fault.png` });
await page.fill("#text", "size = [60, 40]");
await press(page, "Run this text");
assert.equal(await page.evaluate(() => world.width), 60);

const phone = await open({ viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 }, "?scene=aquarium");
await phone.getByRole("button", { name: "wall", exact: true }).tap();
const touch = await phone.context().newCDPSession(phone);
for (const [type, x] of [["touchStart", 120], ["touchMove", 200], ["touchEnd"]]) {
  await touch.send("Input.dispatchTouchEvent", { type, touchPoints: x ? [await onScreen(phone, x, 20)] : [] });
}
await runs(phone, 200);
assert.deepEqual(await pixel(phone, 160, 20), [0x56, 0x5c, 0x68, 255]);
assert.equal(await phone.evaluate(() => document.documentElement.scrollWidth), 360);
await phone.screenshot({ path: `${shots}/phone.png` });

await browser.close();
server.close();
