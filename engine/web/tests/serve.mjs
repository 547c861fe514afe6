// A static server on this machine, for the tests in a browser.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/** @param {string} folder */
export function serve(folder) {
  return createServer(async (request, response) => {
    const name = basename(request.url.split("?")[0]) || "index.html";
    const body = await readFile(`${folder}/${name}`).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body);
  }).listen(0, "127.0.0.1");
}
