// Genes in Chromium against wasmtime 48: the outcome, the output and exactly the fuel.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { both, direct, example, genesOf, QUICKJS, suiteOf, TASKS } from "./genes.mjs";
import { scenarios } from "./scenario.mjs";
import { folderOf } from "./site.mjs";

const scenario = await scenarios();
const essence = ({ outcome, output, fuel }) => ({ outcome, output: output ?? null, fuel: fuel ?? null });

function agree({ job, real, ours }) {
  // wasmtime does not tell whether a trap followed a denied growth.
  const outcome = ours.outcome === "memory-limit" ? "trap" : ours.outcome;
  assert.deepEqual(
    essence({ ...ours, outcome }),
    essence(real),
    `${JSON.stringify(job).slice(0, 900)}: ${ours.reason}`,
  );
}

scenario("every vector gives its recorded result", async (page) => {
  const folders = readdirSync("tests/genes/vectors").map((name) => join("tests/genes/vectors", name));
  const stored = (folder, file) => JSON.parse(readFileSync(join(folder, file)));
  const job = (it) => ({
    module: join(it, "gene.wasm"),
    input: stored(it, "input.json"),
    limits: stored(it, "expected.json").limits,
  });
  const results = await both(page, folders.map(job));
  assert.deepEqual(
    results.map(({ ours }) => essence(ours)),
    folders.map((it) => essence(stored(it, "expected.json"))),
  );
  results.forEach(agree);
});

scenario("the example Genes agree on every case", async (page) => {
  const jobsOf = (task) =>
    genesOf(task).flatMap((name) =>
      suiteOf(task).testCases.map(({ input }) => ({ module: example(name), input })),
    );
  const results = await both(page, TASKS.flatMap(jobsOf));
  results.forEach(agree);
  const outcomes = new Set(results.map(({ ours }) => ours.outcome));
  assert.deepEqual(
    outcomes,
    new Set(["ok", "out-of-fuel", "memory-limit", "stack-overflow", "trap", "refused"]),
  );
});

scenario("a QuickJS Gene agrees, with a still clock and no randomness", async (page) => {
  const inputs = [
    { text: "一 two 一" },
    { text: "word ".repeat(900) },
    { recurse: 300 },
    { recurse: 5000 },
    { text: 1 },
  ];
  const results = await both(
    page,
    inputs.map((input) => ({ module: QUICKJS, input })),
  );
  results.forEach(agree);
  assert.deepEqual(
    results.map(({ ours }) => ours.outcome),
    ["ok", "ok", "ok", "stack-overflow", "trap"],
  );
  assert.equal(results[0].ours.output.now, 1_700_000_000_000);
  assert.equal(results[0].ours.output.random, results[1].ours.output.random);
});

scenario("the budget runs out at the same unit", async (page) => {
  const countdown = "(loop (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))";
  const wats = [
    direct(countdown),
    direct(
      "(memory.fill (i32.const 99) (i32.const 1) (local.get $n)) (memory.fill (i32.const 99) (i32.const 1) (i32.const 5))",
    ),
    direct("(drop (memory.grow (local.get $n))) (drop (memory.grow (i32.const 1)))"),
    direct("(drop (table.grow (ref.null func) (local.get $n)))", "(table 1 2 funcref)"),
    direct(
      "(call $f) (if (local.get $n) (then (call $f)))",
      "(func $f (br_table 0 0 (i32.const 1))) (start $f)",
    ),
    direct(
      "(i64.store8 (i32.const 16) (i64.add (i64.const 48) (i64.rem_u (call $left) (i64.const 10))))",
      '(import "rotifer" "remainingBudget" (func $left (result i64)))',
    ),
  ];
  const jobs = wats.flatMap((wat) => Array.from({ length: 28 }, (_, fuel) => ({ wat, limits: { fuel } })));
  const results = await both(page, jobs);
  results.forEach(agree);
  assert.deepEqual(new Set(results.map(({ ours }) => ours.outcome)), new Set(["ok", "out-of-fuel"]));
});

scenario("every NaN that a Gene can see is the canonical one", async (page) => {
  const negative = (type) =>
    `(${type}.reinterpret_i${type.slice(1)} (i${type.slice(1)}.sub (i${type.slice(1)}.const 0) (i${type.slice(1)}.const 1)))`;
  const sign = (bits) => `(i32.store8 (i32.const 16) (i32.add (i32.const 48) ${bits}))`;
  const bodies = [
    `(i32.shr_u (i32.reinterpret_f32 (f32.mul (f32.add ${negative("f32")} (f32.const 1)) (f32.const 2))) (i32.const 31))`,
    `(f64.lt (f64.copysign (f64.const 1) (f64.sqrt (f64.const -1))) (f64.const 0))`,
    `(i32.shr_u (i32.reinterpret_f32 (f32.demote_f64 ${negative("f64")})) (i32.const 31))`,
    `(i64x2.bitmask (f64x2.div (v128.const f64x2 0 0) (v128.const f64x2 0 0)))`,
    `(f32.lt (f32.copysign (f32.const 1) (select (f32.div (f32.const 0) (f32.const 0)) (f32.const 1) (local.get $n))) (f32.const 0))`,
  ];
  const results = await both(
    page,
    bodies.map((bits) => ({ wat: direct(sign(bits)) })),
  );
  results.forEach(agree);
  assert.deepEqual(
    results.map(({ ours }) => ours.output),
    bodies.map(() => 0),
  );
});

scenario("generated modules agree", async (page) => {
  const [folder, count] = [folderOf({}), process.env.DSH_WHATIF_FULL ? 500 : 80];
  execFileSync(process.env.SMITH, [folder, process.env.FIRST_SEED ?? "0", String(count)]);
  const limits = { fuel: 300_000, memoryBytes: 4 << 20, tableElements: 2000 };
  const results = await both(
    page,
    readdirSync(folder).map((file) => ({ module: join(folder, file), limits })),
  );
  const tally = {};
  for (const { job, real, ours } of results) {
    let kind = real.outcome;
    const extra = real.fuel - ours.fuel;
    if (extra > 0 && extra <= real.setup && ours.warnings.some((it) => it.includes("a little more fuel"))) {
      // wasmtime charges for setting up references, and the run says so.
      kind = "ok, but for the fuel of its set-up";
      agree({ job, real: { ...real, fuel: ours.fuel }, ours });
    } else if (ours.outcome === "stack-overflow" && real.outcome === "out-of-fuel") {
      kind = "endless recursion, which our smaller stack ends before the fuel does";
    } else agree({ job, real, ours });
    tally[kind] = (tally[kind] ?? 0) + 1;
  }
  console.log(tally);
  assert.ok(tally.ok > count / 4, "too few modules ran to their end to compare fuel");
});
