// The page's handle on the worker. It keeps what it has told the worker, and tells a new one again after a crash.

import { type Call, drive, type EntryWant } from "./engine.ts";
import type { Folder } from "./folder.ts";
import type { Picked } from "./pick.ts";
import { siteWorker } from "./site.ts";
import type { Reply } from "./worker.ts";

export class Client {
  private worker: Worker;
  private waiting: ((reply: Reply) => void)[] = [];
  private readonly told = new Map<string, Call>();
  private readonly folders = new Map<number, Folder>();
  private readonly onProgress: (filesRead: number) => void;
  private filesRead = 0;
  private nextId = 0;

  constructor(onProgress: (filesRead: number) => void) {
    this.onProgress = onProgress;
    this.worker = this.spawn();
  }

  open(picked: Picked | string): void {
    const id = this.nextId++;
    if (typeof picked === "string") this.tell(`input ${id}`, ["open_text", id, picked]);
    else if (picked instanceof File) this.tell(`input ${id}`, ["open_file", id, picked.name, picked]);
    else this.reread(id, picked);
  }

  close(id: number): void {
    this.folders.delete(id);
    this.tell(`input ${id}`, ["close", id]);
  }

  /** Forgets what was read from the folders, so that changes on disk show. */
  refresh(): void {
    for (const [id, folder] of this.folders) this.reread(id, folder);
  }

  set(settings: string): void {
    this.tell("settings", ["set", settings]);
  }

  draft(file: string, bytes: Uint8Array | undefined): void {
    this.tell(`draft ${file}`, ["draft", file, bytes]);
  }

  ask(query: string): Promise<string> {
    return drive(
      (calls) => this.call(calls),
      query,
      (want) => this.fetchEntry(want),
    );
  }

  canSave(id: number): boolean {
    return this.folders.get(id)?.isWritable ?? false;
  }

  async save(id: number, path: string, before: Uint8Array | undefined, after: Uint8Array): Promise<void> {
    const folder = this.folders.get(id);
    if (!folder) throw new Error("its folder is no longer open");
    await folder.write(path, before, after);
  }

  private reread(id: number, folder: Folder): void {
    this.folders.set(id, folder);
    this.tell(`input ${id}`, ["open_folder", id, folder.name]);
  }

  private async fetchEntry({ input, need, path }: EntryWant): Promise<Call> {
    const folder = this.folders.get(input);
    if (need === "kind") return ["supply_kind", input, path, (await folder?.kind(path)) ?? "absent"];
    if (need === "list") return ["supply_listing", input, path, (await folder?.list(path)) ?? []];
    try {
      return ["supply_content", input, path, await folder?.read(path), undefined];
    } catch (error) {
      return ["supply_content", input, path, undefined, `the browser could not read it (${String(error)})`];
    } finally {
      this.onProgress(++this.filesRead);
    }
  }

  private tell(topic: string, call: Call): void {
    this.told.set(topic, call);
    // An input that crashes the engine must not be given to the next one. The next question reports the crash.
    this.call([call]).catch((error: unknown) => {
      if (error instanceof Crash) this.told.delete(topic);
    });
  }

  private call(calls: Call[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.waiting.push((reply) => {
        if ("value" in reply) resolve(reply.value);
        else reject(reply.isFatal ? new Crash(reply.error) : new Error(reply.error));
      });
      this.worker.postMessage(calls);
    });
  }

  private spawn(): Worker {
    const worker = siteWorker("worker.js");
    worker.onerror = (): void => this.failAll("the page's worker could not be started");
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      this.waiting.shift()?.(data);
      if ("error" in data && data.isFatal) this.respawn(data.error);
    };
    return worker;
  }

  private respawn(error: string): void {
    this.worker.terminate();
    this.failAll(`the engine crashed (${error})`);
    this.worker = this.spawn();
    // The call that crashed is taken out of `told` by a handler that has yet to run.
    setTimeout(() => {
      for (const [topic, call] of this.told) this.tell(topic, call);
    });
  }

  private failAll(error: string): void {
    for (const settle of this.waiting.splice(0)) settle({ error, isFatal: false });
  }
}

class Crash extends Error {
  constructor(cause: string) {
    super(`the engine crashed (${cause})`);
  }
}
