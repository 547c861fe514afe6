// Runs the manual's page under Vite's dev server and as its build, in a project that has installed the package.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { build, createServer, preview } from "vite";

const [, code] = readFileSync(process.argv[2], "utf8").match(/```js\n(.*?)```/s);
writeFileSync("main.js", code);
writeFileSync("index.html", '<canvas width="320" height="180"></canvas><script type="module" src="main.js"></script>');

const local = { host: "127.0.0.1" };
const config = { logLevel: "warn", server: local, preview: local, optimizeDeps: { force: true }, build: { target: "es2022" } };
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args: ["--disable-gpu"] });
for (const start of [async () => (await createServer(config)).listen(), () => build(config).then(() => preview(config))]) {
  const server = await start();
  const page = await browser.newPage();
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(server.resolvedUrls.local[0]);
  // The water has run to the far side.
  await page.waitForFunction(() => document.querySelector("canvas").getContext("2d").getImageData(300, 177, 1, 1).data[3] > 0, null, { timeout: 120_000 });
  await page.close();
  await server.close();
}
await browser.close();
