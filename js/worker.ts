// Keeps the engine off the page's thread.

import { type Bytes, type Call, loadEngine, perform } from "./engine.ts";

export type Reply = { value: unknown } | { error: string; isFatal: boolean };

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
    const isFatal = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    self.postMessage({
      error: error instanceof Error ? error.message : String(error),
      isFatal,
    } satisfies Reply);
  }
};
