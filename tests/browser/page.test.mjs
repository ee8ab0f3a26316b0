// The page as a user meets it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { click, retype, scenarios } from "./scenario.mjs";
import { folderOf, paste, shows } from "./site.mjs";

const scenario = await scenarios();

const model = (name) =>
  `- id: agent-default-model\n  config:\n    provider: deepseek-official\n    model: ${name}\n`;
const MANIFEST = JSON.stringify({
  dsh: { profile: { bundles: ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app"] } },
});
const HOME = {
  ".dsh/profiles/web/package.json": MANIFEST,
  ".dsh/profiles/web/cordis.patch.yml": model("mine"),
  ".dsh/cordis.patch.yml": model("theirs"),
  ".dsh/.credentials.yaml": "key: hunter2",
};

function zipOf(files) {
  const root = folderOf(files);
  execFileSync(process.env.PYTHON ?? "python3", ["-m", "zipfile", "-c", "home.zip", ".dsh"], { cwd: root });
  return join(root, "home.zip");
}

scenario("an overridden edit in a zipped home flips when the file above it gives way", async (page) => {
  await page.getByTestId("open-files").setInputFiles(zipOf(HOME));
  await shows(page, "answer", "1 edit has no effect");
  await shows(page, "editor", "overridden");
  await page.locator("s", { hasText: "mine" }).waitFor();

  await page.locator(".mark", { hasText: "overridden by" }).getByRole("link").click();
  await shows(page, "editor", "theirs");
  await retype(page, "[]");
  await page.locator('button.file[title="profiles/web/cordis.patch.yml"]').click();
  await shows(page, "editor", "in effect");
  assert.doesNotMatch(await page.getByTestId("answer").innerText(), /no effect/);
});

scenario("a chosen folder gives the same answer, and its layers can be stepped through", async (page) => {
  await page.getByTestId("open-folder").setInputFiles(join(folderOf(HOME), ".dsh"));
  await shows(page, "answer", "1 edit has no effect");
  await page.getByLabel("Previous layer").click();
  await shows(page, "step", "After Home patch");
  await shows(page, "diffs", "+     model: theirs");
});

scenario("a syntax error shows its place, and the last good tree stays", async (page) => {
  await paste(page, model("mine"));
  await shows(page, "answer", "DSH starts");
  await retype(page, "[]\n- id: llm\n");
  await shows(page, "answer", "cordis.patch.yml:2");
  await page.getByTestId("stale").waitFor();
  await shows(page, "tree", "agent-default-model");
});

scenario("the tree shows the cursor's row, and scrolls to its last", async (page) => {
  const rows = Array.from({ length: 1500 }, (_, at) => `{id: row-${at}, name: 'cordis:group', config: []}`);
  await paste(page, `- id: agent-default-model\n  disabled: false\n- insert: [${rows.join()}]\n`);
  const tree = page.getByTestId("tree");
  const isInSight = ([list, text]) => {
    const item = [...list.children].find((it) => it.querySelector("code")?.textContent === text);
    const [inner, outer] = [item?.getBoundingClientRect(), list.getBoundingClientRect()];
    return inner?.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
  };
  const list = await tree.elementHandle();
  await page.locator(".cm-line").first().click();
  await page.waitForFunction(isInSight, [list, "agent-default-model"]);
  await tree.evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.waitForFunction(isInSight, [list, "row-1499"]);
  assert.ok((await tree.getByRole("option").count()) < 60);
});

scenario("the editor completes an id", async (page) => {
  await paste(page, "[]");
  await retype(page, "- id: ");
  await page.keyboard.type("llm-re");
  await page
    .getByRole("option", { name: /^llm-retry/ })
    .first()
    .waitFor();
});

scenario("a pasted error leads, with the folder, to a fix that is saved and undone", async (page) => {
  const broken = `# 我的配置\r\n[]\r\n${model("mine").replaceAll("\n", "\r\n")}`;
  await paste(
    page,
    "Error: dsh: failed to parse overlay C:\\Users\\张三\\.dsh\\profiles\\web\\cordis.patch.yml: YAMLEx\n" +
      "ception: end of the stream or a document separator is expected (3:1)",
  );
  await shows(page, "answer", "DSH did not start");
  await shows(page, "symptom", "delete the []");

  // The browser's private file system gives a real handle without the native dialog.
  await page.evaluate(
    async (files) => {
      const home = await (await navigator.storage.getDirectory()).getDirectoryHandle(".dsh", {
        create: true,
      });
      const profiles = await home.getDirectoryHandle("profiles", { create: true });
      const web = await profiles.getDirectoryHandle("web", { create: true });
      for (const [name, text] of Object.entries(files)) {
        const stream = await (await web.getFileHandle(name, { create: true })).createWritable();
        await stream.write(text);
        await stream.close();
      }
      globalThis.showDirectoryPicker = async () => home;
      globalThis.onDisk = async () => (await (await web.getFileHandle("cordis.patch.yml")).getFile()).text();
    },
    { "package.json": MANIFEST, "cordis.patch.yml": broken },
  );
  const save = async () => {
    await click(page, "Save");
    await page.getByRole("button", { name: "Save", exact: true }).waitFor({ state: "hidden" });
    return page.evaluate(() => globalThis.onDisk());
  };
  await click(page, "Add a folder");
  await shows(page, "answer", "DSH does not start");
  await click(page, "Fix…");
  await shows(page, "fix", "Afterwards DSH starts");
  await click(page, "Apply");
  await shows(page, "answer", "DSH starts");
  assert.equal(await save(), broken.replace("[]\r\n", ""));
  await click(page, "Undo fix");
  await shows(page, "answer", "DSH does not start");
  assert.equal(await save(), broken);
});

scenario("the graph tries a what-if, makes it a patch, and exports", async (page) => {
  await paste(page, "[]");
  await page.getByTestId("tab-graph").click();
  await click(page, "Whole graph");
  await page.getByTestId("graph").locator('.node[data-kind="row"][data-name="llm"]').dispatchEvent("click");
  await page.locator(".what-if").getByRole("heading", { name: "llm", exact: true }).waitFor();
  await click(page, "Switch off");
  await shows(page, "what-if", "DSH does not start");
  await shows(page, "answer", "DSH starts");
  await page.getByLabel("Previous wave").click();
  await shows(page, "wave", "Wave");

  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "SVG")]);
  assert.match(readFileSync(await download.path(), "utf8"), /^<svg.*agent-loop/s);
  await click(page, "Make it a patch");
  await click(page, "Apply");
  await shows(page, "answer", "DSH does not start");
  await shows(page, "editor", "disabled: true");
});

scenario("a dropped bundle is audited, with the weight of a pasted tool list", async (page) => {
  const root = folderOf({
    "package/package.json": JSON.stringify({ name: "mine", dsh: { bundle: { patch: "a.yml" } } }),
    "package/a.yml":
      "- {id: approval, disabled: true}\n- insert:\n  - id: docs\n    name: '@deepseek-ai/dsh-mcp-client'\n" +
      "    config: {serverName: docs, transport: stdio, command: npx, args: [-y, server@latest]}\n",
  });
  execFileSync("tar", ["-czf", "mine-1.0.0.tgz", "package"], { cwd: root });
  await page.getByTestId("open-files").setInputFiles(join(root, "mine-1.0.0.tgz"));
  await page.getByTestId("tab-audit").click();
  await shows(page, "audit", "not pinned");
  await page.locator(".stands-out", { hasText: "disables approval" }).waitFor();
  await paste(page, JSON.stringify({ tools: [{ name: "ping", inputSchema: { type: "object" } }] }));
  await shows(page, "audit", "adds 1 tool, 76 bytes");
});

scenario("an upgrade shows the edit that stops working", async (page) => {
  await paste(page, "- id: skill-badge\n  disabled: false\n");
  await page.getByLabel("DSH", { exact: true }).selectOption("0.1.5-rc.1");
  await page.getByTestId("tab-upgrade").click();
  await shows(page, "upgrade", "1 edit stops working");
});

scenario("an inventory is shown beside the prediction", async (page) => {
  await paste(page, "- id: llm-retry\n  disabled: true\n");
  const entry = { entryId: "include:llm-retry", enabled: true, fiberPhase: "active" };
  await paste(page, JSON.stringify({ entries: [entry] }));
  await page.getByTestId("tab-evidence").click();
  await shows(page, "evidence", "takes hold at the next restart");
});

scenario(
  "on a phone nothing is wider than the screen, and markup in an id stays text",
  async (page) => {
    await paste(page, "- insert: [{id: '<img src=x onerror=alert(1)>', name: gone}]\n");
    await shows(page, "answer", "<img src=x");
    for (const tab of ["graph", "evidence", "audit", "upgrade", "merge"]) {
      await page.getByTestId(`tab-${tab}`).click();
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), tab);
    }
    assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);
  },
  { viewport: { width: 390, height: 800 } },
);

scenario("the page's policy refuses another origin", async (_, site) => {
  const { page } = await site.open();
  const other = site.url.replace("127.0.0.1", "localhost");
  const violated = page.evaluate(
    (url) =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        fetch(url, { mode: "no-cors" }).then(
          () => resolve("fetched"),
          () => {},
        );
      }),
    other,
  );
  assert.equal(await violated, "connect-src");
});
