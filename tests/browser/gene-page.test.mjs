// The Genes screen.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { assemble, direct, example } from "./genes.mjs";
import { click, retype, scenarios } from "./scenario.mjs";
import { folderOf, paste, shows } from "./site.mjs";

const scenario = await scenarios();
const tab = (page, name) => page.getByRole("tab", { name }).click();
const choose = (page, name) => page.getByTestId("shelf").getByRole("button", { name }).click();
const open = (page, name, buffer, id = "open-genes") =>
  page.getByTestId(id).setInputFiles({ name, mimeType: "", buffer });

async function start(page, card) {
  await click(page, "Run and rank Genes");
  if (!card) return;
  await page.getByRole("button", { name: card }).click();
  await page.getByTestId("ranking").waitFor();
}

async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), click(page, button)]);
  return readFileSync(await file.path());
}

scenario("a challenger is swapped in on approval, rolled back, and all of it is kept", async (page, site) => {
  await start(page, /Edit distance/);
  await shows(page, "failures", '"distance": 1');
  await choose(page, "full-table");
  await tab(page, "Slot");
  await click(page, "Install full-table");
  await shows(page, "slot", "holds full-table");
  await tab(page, "Arena");
  await click(page, "Run the Arena");
  await shows(page, "proposal", "one-row beats full-table");
  await shows(page, "shelf", /full-table\s*installed/);
  const receipt = await download(page, "Get the receipt");
  await click(page, "Approve the swap");
  await shows(page, "slot", "holds one-row");

  await page.reload();
  await tab(page, "Slot");
  const folder = await download(page, "Get the Gene folder");
  await click(page, "Roll back to full-table");
  await shows(page, "slot", "holds full-table");
  const library = await download(page, "Export the library");

  const { page: other } = await site.open();
  await start(other);
  await open(other, "receipt.json", receipt);
  await shows(other, "genes", "Verified: run again here");
  await click(other, "Close");
  await open(other, "library.zip", library);
  await tab(other, "Slot");
  await shows(other, "slot", /Rolled back to full-table.*Swapped in one-row.*Installed full-table/s);
  assert.ok(library.equals(await download(other, "Export the library")));
  await open(other, "slot.zip", folder);
  await shows(other, "shelf", "text-edit-distance");
  await tab(other, "Try");
  await shows(other, "anatomy", JSON.parse(receipt).ranking[0].id);
});

scenario(
  "a Gene is tried, checked against its schemas, and rebuilt without losing the suite",
  async (page) => {
    await start(page, /Edit distance/);
    await choose(page, "by-bytes");
    await click(page, "Run");
    await shows(page, "gene-result", '"distance": 2');
    await click(page, "Add to the suite");
    await shows(page, "suite", "8 cases");
    await tab(page, "Try");
    await page.getByLabel("Input").fill('{"from": 1, "to": ""}');
    await click(page, "Run");
    await shows(page, "gene-result", /declines.*does not fit its schema/s);
    await open(page, "by-bytes.wasm", readFileSync(example("one-row")));
    await tab(page, "Arena");
    await click(page, "Run the Arena");
    await shows(page, "ranking", /by-bytes\s*8 of 8/);
  },
);

scenario("a Gene that calls every input malformed wins nothing by declining", async (page) => {
  await start(page, /Edit distance/);
  const wat = direct("", '(data (i32.const 4000) "{\\"__rotifer_error\\":{}}")').replace(
    "(i32.const 16)",
    "(i32.const 4000)",
  );
  const phenotype = JSON.stringify({ domain: "text.edit-distance", fidelity: "Native", inputSchema: false });
  await page
    .getByTestId("open-gene-folder")
    .setInputFiles(folderOf({ "shirker/gene.wat": wat, "shirker/phenotype.json": phenotype }));
  await shows(page, "genes", "have changed since this ranking");
  await click(page, "Run the Arena");
  await shows(page, "ranking", /shirker\s*2 of 7/);
});

scenario("typed WAT runs, and its mistakes and its markup stay text", async (page) => {
  await start(page);
  await click(page, "Write WAT");
  await retype(page, "(module\n  (fun))");
  await click(page, "Assemble");
  await shows(page, "gene-problems", ":2:4");
  await retype(page, readFileSync("examples/genes/echo.wat", "utf8"));
  await click(page, "Assemble");
  await page.getByLabel("Input").fill('"<img src=x>"');
  await click(page, "Run");
  await shows(page, "gene-result", '"<img src=x>"');
});

scenario("an endless Gene can be stopped, and the page answers meanwhile", async (page) => {
  await open(page, "spin.wasm", assemble(direct("(loop (br 0))")), "open-files");
  await click(page, "Run");
  await shows(page, "gene-result", "Out of fuel");
  await tab(page, "Suite");
  await page.getByLabel("Fuel").fill("1000000000000000");
  await tab(page, "Try");
  await click(page, "Run");
  await page.getByText("Exports: 2").click();
  await click(page, "Stop");
  await shows(page, "gene-problems", "stopped");
  await click(page, "Remove");
  await shows(page, "genes", "Or rank an example");
});

scenario(
  "each misbehaving Gene has its own outcome, on a phone too",
  async (page) => {
    await start(page, /Misbehaving/);
    for (const text of ["out of fuel", "memory limit", "stack overflow", "it trapped"])
      await shows(page, "failures", text);
    await shows(page, "genes", "phone-home has no score");
    for (const name of ["Arena", "Try", "Suite", "Slot"]) {
      await tab(page, name);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
    }
  },
  { viewport: { width: 390, height: 800 } },
);

scenario("the sandbox is not downloaded for a DSH home", async (page) => {
  await paste(page, "- id: hmr\n  disabled: true\n");
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.deepEqual(
    fetched.filter((name) => /gene.*\.(js|wasm)/.test(name)),
    [],
  );
});

scenario("two tabs add to one library, and neither loses the other's Gene", async (page) => {
  await start(page);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.getByText("Or rank an example").waitFor();
  await Promise.all([
    open(page, "left.wasm", assemble(direct("nop"))),
    open(other, "right.wasm", assemble(direct(""))),
  ]);
  await Promise.all([shows(page, "shelf", "left"), shows(other, "shelf", "right")]);
  await page.reload();
  await shows(page, "shelf", /left.*right/s);
});

scenario("a library that the browser will not store lasts for the tab, and says so", async (page) => {
  await page.evaluate(() => {
    indexedDB.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  await start(page, /Edit distance/);
  await shows(page, "gene-problems", "Export it to keep it");
  await shows(page, "ranking", "one-row");
});

scenario("a library that could not be read is not written over", async (page) => {
  await start(page);
  await open(page, "kept.wasm", assemble(direct("")));
  await shows(page, "shelf", "kept");
  await page.evaluate(() => {
    IDBObjectStore.prototype.getAll = () => {
      throw new DOMException("unreadable", "UnknownError");
    };
  });
  await open(page, "later.wasm", assemble(direct("nop")));
  await shows(page, "gene-problems", "Export it to keep it");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await shows(other, "shelf", "kept");
});
