// The thread that Genes run on, in a browser or in Node. `src/bin/genes/main.rs` is the other side of `Genes`.

import { Machine, type Watch } from "./gene-machine.ts";
import { type Failure, failure, loadProgram } from "./site.ts";

export type Files = Map<string, Uint8Array>;

export interface Genes {
  /** Without `wasm`, runs the last one again. */
  run(wasm: Uint8Array | undefined, input: Uint8Array, limits: string): string;
  rank(genes: Files, suite: string, limits: string): string;
  verify(receipt: string): string;
  ask(request: string, stored: Files, opened: Files): [reply: string, download: Uint8Array, changed?: Files];
}

export type Job = { method: keyof Genes; args: unknown[]; late: string[] };
export type Message = Watch | { value: unknown } | Failure;

interface Port {
  postMessage(message: Message): void;
  addEventListener(type: "message", listener: (event: Event) => void): void;
}

const port: Port = globalThis.process?.getBuiltinModule("node:worker_threads").parentPort ?? self;
const send = (message: Message): void => port.postMessage(message);
const machine = new Machine(send);
const loading = loadProgram<{ Genes: { create(machine: Machine): Genes } }>("genes").then(({ Genes }) =>
  Genes.create(machine),
);

port.addEventListener("message", async (event): Promise<void> => {
  const { method, args, late } = (event as MessageEvent<Job>).data;
  const genes = await loading.catch((error: unknown) => send({ ...failure(error), isFatal: true }));
  if (!genes) return;
  try {
    machine.late = late;
    send({ value: Reflect.apply(genes[method], genes, args) });
    machine.anticipate();
  } catch (error) {
    send(failure(error));
  }
});
