// The Genes screen's handle on the sandbox. It reads what the user picked, and keeps the library in IndexedDB.

import { createStore, entries, promisifyRequest } from "idb-keyval";
import type { Folder } from "./folder.ts";
import { Runner } from "./gene-runner.ts";
import type { Files } from "./gene-worker.ts";
import type { Picked } from "./pick.ts";
import { siteBytes } from "./site.ts";

const STORE = "dsh-whatif-genes";
const MOST = { files: 5000, bytes: 512 << 20, depth: 8 };
const SKIPPED = /^(\.|node_modules$|target$)/;

export class GeneDesk {
  private readonly runner: Runner;
  private readonly store = createStore(STORE, "files");
  /** The library, while the browser refuses to store it. */
  private unsaved: Files | undefined;
  /** Whether the library at hand began empty because the stored one could not be read. */
  private isUnread = false;

  constructor(onRun: (run: string) => void) {
    this.runner = new Runner(onRun);
    addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
  }

  /** A text among `picked` names an example. Gives the reply, the bytes of its download, and whether all is stored. */
  async ask(request: string, picked: (Picked | string)[]): Promise<[string, Uint8Array, boolean]> {
    const work = async (): Promise<[string, Uint8Array, boolean]> => {
      const opened = await read(picked);
      const stored = this.unsaved ?? (await this.load());
      const [reply, download, changed] = await this.runner.call("ask", request, stored, opened);
      if (changed) {
        this.unsaved = await this.save(stored, changed).then(
          () => undefined,
          () => changed,
        );
      }
      return [reply, download, !this.unsaved];
    };
    // Each command starts from what is stored, and other tabs wait for it. An insecure origin has no locks.
    return navigator.locks ? navigator.locks.request(STORE, work) : work();
  }

  stop(): void {
    this.runner.stop();
  }

  private async load(): Promise<Files> {
    const all = await Promise.try(() => entries<string, Uint8Array>(this.store)).catch(() => undefined);
    this.isUnread = !all;
    return new Map(all);
  }

  /** In one transaction. A module's name is its hash, so one that is stored need not be written again. */
  private async save(before: Files, after: Files): Promise<void> {
    if (this.isUnread) throw new Error("saving would replace a library that was not read");
    const isStored = (name: string): boolean => !this.unsaved && name.endsWith(".wasm") && before.has(name);
    await this.store("readwrite", (store) => {
      for (const name of before.keys()) if (!after.has(name)) store.delete(name);
      for (const [name, bytes] of after) if (!isStored(name)) store.put(bytes, name);
      return promisifyRequest(store.transaction);
    });
  }
}

async function read(picked: (Picked | string)[]): Promise<Files> {
  const files: Files = new Map();
  let size = 0;
  const add = async (path: string, file: Blob | undefined): Promise<void> => {
    size += file?.size ?? 0;
    if (files.size >= MOST.files || size > MOST.bytes) {
      throw new Error(
        `that is more than ${MOST.files} files or ${MOST.bytes >> 20} MiB; open the Gene's own folder`,
      );
    }
    if (file) files.set(path, await file.bytes());
  };
  const walk = async (folder: Folder, at: string, depth: number): Promise<void> => {
    for (const name of await folder.list(at)) {
      const path = `${at}/${name}`;
      if (SKIPPED.test(name)) continue;
      if ((await folder.kind(path)) !== "folder") await add(path.slice(1), await folder.read(path));
      else if (depth < MOST.depth) await walk(folder, path, depth + 1);
    }
  };
  for (const it of picked) {
    if (typeof it === "string") files.set(`${it}.zip`, await siteBytes(`genes/${it}.zip`));
    else await (it instanceof File ? add(it.name, it) : walk(it, `/${it.name}`, 1));
  }
  return files;
}
