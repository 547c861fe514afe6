// Plays the tutorial's game in chromium, on macroquad's own loader. It leaves screenshots in the folder given.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { serve } from "./serve.mjs";

const [built, shots] = process.argv.slice(2);
const server = serve(built);
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args: ["--enable-unsafe-swiftshader"] });
const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
page.on("pageerror", (error) => assert.fail(error));
// The loader only warns of a function that it cannot supply.
page.on("console", (message) => assert.doesNotMatch(message.text(), /No \w+ function|panicked|failed to load wasm/i));
await page.goto(`http://127.0.0.1:${server.address().port}/`);
await page.waitForFunction(() => typeof wasm_exports === "object");
await page.waitForTimeout(1000);

const before = await page.screenshot({ path: `${shots}/tutorial-start.png` });
await page.locator("canvas").focus();
await page.keyboard.down("x");
await page.keyboard.down("ArrowLeft");
await page.waitForTimeout(5000);
const after = await page.screenshot({ path: `${shots}/tutorial-later.png` });
assert.ok(before.length > 10_000 && !before.equals(after));
await browser.close();
server.close();
