// Loads the site's own files, in a page, a worker or Node.

/** Names this build, so that no cache mixes its files with another's. */
declare const BUILD: string;

export function siteUrl(path: string): URL {
  return new URL(`${path}?${BUILD}`, import.meta.url);
}

export async function siteBytes(path: string): Promise<Uint8Array<ArrayBuffer>> {
  const url = siteUrl(path);
  if (url.protocol === "file:") return (await import("node:fs/promises")).readFile(url);
  const response = await fetch(url);
  const hint = path.startsWith("catalogs/") ? "; `./dev serve --all-releases` builds every catalog" : "";
  if (!response.ok) throw new Error(`this site has no ${path} (status ${response.status})${hint}`);
  return new Uint8Array(await response.arrayBuffer());
}

let instances = 0;

/** What one of the Rust programs exports. A new instance each time, as one that has trapped is of no more use. */
export async function loadProgram<Exports>(name: string): Promise<Exports> {
  const [module, wasm] = await Promise.all([
    import(`${siteUrl(`${name}.js`)}#${instances++}`),
    siteBytes(`${name}_bg.wasm`),
  ]);
  await module.default({ module_or_path: wasm });
  return module;
}

export function siteWorker(path: string): Worker {
  // Only a worker made from a blob inherits the page's Content-Security-Policy.
  const source = new Blob([`import ${JSON.stringify(siteUrl(path))};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(source), { type: "module" });
}

export type Failure = { error: string; isFatal: boolean };

/** What a worker reports of an error. It is fatal if the Rust program has trapped. */
export function failure(error: unknown): Failure {
  const isFatal = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
  return { error: error instanceof Error ? error.message : String(error), isFatal };
}
