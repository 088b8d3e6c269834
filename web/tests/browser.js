// A plain file server, and a Chromium that is driven through the built site.
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { chromium } from "playwright-core";

const PATH = "/some/folder/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};

export async function start() {
  const server = createServer(({ url }, response) => {
    const name = new URL(url, "http://localhost").pathname.replace(PATH, "") || "index.html";
    readFile(new URL(`../dist/site/${name}`, import.meta.url)).then(
      (bytes) =>
        response
          .writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" })
          .end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  return {
    browser,
    address: `http://127.0.0.1:${server.address().port}${PATH}`,
    close: () => browser.close().then(() => server.close()),
  };
}
