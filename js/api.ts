// The JS API. `docs/api.md` describes it.

import { drive, type EngineClass, hostPlatform, loadEngine, perform } from "./engine.ts";
import type { Agents, InspectOptions, Report, Step, Trace } from "./types.d.ts";

let loading: Promise<EngineClass> | undefined;

export function inspect(options: InspectOptions): Promise<Report> {
  return ask(options, "report");
}

export function agents(options: InspectOptions): Promise<Agents> {
  return ask(options, "agents");
}

export function simulate(options: InspectOptions, steps: Step[]): Promise<Trace> {
  return ask(options, { simulate: steps });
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
