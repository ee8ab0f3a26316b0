// Serves `dist/` from a sub-path on loopback, and opens it in Chromium.

import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { chromium } from "playwright-core";

const BASE = "/some/sub/path/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/** `extra` are more files, by name. What is posted to `result` becomes the server's `posted` event. */
export async function startSite(extra = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const file = pathname.slice(BASE.length) || "index.html";
    try {
      if (!pathname.startsWith(BASE)) throw new Error("outside the site");
      if (file === "result") server.emit("posted", await text(request));
      const body = extra[file] ?? readFileSync(join("dist", file));
      response
        .writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" })
        .end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}${BASE}`;
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  return {
    url,
    server,
    browser,
    /** A fresh page, and the list of its console errors and requests to other origins. */
    async open(options = {}) {
      const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
      const page = await context.newPage();
      const faults = [];
      page.setDefaultTimeout(20_000);
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("pageerror", (error) => faults.push(String(error)));
      context.on("request", (request) => {
        if (
          !request
            .url()
            .replace(/^blob:/, "")
            .startsWith(new URL(url).origin)
        )
          faults.push(request.url());
      });
      await page.goto(url);
      return { page, faults };
    },
    async stop() {
      await browser.close();
      server.close();
    },
  };
}

export async function paste(page, text) {
  if (await page.getByTestId("answer").isVisible())
    await page.getByRole("button", { name: "Paste", exact: true }).click();
  await page.getByTestId("paste").fill(text);
  await page.getByRole("button", { name: "Inspect" }).click();
  await page.getByTestId("answer").waitFor();
}

/** Waits until the element with this test id holds `text`. */
export function shows(page, id, text) {
  return page.getByTestId(id).filter({ hasText: text }).first().waitFor();
}

/** Writes `files` into a new scratch folder, and returns that. */
export function folderOf(files) {
  const root = mkdtempSync(join(tmpdir(), "dsh-whatif-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}
