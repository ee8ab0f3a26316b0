// What the tests and the benchmark of Genes share: the modules, wasmtime, and the API in a page.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

export const QUICKJS = join(process.env.GENES, "quickjs.wasm");
export const TASKS = ["word-frequency", "edit-distance", "version-sort", "misbehaving"];

export const example = (name) => join(process.env.GENES, "wasm32-unknown-unknown/release", `${name}.wasm`);
export const suiteOf = (task) => JSON.parse(readFileSync(`examples/genes/${task}/testsuite.json`));

export function genesOf(task) {
  const isGene = (file) => readFileSync(`examples/genes/${task}/${file}`, "utf8").includes("abi::gene!");
  return readdirSync(`examples/genes/${task}`)
    .filter(isGene)
    .map((file) => basename(file, ".rs"));
}

/** The bytes that a Gene receives, for inputs whose keys are ASCII words. */
function wire(input) {
  const sorted = (_, it) => (it?.constructor === Object ? Object.fromEntries(Object.entries(it).sort()) : it);
  return JSON.stringify(input ?? null, sorted);
}

/** Each job has `module` (a path) or `wat`, and may have `input` and `limits`. Each result has the module as `wasm`. */
export function wasmtime(jobs) {
  const input = JSON.stringify(jobs.map((job) => ({ ...job, input: wire(job.input) })));
  const options = { input, maxBuffer: 1 << 28 };
  const results = JSON.parse(execFileSync(process.env.WASMTIME_PYTHON, ["tests/genes/oracle.py"], options));
  return results.map((result, at) => ({
    ...result,
    wasm: result.wasm ?? readFileSync(jobs[at].module, "base64"),
  }));
}

/** Runs each job on wasmtime and in the page, and gives both results. */
export async function both(page, jobs) {
  const runAll = async (jobs) => {
    const { runGene } = await import("./api.js");
    return Promise.all(
      jobs.map(({ wasm, input, limits }) => runGene(Uint8Array.fromBase64(wasm), input, limits)),
    );
  };
  const real = wasmtime(jobs);
  const ours = await page.evaluate(
    runAll,
    jobs.map((job, at) => ({ ...job, wasm: real[at].wasm })),
  );
  return jobs.map((job, at) => ({ job, real: real[at], ours: ours[at] }));
}

export const assemble = (wat) => Buffer.from(wasmtime([{ wat, limits: { fuel: 1 } }])[0].wasm, "base64");

/** A Gene of the direct ABI that runs `body`, and answers with what is at the address 16 unless it returns. */
export const direct = (body, rest = "") => `(module ${rest} (memory (export "memory") 1)
  (func (export "express") (param i32) (param $n i32) (result i32) (local $i i32) ${body} (i32.const 16)))`;
