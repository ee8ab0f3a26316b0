// Loads the WebAssembly engine and its catalogs. `src/bin/engine/main.rs` is the other side of these types.

import { loadProgram, siteBytes } from "./site.ts";

export interface Bytes {
  readonly size: number;
  read(start: number, end: number): Uint8Array;
}

export interface Engine {
  open_folder(id: number, name: string): void;
  open_file(id: number, name: string, bytes: Bytes): void;
  open_text(id: number, text: string): void;
  open_home(id: number, names: string[], contents: Uint8Array[]): void;
  close(id: number): void;
  set(settings: string): void;
  draft(file: string, bytes: Uint8Array | undefined): void;
  ask(query: string): string | undefined;
  wants(): string;
  supply_catalog(bytes: Uint8Array): void;
  supply_content(id: number, path: string, bytes: Bytes | undefined, refusal: string | undefined): void;
  supply_kind(id: number, path: string, kind: string): void;
  supply_listing(id: number, path: string, names: string[]): void;
  free(): void;
}

export interface EngineClass {
  create(): Engine;
  default_version(): string;
}

/** One call of a method. A `Blob` stands for `Bytes`, which cannot be sent to a worker. */
export type Call = {
  [M in keyof Engine]: [M, ...Sendable<Parameters<Engine[M]>>];
}[keyof Engine];
type Sendable<A> = { [I in keyof A]: Bytes extends A[I] ? Exclude<A[I], Bytes> | Blob : A[I] };

export type EntryWant = { input: number; need: "read" | "kind" | "list"; path: string };
export type Want = { catalog: string } | EntryWant;

export async function loadEngine(): Promise<EngineClass> {
  return (await loadProgram<{ Engine: EngineClass }>("engine")).Engine;
}

/** Asks, fetches what the engine wants, and asks again until it answers. */
export async function drive(
  call: (calls: Call[]) => Promise<unknown>,
  query: string,
  fetchEntry?: (want: EntryWant) => Promise<Call>,
): Promise<string> {
  const supply = async (want: Want): Promise<Call> => {
    if ("catalog" in want) return ["supply_catalog", await siteBytes(`catalogs/${want.catalog}.bin`)];
    if (!fetchEntry) throw new Error(`nothing can supply ${want.path}`);
    return fetchEntry(want);
  };
  for (let supplies: Call[] = []; ;) {
    const reply = await call([...supplies, ["ask", query]]);
    if (typeof reply === "string") return reply;
    const wants: Want[] = JSON.parse(String(await call([["wants"]])));
    supplies = await Promise.all(wants.map(supply));
  }
}

/** Makes the calls in order, and returns the result of the last. */
export function perform(
  engine: Engine,
  calls: Call[],
  adapt = (argument: unknown): unknown => argument,
): unknown {
  return calls.map(([method, ...rest]) => Reflect.apply(engine[method], engine, rest.map(adapt))).at(-1);
}

/** The platform that this code runs on, as Node names it. */
export function hostPlatform(): "linux" | "darwin" | "win32" {
  const name = globalThis.navigator?.platform || globalThis.process?.platform || "";
  if (/^win/i.test(name)) return "win32";
  return /^(mac|darwin)/i.test(name) ? "darwin" : "linux";
}
