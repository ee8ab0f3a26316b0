// The Agents and Timeline views.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { click, retype, scenarios } from "./scenario.mjs";
import { folderOf, paste, shows } from "./site.mjs";

const scenario = await scenarios();
const stored = (name, file) => join("tests/scenarios/0.2.1-rc.2", name, file);
const reminder = (thresholds) => `- id: repeat-tool-reminder\n  config:\n    thresholds: ${thresholds}\n`;

async function openHome(page, folder, tab) {
  await page.getByTestId("open-folder").setInputFiles(folder);
  await page.getByTestId(`tab-${tab}`).click();
}

scenario("a review preset has a tool that a chat agent does not see", async (page) => {
  await openHome(page, stored("review-preset", "home"), "agents");
  await click(page, "evidence_list for standard: no");
  await shows(page, "reason", "registered only in review");
  await click(page, "evidence_list for review: preset");
  await page.getByTestId("reason").getByRole("button", { name: "plugins/evidence.mjs:5" }).click();
  await shows(page, "editor", "evidence_list");

  await page.getByLabel("Compare").selectOption("review");
  await page.getByLabel("with", { exact: true }).selectOption("standard");
  await page.getByLabel("Only differences").check();
  const matrix = page.getByTestId("matrix");
  assert.deepEqual(await matrix.locator("thead b").allTextContents(), ["review", "standard"]);
  assert.equal(await matrix.getByText("working_directory").count(), 0);

  await page.getByTestId("tab-timeline").click();
  await page.getByTestId("open-scenario").setInputFiles(stored("review-preset", "scenario.json"));
  await shows(page, "steps", "dispose reviewer");
  for (const [agent, count] of Object.entries({ chat: 0, "second-reviewer": 1 })) {
    await page.getByTestId(`agent-${agent}`).locator("summary").click();
    await shows(page, `agent-${agent}`, "working_directory");
    assert.equal(await page.getByTestId(`agent-${agent}`).getByText("evidence_list").count(), count);
  }
});

scenario("a broken save leaves the last good tree, and the mended one applies", async (page) => {
  await paste(page, reminder("[4]"));
  await page.getByTestId("tab-timeline").click();
  await retype(page, reminder("[4, 9"));
  await shows(page, "pending-save", "next start fails");
  await click(page, "Record this save");
  await shows(page, "frame", "the last good tree runs on");
  await shows(page, "frame", "Activated: no");
  // The verdict's words stand on the last line, and must not become part of the new text.
  await shows(page, "editor", "syntax error");

  await retype(page, reminder("[4, 9]"));
  await shows(page, "pending-save", "now: applied");
  await click(page, "Record this save");
  await shows(page, "frame", "Activated: yes");
  await shows(page, "sides", "- 9");

  await page.getByLabel("Step", { exact: true }).fill("1");
  await shows(page, "frame", "Step 1: rejected");
  const download = page.waitForEvent("download");
  await click(page, "Get JSON");
  const { steps } = JSON.parse(readFileSync(await (await download).path(), "utf8"));
  assert.equal(steps[1].text, reminder("[4, 9]"));
});

scenario("a save that would end the agents says so first, and a fault shows its clean-up", async (page) => {
  await paste(page, reminder("[4]"));
  await page.getByTestId("tab-timeline").click();
  await click(page, "Create an agent");
  await shows(page, "agent-agent-1", "31 tools");
  await retype(page, "- id: system-prompt\n  config:\n    personaPrefix: Be brief.\n");
  await shows(page, "pending-save", "ends every live agent: agent-1");
  await page.getByLabel("Fault").selectOption({ label: "cancel" });
  await click(page, "Create an agent");
  await shows(page, "stages", "its scope disposed");
  await shows(page, "frame", "Step 2: refused");
  await click(page, "Dispose");
  await shows(page, "generations", "0 agents live");
});

scenario("a dropped skill is mended, and a pasted list gives a server its tools", async (page) => {
  const server = "{serverName: notes, transport: stdio, command: notes}";
  const home = folderOf({
    ".dsh/profiles/web/cordis.patch.yml": `- insert: [{id: notes, name: '@deepseek-ai/dsh-mcp-client', config: ${server}}]`,
    ".dsh/skills/review/SKILL.md": "---\nname: Code_Review\ndescription: Review a change.\n---\n",
  });
  await openHome(page, join(home, ".dsh"), "agents");
  await page.getByTestId("agents").getByRole("button", { name: "Fix…" }).click();
  await page.getByRole("button", { name: "Apply" }).first().click();
  await page.getByRole("button", { name: /^Skills/ }).click();
  await page.getByRole("button", { name: "code-review for standard: preset" }).waitFor();

  await page.getByText("Paste its answer").click();
  await page.getByLabel("The answer to tools/list").fill('{"tools": [{"name": "find", "inputSchema": {}}]}');
  await click(page, "Use this list");
  await page.getByRole("button", { name: /^Tools/ }).click();
  await page.getByRole("button", { name: "mcp__notes__find for minimal: host" }).waitFor();
});
