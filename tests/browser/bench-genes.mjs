// The Genes' part of `./dev bench`: `runGene` in Chromium against wasmtime 48, by turns.

import { readFileSync } from "node:fs";
import { example, genesOf, QUICKJS, wasmtime } from "./genes.mjs";
import { startSite } from "./site.mjs";

const [TURNS, ROUNDS] = [5, 60];
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
const words = (count) => Array.from({ length: count }, (_, at) => `Word${(at * 7919) % 1500}`).join(" ");
const OTHERS = genesOf("version-sort").map((name) => readFileSync(example(name), "base64"));
const JOBS = {
  "JSON task": { module: example("hash-table"), input: { text: words(20_000), top: 10 } },
  "Integer loop": { module: example("one-row"), input: { from: words(150), to: words(150).toUpperCase() } },
  QuickJS: { module: QUICKJS, input: { text: words(3000) } },
};

/** In the page. Other Genes run first: they pay for loading and compiling the sandbox, as wasmtime's library has been. */
async function timeCalls({ wasm, input, rounds, others }) {
  const { runGene } = await import("./api.js");
  const time = async (bytes, input) => {
    const start = performance.now();
    const { fuel } = await runGene(bytes, input);
    return [performance.now() - start, fuel];
  };
  const [bytes, loads] = [Uint8Array.fromBase64(wasm), []];
  for (const other of others) loads.push((await time(Uint8Array.fromBase64(other), { versions: [] }))[0]);
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const [first, fuel] = await time(bytes, input);
  const warm = [];
  for (let round = 0; round < rounds * 2; round++) warm.push((await time(bytes, input))[0]);
  return { load: loads[0], first, fuel, warm: warm.slice(rounds) };
}

/** In the page: a module and its metered form, by turns, with the least host that they run on. */
async function timeMetering({ wasm, input, rounds }) {
  const { default: start, Genes } = await import("./genes.js");
  await start();
  const [plain, data] = [Uint8Array.fromBase64(wasm), new TextEncoder().encode(JSON.stringify(input))];
  let metered;
  const compile = (bytes) => {
    metered = bytes.slice();
    throw new Error("only its bytes are wanted");
  };
  Genes.create({ compile }).run(plain, data, "{}");
  const call = (module) => {
    let left = data;
    const word = (at) => new Uint32Array(exports.memory.buffer, at, 2);
    const host = {
      fd_read(_, vector, __, total) {
        const [at, length] = word(vector);
        new Uint8Array(exports.memory.buffer).set(left.subarray(0, length), at);
        word(total)[0] = Math.min(length, left.length);
        left = left.subarray(length);
      },
      fd_write(_, vector, __, total) {
        word(total)[0] = word(vector)[1];
      },
    };
    const imports = {
      wasi_snapshot_preview1: new Proxy(host, { get: (_, name) => host[name] ?? (() => 0) }),
    };
    const { exports } = new WebAssembly.Instance(module, imports);
    if (exports.counter) exports.counter.value = 1n << 60n;
    const begun = performance.now();
    const at = exports.alloc?.(data.length);
    if (at) new Uint8Array(exports.memory.buffer).set(data, at);
    (exports.main ?? exports.express ?? exports._start)(at, data.length);
    return performance.now() - begun;
  };
  const modules = await Promise.all([plain, metered].map((bytes) => WebAssembly.compile(bytes)));
  const pairs = [];
  for (let round = 0; round < rounds * 2; round++) {
    pairs.push(modules.map(call));
    await new Promise((resolve) => setTimeout(resolve));
  }
  return pairs.slice(rounds).map(([plain, metered]) => metered / plain);
}

function show(what, figure, ratio, isMet) {
  const verdict = isMet === undefined ? "" : isMet ? "met" : "MISSED";
  console.log(
    `  ${what.padEnd(32)}${figure.toFixed(2).padStart(9)}  ${(ratio ?? "").padEnd(50)}${verdict}`.trimEnd(),
  );
}

for (const [title, job] of Object.entries(JOBS)) {
  const [real, ours, metering] = [[], [], []];
  for (let turn = 0; turn < TURNS; turn++) {
    real.push(wasmtime([{ ...job, rounds: ROUNDS }])[0]);
    // A browser of its own, so that no compiled code is left from the last turn.
    const site = await startSite({ "blank.html": "" });
    const page = await site.browser.newPage();
    await page.goto(`${site.url}blank.html`);
    const given = { wasm: real[0].wasm, input: job.input, rounds: ROUNDS, others: OTHERS };
    ours.push(await page.evaluate(timeCalls, given));
    metering.push(...(await page.evaluate(timeMetering, given)));
    await site.stop();
  }
  if (ours.some(({ fuel }) => !fuel || fuel !== real[0].fuel)) throw new Error(`${title}: the runs differ`);
  const of = (all, key) => median(all.flatMap((it) => it[key]));
  const [cold, warm, first, call] = [of(real, "cold"), of(real, "warm"), of(ours, "first"), of(ours, "warm")];
  const times = (slow, fast) => `${(slow / fast).toFixed(2)}x the speed`;
  console.log(`\n${title}, ${real[0].fuel.toLocaleString("en")} fuel; median ms`);
  show("wasmtime, compile and run", cold);
  show("wasmtime, warm", warm);
  show("a page's first call of any Gene", of(ours, "load"));
  show("runGene, first call", first, `${times(cold, first)} of compile and run; goal 2x`, cold / first >= 2);
  show("runGene, warm", call, `${times(cold, call)} of compile and run; goal 10x`, cold / call >= 10);
  show("runGene, warm", call, `${times(warm, call)} of warm wasmtime; goal 1x`, warm >= call);
  show("metered against plain, a ratio", median(metering), "goal 1.25", median(metering) <= 1.25);
}
