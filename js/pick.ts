// From a drop, a picker or a file input to files and folders; and from bytes to a download.

import { Folder } from "./folder.ts";

export type Picked = File | Folder;

declare global {
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
  }
  interface FileSystemHandle {
    requestPermission(options: { mode: "readwrite" }): Promise<PermissionState>;
  }
  var showDirectoryPicker: ((options: { id: string }) => Promise<FileSystemDirectoryHandle>) | undefined;
}

/** Call it during the `drop` event, after which the items are gone. */
export async function dropped(transfer: DataTransfer): Promise<Picked[]> {
  const each = async (item: DataTransferItem): Promise<Picked | null> => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return item.getAsFile();
    const handle = await item.getAsFileSystemHandle?.().catch(() => null);
    return handle instanceof FileSystemDirectoryHandle
      ? Folder.ofHandle(handle)
      : Folder.ofEntry(entry as FileSystemDirectoryEntry);
  };
  const all = await Promise.all(Array.from(transfer.items, each));
  return all.filter((picked) => picked !== null);
}

export function chosen(input: HTMLInputElement): Picked[] {
  const files = Array.from(input.files ?? []);
  input.value = "";
  return input.webkitdirectory && files.length > 0 ? [Folder.ofFiles(files)] : files;
}

/** Uses the picker that allows saving where there is one. Elsewhere `input` gets the choice. */
export async function pickFolder(input: HTMLInputElement): Promise<Picked[]> {
  if (!globalThis.showDirectoryPicker) input.click();
  const handle = await globalThis.showDirectoryPicker?.({ id: "home" }).catch(() => undefined);
  return handle ? [Folder.ofHandle(handle)] : [];
}

export function download(name: string, bytes: Uint8Array): void {
  const url = URL.createObjectURL(new Blob([bytes.slice()]));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export function copy(text: string): Promise<void> {
  return navigator.clipboard.writeText(text);
}
