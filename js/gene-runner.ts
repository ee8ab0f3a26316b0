// Gives the Genes' thread one job at a time, and ends it when a run passes its time limit.

import type { Genes, Job, Message } from "./gene-worker.ts";
import { siteUrl, siteWorker } from "./site.ts";

interface Thread {
  postMessage(job: Job): void;
  terminate(): unknown;
  /** In Node: whether the thread keeps the process alive. */
  ref?(): void;
  unref?(): void;
}

export class Runner {
  private thread: Thread | undefined;
  /** A copy of the module that the thread ran last. */
  private held: Uint8Array | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private hear: (message: Message) => void = () => {};
  private readonly onRun: (run: string) => void;

  constructor(onRun: (run: string) => void = () => {}) {
    this.onRun = onRun;
  }

  call<M extends keyof Genes>(method: M, ...args: Parameters<Genes[M]>): Promise<ReturnType<Genes[M]>> {
    const result = this.queue.then(() => this.attempt({ method, args, late: [] }));
    this.queue = result.catch(() => {});
    return result as Promise<ReturnType<Genes[M]>>;
  }

  stop(): void {
    this.hear({ error: "stopped", isFatal: true });
  }

  /** After a timeout a new thread does the job again, and takes that run as timed out. */
  private attempt(job: Job): Promise<unknown> {
    return new Promise((resolve, reject) => {
      let watchdog: ReturnType<typeof setTimeout> | undefined;
      const finish = (isSpent: boolean): void => {
        this.hear = (): void => {};
        this.thread?.unref?.();
        if (!isSpent) return;
        this.thread?.terminate();
        this.thread = undefined;
      };
      this.hear = (message): void => {
        clearTimeout(watchdog);
        if (!("run" in message)) {
          finish("error" in message && message.isFatal);
          if ("error" in message) reject(new Error(message.error));
          else resolve(message.value);
        } else if (message.run !== undefined) {
          this.onRun(message.run);
          watchdog = setTimeout(() => {
            finish(true);
            resolve(this.attempt({ ...job, late: [...job.late, message.run] }));
          }, message.milliseconds);
        }
      };
      this.thread ??= this.spawn();
      this.thread.ref?.();
      this.thread.postMessage(job.method === "run" ? this.lightened(job) : job);
    });
  }

  /** Sending a large module takes longer than running it. */
  private lightened(job: Job): Job {
    const [wasm, ...rest] = job.args as [Uint8Array];
    const isHeld = this.held && isSame(this.held, wasm);
    if (!isHeld) this.held = new Uint8Array(wasm);
    return { ...job, args: [isHeld ? undefined : this.held, ...rest] };
  }

  private spawn(): Thread {
    this.held = undefined;
    const hear = (message: Message): void => {
      if (thread === this.thread) this.hear(message);
    };
    const fail = (): void => hear({ error: "the Genes' thread has failed", isFatal: true });
    const url = siteUrl("gene-worker.js");
    const node = url.protocol === "file:" ? process.getBuiltinModule("node:worker_threads") : undefined;
    const thread: Thread = node
      ? new node.Worker(url, { execArgv: [] }).on("message", hear).on("error", fail)
      : Object.assign(siteWorker("gene-worker.js"), {
          onmessage: ({ data }: MessageEvent<Message>): void => hear(data),
          onerror: fail,
        });
    return thread;
  }
}

function isSame(a: Uint8Array, b: Uint8Array): boolean {
  const { length } = a;
  if (length !== b.length || length < 8) return false;
  const left = new DataView(a.buffer, a.byteOffset, length);
  const right = new DataView(b.buffer, b.byteOffset, length);
  for (let at = 0; at < length - 8; at += 8) {
    if (left.getBigInt64(at, true) !== right.getBigInt64(at, true)) return false;
  }
  return left.getBigInt64(length - 8) === right.getBigInt64(length - 8);
}
