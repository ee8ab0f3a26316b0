// A folder on the user's machine, read one entry at a time, whichever of three ways the browser hands it over.

import { hostPlatform } from "./engine.ts";

interface Directory {
  child(name: string): Promise<Directory | FileEntry | undefined>;
  names(): Promise<string[]>;
}
type FileEntry = () => Promise<File>;

export class Folder {
  readonly name: string;
  private readonly root: Directory;
  private readonly handle: FileSystemDirectoryHandle | undefined;

  private constructor(name: string, root: Directory, handle?: FileSystemDirectoryHandle) {
    this.name = name;
    this.root = root;
    this.handle = handle;
  }

  static ofHandle(handle: FileSystemDirectoryHandle): Folder {
    return new Folder(handle.name, handleDirectory(handle), handle);
  }

  static ofEntry(entry: FileSystemDirectoryEntry): Folder {
    return new Folder(entry.name, entryDirectory(entry));
  }

  /** The files that `<input webkitdirectory>` gives. */
  static ofFiles(files: File[]): Folder {
    const listed = files.map((file) => ({ parts: file.webkitRelativePath.split("/"), file }));
    return new Folder(listed[0]?.parts[0] ?? "folder", listedDirectory(listed, 1));
  }

  get isWritable(): boolean {
    return this.handle !== undefined;
  }

  async read(path: string): Promise<File | undefined> {
    const found = await this.find(path);
    return typeof found === "function" ? found() : undefined;
  }

  async kind(path: string): Promise<"file" | "folder" | "absent" | "unread"> {
    const found = await this.find(path).catch(() => "unread" as const);
    if (found === undefined) return "absent";
    if (found === "unread") return found;
    return typeof found === "function" ? "file" : "folder";
  }

  async list(path: string): Promise<string[]> {
    const found = await this.find(path).catch(() => undefined);
    return typeof found === "object" ? found.names().catch(() => []) : [];
  }

  /** Replaces a file atomically, provided that it still holds `before` and that DSH is not writing it. */
  async write(path: string, before: Uint8Array | undefined, after: Uint8Array): Promise<void> {
    if ((await this.handle?.requestPermission({ mode: "readwrite" })) !== "granted" || !this.handle) {
      throw new Error("the browser was not allowed to write in the folder");
    }
    if ((await this.kind(`${path}.lock`)) !== "absent")
      throw new Error("DSH holds its lock on the file; try again");
    const now = await (await this.read(path))?.arrayBuffer();
    const isSame = now && before ? indexedDB.cmp(now, before) === 0 : now === before;
    if (!isSame) throw new Error("it has changed on disk since it was opened");
    const parts = path.split("/").slice(2);
    let folder = this.handle;
    for (const name of parts.slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create: true });
    const stream = await (await folder.getFileHandle(parts.at(-1) ?? "", { create: true })).createWritable();
    await stream.write(after.slice());
    await stream.close();
  }

  /** `path` starts with `/` and the folder's own name. */
  private async find(path: string): Promise<Directory | FileEntry | undefined> {
    const [, top, ...parts] = path.split("/");
    let found: Directory | FileEntry | undefined = top === this.name ? this.root : undefined;
    for (const name of parts) found = typeof found === "object" ? await found.child(name) : undefined;
    return found;
  }
}

/** Turns "there is no such thing of that kind" into `undefined`. */
function absent(error: unknown): undefined {
  if (error instanceof Error && /^(NotFound|TypeMismatch|Type|Encoding)Error$/.test(error.name))
    return undefined;
  throw error;
}

function handleDirectory(handle: FileSystemDirectoryHandle): Directory {
  return {
    async child(name) {
      const folder = await handle.getDirectoryHandle(name).catch(absent);
      if (folder) return handleDirectory(folder);
      const file = await handle.getFileHandle(name).catch(absent);
      return file && (() => file.getFile());
    },
    names: () => Array.fromAsync(handle.keys()),
  };
}

function entryDirectory(entry: FileSystemDirectoryEntry): Directory {
  const get = (method: "getDirectory" | "getFile", name: string): Promise<FileSystemEntry | undefined> =>
    new Promise<FileSystemEntry>((resolve, reject) => entry[method](name, {}, resolve, reject)).catch(absent);
  return {
    async child(name) {
      const folder = await get("getDirectory", name);
      if (folder) return entryDirectory(folder as FileSystemDirectoryEntry);
      const file = (await get("getFile", name)) as FileSystemFileEntry | undefined;
      return file && (() => new Promise((resolve, reject) => file.file(resolve, reject)));
    },
    async names() {
      const reader = entry.createReader();
      for (const names: string[] = []; ;) {
        const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
          reader.readEntries(resolve, reject),
        );
        if (batch.length === 0) return names;
        names.push(...batch.map(({ name }) => name));
      }
    },
  };
}

/** Groups the files of one level only when that level is asked for. */
function listedDirectory(files: { parts: string[]; file: File }[], depth: number): Directory {
  const fold = (name: string): string => (hostPlatform() === "linux" ? name : name.toLowerCase());
  const groups = Map.groupBy(files, ({ parts }) => fold(parts[depth] ?? ""));
  const opened = new Map<string, Directory>();
  return {
    async child(name) {
      const group = groups.get(fold(name));
      const first = group?.[0];
      if (!group || !first) return undefined;
      if (first.parts.length === depth + 1) return async () => first.file;
      if (!opened.has(name)) opened.set(name, listedDirectory(group, depth + 1));
      return opened.get(name);
    },
    names: async () => Array.from(groups.values(), (group) => group[0]?.parts[depth] ?? ""),
  };
}
