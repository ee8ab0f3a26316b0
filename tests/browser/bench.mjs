// The page's and the JS API's part of `./dev bench`.

import { setTimeout as sleep } from "node:timers/promises";
import { agents, inspect, simulate } from "../../dist/api.js";
import { shows, startSite } from "./site.mjs";

const FRAME_MS = 16;
/** Eighty words a minute. */
const KEY_GAP_MS = 150;

function show(what, times, goal) {
  const sorted = times.toSorted((a, b) => a - b);
  const [median, slow] = [0.5, 0.9].map((share) => sorted[Math.floor(sorted.length * share)]);
  const verdict = goal ? `under ${goal} ms: ${median < goal ? "met" : "MISSED"}` : "";
  const figures = `${median.toFixed(1).padStart(9)} ms  (9 in 10 under ${slow.toFixed(1)})`;
  console.log(`  ${what.padEnd(32)}${figures.padEnd(40)}${verdict}`.trimEnd());
}

const rows = (count) =>
  Array.from(
    { length: count },
    (_, at) => `- insert: [{id: row-${at}, name: 'cordis:group', config: []}]\n`,
  ).join("");

/** In the page: the time from each key press until the first line's verdict has changed in the DOM. */
function watchVerdicts() {
  const label = () => document.querySelector(".cm-content .mark")?.shadowRoot.textContent;
  let [pressed, before] = [0, ""];
  globalThis.times = [];
  const onKey = (event) => {
    [pressed, before] = [event.timeStamp, label()];
  };
  document.addEventListener("keydown", onKey, true);
  new MutationObserver(() => {
    if (!pressed || !label() || label() === before) return;
    globalThis.times.push(performance.now() - pressed);
    pressed = 0;
  }).observe(document.querySelector(".cm-content"), { subtree: true, childList: true, characterData: true });
}

/** Spoils and mends an id by turns, so that every keystroke changes the verdict. */
async function keystrokes(page) {
  const [warming, measured] = [10, 60];
  await page.locator(".cm-line").first().click();
  await page.keyboard.press("End");
  await page.evaluate(watchVerdicts);
  for (let count = 1; count <= warming + measured; count++) {
    await page.keyboard.press(count % 2 ? "x" : "Backspace");
    await sleep(KEY_GAP_MS);
    await page.waitForFunction((count) => globalThis.times.length >= count, count, { polling: 100 });
  }
  return (await page.evaluate(() => globalThis.times)).slice(warming);
}

/** In the page: the time from a click on "Whole graph" until the frame that shows it has been painted. */
async function wholeGraph() {
  const press = (name) =>
    [...document.querySelectorAll("button")].find((it) => it.textContent === name).click();
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const isWhole = () => document.querySelectorAll('[data-testid="graph"] .node').length > 190;
  press("Selection");
  while (isWhole()) await frame();
  await new Promise((resolve) => setTimeout(resolve, 200));
  const start = performance.now();
  press("Whole graph");
  while (!isWhole()) await frame();
  await frame();
  return performance.now() - start;
}

const PATCH = "profiles/web/cordis.patch.yml";
const AGENTS = Array.from({ length: 100 }, (_, at) => ({
  createAgent: `agent-${at}`,
  preset: ["standard", "ptc", "minimal", "cordis"][at % 4],
}));
/** The `at`th of each kind of step that is timed. None ends the agents. */
const STEPS = {
  "create an agent": (at) => ({ createAgent: `more-${at}` }),
  "save a config": (at) => ({
    write: PATCH,
    text: `- {id: repeat-tool-reminder, config: {thresholds: [${at + 2}]}}`,
  }),
  "stop a provider": (at) => ({ write: PATCH, text: `- {id: web, disabled: ${at % 2 === 0}}` }),
};

/** In the page: the time from asking the worker for one more step until its answer has been parsed. */
async function stepTimes([first, more]) {
  const client = new globalThis.glue.Client(() => {});
  client.open("[]");
  const play = async (steps) => JSON.parse(await client.ask(JSON.stringify({ play: { steps, edited: [] } })));
  await play(first);
  const times = [];
  for (let count = 1; count <= more.length; count++) {
    const start = performance.now();
    await play([...first, ...more.slice(0, count)]);
    times.push(performance.now() - start);
  }
  return times.slice(10);
}

async function timed(call) {
  const start = performance.now();
  await call();
  return performance.now() - start;
}

async function repeated(count, measure) {
  const times = [];
  while (times.length < count) times.push(await measure());
  return times;
}

const site = await startSite();
console.log(`\nChromium ${site.browser.version()} and Node ${process.versions.node}, median wall time`);
for (const [title, extra] of [
  ["Stock web profile", 0],
  ["100 more rows", 100],
  ["2,000 more rows", 2000],
]) {
  console.log(`\n${title}`);
  const patch = `- id: llm-retry\n  disabled: true\n${rows(extra)}`;
  const { page } = await site.open();
  await page.getByTestId("paste").evaluate((box, text) => {
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }, patch);
  const start = performance.now();
  await page.getByRole("button", { name: "Inspect" }).click();
  await shows(page, "editor", "in effect");
  show("page, paste to first answer", [performance.now() - start]);
  show("page, keystroke to verdict", await keystrokes(page), extra === 0 && FRAME_MS);
  await page.getByTestId("tab-graph").click();
  await page.getByTestId("graph").locator("svg").waitFor();
  show("page, whole graph painted", await repeated(7, () => page.evaluate(wholeGraph)), extra === 0 && 200);
  await page.context().close();

  const home = { files: { [PATCH]: patch }, profile: "web" };
  for (const [name, call] of Object.entries({ inspect, agents })) {
    show(`JS API, ${name}`, (await repeated(30, () => timed(() => call(home)))).slice(5));
  }
}

console.log("\nOne timeline step with 100 live agents");
for (const [title, step] of Object.entries(STEPS)) {
  const { page } = await site.open();
  await page.getByTestId("paste").waitFor();
  const more = Array.from({ length: 40 }, (_, at) => step(at));
  show(`page, ${title}`, await page.evaluate(stepTimes, [AGENTS, more]), FRAME_MS);
  await page.context().close();
  const play = (steps) => timed(() => simulate({ files: {}, profile: "web" }, steps));
  const each = async () => ((await play([...AGENTS, ...more])) - (await play(AGENTS))) / more.length;
  show(`JS API, ${title}`, await repeated(5, each), FRAME_MS);
}
await site.stop();
