// The JS API. `docs/api.md` describes it.

import { drive, type EngineClass, hostPlatform, loadEngine, perform } from "./engine.ts";
import { Runner } from "./gene-runner.ts";
import type {
  Agents,
  GeneRun,
  InspectOptions,
  Limits,
  Receipt,
  Report,
  Step,
  Suite,
  Trace,
  Verification,
} from "./types.d.ts";

let loading: Promise<EngineClass> | undefined;
const runner = new Runner();

export function inspect(options: InspectOptions): Promise<Report> {
  return ask(options, "report");
}

export function agents(options: InspectOptions): Promise<Agents> {
  return ask(options, "agents");
}

export function simulate(options: InspectOptions, steps: Step[]): Promise<Trace> {
  return ask(options, { simulate: steps });
}

export async function runGene(wasm: Uint8Array, input: unknown, limits: Limits = {}): Promise<GeneRun> {
  const bytes = new TextEncoder().encode(JSON.stringify(input ?? null));
  return JSON.parse(await runner.call("run", module(wasm), bytes, JSON.stringify(limits)));
}

export async function rankGenes(
  genes: Record<string, Uint8Array>,
  suite: Suite,
  limits: Limits = {},
): Promise<Receipt> {
  const modules = new Map(Object.entries(genes).map(([name, wasm]) => [name, module(wasm)]));
  return JSON.parse(
    await runner.call("rank", modules, JSON.stringify(suite ?? null), JSON.stringify(limits)),
  );
}

export async function verifyReceipt(receipt: Receipt | string): Promise<Verification> {
  const text = typeof receipt === "string" ? receipt : JSON.stringify(receipt ?? null);
  return JSON.parse(await runner.call("verify", text));
}

function module(wasm: Uint8Array): Uint8Array {
  if (!ArrayBuffer.isView(wasm) || wasm.BYTES_PER_ELEMENT !== 1)
    throw new TypeError("a Gene's module must be a Uint8Array");
  return wasm;
}

async function ask<Answer>(options: InspectOptions, query: string | object): Promise<Answer> {
  const { files, profile, patches, env, dsh, args, platform, cwd, home, userHome, reveal } = options;
  const contents = Object.entries(files).map(([name, content]) => {
    if (typeof content === "string") return new TextEncoder().encode(content);
    if (!ArrayBuffer.isView(content))
      throw new TypeError(`files[${JSON.stringify(name)}] is neither text nor bytes`);
    return content;
  });
  try {
    loading ??= loadEngine();
    const Engine = await loading;
    const engine = Engine.create();
    try {
      const version = dsh ?? Engine.default_version();
      const launch = {
        profile,
        patches,
        args,
        cwd,
        home,
        userHome,
        toolLists: options.toolLists,
        env: { stated: env ?? {}, is_complete: false },
      };
      engine.set(JSON.stringify({ ...launch, version, reveal, platform: platform ?? hostPlatform() }));
      engine.open_home(0, Object.keys(files), contents);
      return JSON.parse(await drive(async (calls) => perform(engine, calls), JSON.stringify(query)));
    } finally {
      engine.free();
    }
  } catch (error) {
    // The instance may have trapped, or never have loaded.
    loading = undefined;
    throw error;
  }
}
