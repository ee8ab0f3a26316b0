// `dist/api.js`, in Node and in a page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { agents, inspect, simulate } from "../../dist/api.js";
import { startSite } from "./site.mjs";

const PATCH = "profiles/web/cordis.patch.yml";
const overridden = {
  files: {
    [PATCH]: "- id: llm-retry\n  disabled: true\n",
    "extra.yml": "- id: llm-retry\n  disabled: false\n",
  },
  profile: "web",
  patches: ["extra.yml"],
};

test("reports an overridden edit under every pinned release", async () => {
  for (const dsh of ["0.2.1-rc.2", "0.1.5-rc.1", "0.1.2-rc.1", "0.1.0-rc.8"]) {
    const report = await inspect({ ...overridden, dsh });
    const { rule, file } = report.findings[0];
    assert.deepEqual([report.dsh, report.outcome, rule, file], [dsh, "started", "overridden", PATCH]);
  }
});

test("a variable is unknown until it is stated", async () => {
  const files = { [PATCH]: new TextEncoder().encode("- id: llm\n  disabled: !!js '!process.env.TOKEN'\n") };
  const outcome = async (env) => (await inspect({ files, profile: "web", env })).outcome;
  assert.deepEqual(await Promise.all([undefined, { TOKEN: "x" }, { TOKEN: null }].map(outcome)), [
    "unknown",
    "started",
    "failed",
  ]);
});

test("says who sees what, and plays steps", async () => {
  const home = { files: {}, profile: "web" };
  const { agents: all, lines } = await agents(home);
  const seeing = (_, at) => lines.find(({ name }) => name === "run_code").cells[at].sees === "yes";
  assert.deepEqual(
    all.filter(seeing).map(({ preset }) => preset),
    ["ptc"],
  );
  const off = { write: PATCH, text: "- {id: agent-loop, disabled: true}" };
  const { frames } = await simulate(home, [{ createAgent: "a", preset: "minimal" }, off]);
  assert.deepEqual(
    frames.map(({ agents }) => Object.keys(agents)),
    [[], ["a"], []],
  );
  await assert.rejects(simulate(home, [{ write: PATCH }]), /needs a `text`/);
});

test("rejects bad input, and works afterwards", async () => {
  await assert.rejects(inspect({ files: { a: 1 }, profile: "web" }), /neither text nor bytes/);
  await assert.rejects(inspect({ files: {}, profile: "web", dsh: "latest" }));
  assert.equal((await inspect({ files: {}, profile: "web" })).outcome, "started");
});

test("gives the same report in a page", async (context) => {
  const site = await startSite();
  context.after(() => site.stop());
  const { page, faults } = await site.open();
  const inPage = await page.evaluate(
    async (options) => (await import("./api.js")).inspect(options),
    overridden,
  );
  assert.deepEqual([inPage, faults], [await inspect(overridden), []]);
});
