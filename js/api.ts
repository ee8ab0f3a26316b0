// The JS API. `docs/api.md` describes it.

import { drive, type EngineClass, hostPlatform, loadEngine, perform } from "./engine.ts";
import type { InspectOptions, Report } from "./types.d.ts";

let loading: Promise<EngineClass> | undefined;

export async function inspect(options: InspectOptions): Promise<Report> {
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
        env: { stated: env ?? {}, is_complete: false },
      };
      engine.set(JSON.stringify({ ...launch, version, reveal, platform: platform ?? hostPlatform() }));
      engine.open_home(0, Object.keys(files), contents);
      return JSON.parse(await drive(async (calls) => perform(engine, calls), '"report"'));
    } finally {
      engine.free();
    }
  } catch (error) {
    // The instance may have trapped, or never have loaded.
    loading = undefined;
    throw error;
  }
}
