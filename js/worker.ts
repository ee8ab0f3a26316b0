// Keeps the engine off the page's thread.

import { type Bytes, type Call, loadEngine, perform } from "./engine.ts";
import { type Failure, failure } from "./site.ts";

export type Reply = { value: unknown } | Failure;

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

function adapt(argument: unknown): unknown {
  if (!(argument instanceof Blob)) return argument;
  return {
    size: argument.size,
    read: (start, end) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(argument.slice(start, end))),
  } satisfies Bytes;
}

const loading = loadEngine().then((Engine) => Engine.create());

self.onmessage = async ({ data }: MessageEvent<Call[]>): Promise<void> => {
  try {
    self.postMessage({ value: perform(await loading, data, adapt) } satisfies Reply);
  } catch (error) {
    self.postMessage(failure(error) satisfies Reply);
  }
};
