// `runGene`, `rankGenes` and `verifyReceipt` in Node, and one receipt in three engines.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { rankGenes, runGene, verifyReceipt } from "../../dist/api.js";
import { assemble, direct, example, genesOf, QUICKJS, suiteOf, TASKS } from "./genes.mjs";
import { folderOf, startSite } from "./site.mjs";

const run = (wat, input, limits) => runGene(assemble(wat), input, limits);
const echo = assemble(readFileSync("examples/genes/echo.wat", "utf8"));
const endless = assemble(direct("(loop (br 0))"));
const answering = (json) =>
  assemble(
    direct("", `(data (i32.const 4000) "${json.replaceAll('"', '\\"')}")`).replace(
      "(i32.const 16)",
      "(i32.const 4000)",
    ),
  );
const modulesOf = (task) =>
  Object.fromEntries(genesOf(task).map((name) => [name, readFileSync(example(name))]));
const wasi = (name, type) => `(import "wasi_snapshot_preview1" "${name}" (func $${name} ${type}))`;
const WRITE = wasi("fd_write", "(param i32 i32 i32 i32) (result i32)");

test("a Gene gets compact JSON with sorted keys, and a fresh instance each time", async () => {
  assert.deepEqual(Object.keys((await runGene(echo, { b: 1, é: 2, a: 3 })).output), ["a", "b", "é"]);
  const counting = assemble(
    direct("(i32.store8 (i32.const 16) (i32.add (i32.load8_u (i32.const 16)) (i32.const 49)))"),
  );
  assert.deepEqual([(await runGene(counting)).output, (await runGene(counting)).output], [1, 1]);
});

test("bytes that change between calls are a new module", async () => {
  const wasm = answering("1234");
  assert.equal((await runGene(wasm)).output, 1234);
  wasm.write("5", wasm.indexOf("1234") + 3);
  assert.equal((await runGene(wasm)).output, 1235);
});

test("what the sandbox does not offer is refused by name", async () => {
  for (const [wat, reason] of [
    [direct("", wasi("random_get", "(param i32 i32) (result i32)")), /random_get/],
    [direct("", wasi("fd_close", "(param i64) (result i32)")), /offered as `\(i32\) -> i32`/],
    [direct("", '(import "rotifer" "log" (global i32))'), /a global/],
    [direct("", "(func $f (return_call $f))"), /more than WebAssembly 2\.0/],
    [direct("(global.set 0 (i64.const 1))"), /not valid/],
    [direct("(local.set 3 (i64.const 1))"), /not valid/],
    [direct("", "(table 10001 funcref)"), /at most 10000/],
    [direct("", '(data (i32.const 0) "async function express")'), /async/],
    ['(module (memory (export "memory") 257) (func (export "_start")))', /at most 256/],
    ['(module (memory (export "memory") 1))', /neither/],
  ]) {
    const result = await run(wat);
    assert.equal(result.outcome, "refused");
    assert.match(result.reason, reason);
  }
  assert.match((await runGene(new Uint8Array(9), 1)).reason, /not a WebAssembly module/);
});

test("a Gene's own exports cannot pass for the counters", async () => {
  const names = ["counter", "stopped", "denied", "main"].map((it) => `(export "${it}")`).join(" ");
  const forger = await run(
    direct("(global.set 0 (i64.const -1)) unreachable", `(global ${names} (mut i64) (i64.const 1))`),
  );
  assert.equal(forger.outcome, "trap");
});

test("a run past its time is ended, and the next one works", async () => {
  const late = await runGene(endless, null, { fuel: 2 ** 52, timeoutMs: 100 });
  assert.deepEqual([late.outcome, late.reproducible], ["timeout", false]);
  assert.equal((await runGene(echo, 7)).output, 7);
});

test("output and logs are capped, and bad pointers trap", async () => {
  const flood = (
    fd,
  ) => `(module ${WRITE} (memory (export "memory") 1) (data (i32.const 0) "\\10\\00\\00\\00\\00\\80\\00\\00")
    (func (export "_start") (loop (drop (call $fd_write (i32.const ${fd}) (i32.const 0) (i32.const 1) (i32.const 8))) (br 0))))`;
  assert.match((await run(flood(1))).reason, /limit of 16 MiB/);
  const noisy = await run(flood(2), null, { fuel: 1000 });
  assert.deepEqual([noisy.outcome, noisy.logs[0].text.length], ["out-of-fuel", 64 << 10]);
  const log = '(import "rotifer" "log" (func $log (param i32 i32 i32)))';
  assert.match(
    (await run(direct("(call $log (i32.const 1) (i32.const -1) (i32.const 1))", log))).reason,
    /4294967295/,
  );
  assert.deepEqual(
    (await run(direct("(call $log (i32.const 2) (i32.const 0) (local.get $n))", log), "好")).logs,
    [{ level: "warning", text: '"好"' }],
  );
  assert.match((await run(direct(""), "x".repeat(70_000))).reason, /does not fit/);
});

test("exiting with 0 ends a WASI Gene well, and any other code does not", async () => {
  const exiting = (code) => `(module ${WRITE} ${wasi("proc_exit", "(param i32)")} (memory (export "memory") 1)
    (data (i32.const 0) "\\08\\00\\00\\00\\01\\00\\00\\005")
    (func (export "_start") (drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 20))) (call $proc_exit (i32.const ${code})) unreachable))`;
  assert.equal((await run(exiting(0))).output, 5);
  assert.match((await run(exiting(3))).reason, /code 3/);
});

test("bad arguments are rejected with their cause", async () => {
  await assert.rejects(runGene("gene.wasm", 1), /Uint8Array/);
  await assert.rejects(runGene(echo, 1, { fule: 1 }), /fule/);
  await assert.rejects(runGene(echo, 1, { timeoutMs: 0 }), /time limit/);
  await assert.rejects(rankGenes({ echo }, { cases: [] }), /testCases/);
  await assert.rejects(verifyReceipt({ format: 2 }), /newer/);
});

test("each example's fast Gene wins, and its wrong one is last", async () => {
  const order = async (task) =>
    (await rankGenes(modulesOf(task), suiteOf(task))).ranking.map(({ name }) => name);
  assert.deepEqual(await order("word-frequency"), ["hash-table", "linear-search", "ascii-case"]);
  assert.deepEqual(await order("edit-distance"), ["one-row", "full-table", "by-bytes"]);
  assert.deepEqual(await order("version-sort"), ["parse-once", "insertion", "tags-as-text"]);
});

test("answers are compared as values, and a Gene that did not finish has no score", async () => {
  const genes = {
    right: answering('{"b":[1.0],"a":null}'),
    declining: answering('{"__rotifer_error":{}}'),
    endless,
    junk: new Uint8Array(3),
  };
  const suite = {
    testCases: [
      { input: 1, expectedOutput: { a: null, b: [1] } },
      { input: 2, expectedOutput: null },
    ],
  };
  const { ranking, unranked } = await rankGenes(genes, suite, { fuel: 2 ** 52, timeoutMs: 500 });
  assert.deepEqual(
    ranking.map(({ name, passed }) => [name, passed]),
    [
      ["right", 1],
      ["declining", 0],
    ],
  );
  assert.deepEqual(
    unranked.map(({ name }) => name),
    ["junk", "endless"],
  );
});

test("a receipt verifies, the stored one too, and one that was touched does not", async () => {
  assert.deepEqual(await verifyReceipt(readFileSync("tests/stored/receipt-1.json", "utf8")), {
    verified: true,
    differences: [],
  });
  const receipt = await rankGenes(modulesOf("edit-distance"), suiteOf("edit-distance"));
  assert.ok((await verifyReceipt(receipt)).verified);
  for (const [touch, difference] of [
    [(it) => it.ranking.reverse(), /another place/],
    [(it) => it.ranking[0].cases[1].fuel--, /`one-row` gives another result on case 2/],
    [(it) => it.suite.testCases.pop(), /suite/],
    [(it) => it.ranking.pop(), /left out/],
    [(it) => Object.assign(it.modules, { [it.ranking[0].module]: echo.toString("base64") }), /modules/],
  ]) {
    const touched = structuredClone(receipt);
    touch(touched);
    assert.match((await verifyReceipt(touched)).differences.join(), difference);
  }
});

test("the same Arena gives the same bytes twice, in Chromium and in Firefox", {
  timeout: 300_000,
}, async () => {
  const arenas = TASKS.map((task) => [modulesOf(task), suiteOf(task)]);
  arenas.push([
    { quickjs: readFileSync(QUICKJS) },
    { testCases: [{ input: { text: "a b" } }, { input: { recurse: 300 } }, { input: { recurse: 5000 } }] },
  ]);
  const receipts = async (order) => {
    const all = arenas.map(([genes, suite]) =>
      rankGenes(Object.fromEntries(order(Object.entries(genes))), suite),
    );
    return JSON.stringify(await Promise.all(all));
  };
  const expected = await receipts((all) => all);
  assert.ok((await receipts((all) => all.reverse())) === expected);

  const encoded = arenas.map(([genes, suite]) => [
    Object.entries(genes).map(([name, wasm]) => [name, wasm.toString("base64")]),
    suite,
  ]);
  const html = `<meta charset="utf-8"><script type="module">
    import { rankGenes } from "./api.js";
    const rank = ([genes, suite]) => rankGenes(Object.fromEntries(genes.map(([name, it]) => [name, Uint8Array.fromBase64(it)])), suite);
    fetch("result", { method: "POST", body: await Promise.all(${JSON.stringify(encoded)}.map(rank)).then(JSON.stringify, String) });
  </script>`;
  const site = await startSite({ "arena.html": html });
  const posted = async (engine) => {
    const [body] = await once(site.server, "posted");
    assert.ok(
      body === expected,
      `${engine} gave ${body.replace(/"modules":{[^}]*}/g, "").match(/"unranked":.*?\]|^\w*Error.*/g)}`,
    );
  };
  // With a proxy of ours, the browser's own services reach nothing.
  const { port } = new URL(site.url);
  const prefs = {
    type: 1,
    http: "127.0.0.1",
    http_port: Number(port),
    ssl: "127.0.0.1",
    ssl_port: Number(port),
    failover_direct: false,
  };
  const userJs = Object.entries(prefs).map(
    ([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});`,
  );
  const profile = folderOf({ "user.js": userJs.join("\n") });
  let firefox;
  try {
    await Promise.all([posted("Chromium"), (await site.browser.newPage()).goto(`${site.url}arena.html`)]);
    firefox = spawn(
      process.env.FIREFOX,
      ["--headless", "--no-remote", "--profile", profile, `${site.url}arena.html`],
      { stdio: "ignore" },
    );
    await posted("Firefox");
  } finally {
    firefox?.kill();
    await site.stop();
  }
});
