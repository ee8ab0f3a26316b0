// The plugin through which `play.py` acts on a running DSH. It injects nothing, so no reload restarts it.
// It answers numbered request files in $PROBE_DIR and changes no DSH behaviour.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { disturbed } from "./disturb.mjs";

export const name = "scenario-probe";

const STATES = ["pending", "loading", "active", "failed", "disposed", "unloading"];
const raw = (service) => service?.[Symbol.for("cordis.original")] ?? service;
const text = (error) => String(error?.message ?? error);
const refusal = (error) => ({
  outcome: "refused",
  ...(error.code && { code: error.code }),
  message: text(error),
});
const sorted = (pairs) => Object.fromEntries([...pairs].sort(([a], [b]) => (a < b ? -1 : 1)));

/** A config as JSON: live-updatable fields unwrapped, long texts reduced to their length. */
function plain(value) {
  if (typeof value === "string") return value.length > 200 ? `<${value.length} chars>` : value;
  if (typeof value === "function") return "<function>";
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value.get === "function" && !(value instanceof Map)) return plain(value.get());
  return sorted(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

export function apply(ctx) {
  const handles = new Map();
  const loads = new WeakMap(); // entry -> a number that changes whenever its plugin starts
  const numbers = new WeakMap(); // generation key -> its ordinal within its preset
  const counts = new Map();
  const reloads = [];
  const watchers = new WeakSet();
  let serial = 0;
  let busy = 0;
  let log = [];

  ctx.logger.exporter({
    levels: { default: 2 },
    export: ({ type, args }) => {
      if (type === "warn" || type === "error") log.push({ type, args });
    },
  });
  ctx.on(
    "internal/status",
    (fiber) => {
      if (fiber.state === 1 && fiber.entry && fiber.parent.fiber.entry !== fiber.entry)
        loads.set(fiber.entry, ++serial);
    },
    { global: true },
  );

  const logLines = (level) =>
    [...new Set(log.filter(({ type }) => type === level).map(({ args }) => text(args[0])))].sort();
  const rootInclude = () => [...ctx.get("loader").entries()].find((entry) => entry.options.id === "include");

  /** Note how each watcher-triggered reload ends. Arguments, results and errors pass through. */
  function observeReloads(hmr) {
    if (!hmr || watchers.has(hmr)) return;
    watchers.add(hmr);
    const observed = (refresh) => async () => {
      const before = rootInclude().options.config.patches;
      const replaced = () => rootInclude().options.config.patches !== before;
      busy++;
      log = [];
      try {
        await refresh();
        const restart = log.find(({ args }) => String(args[0]).startsWith("restart required"));
        // Failed imports are retried and logged on every reload; the rows already show them.
        const logged = logLines("error").filter((line) => !line.startsWith("Cannot find "));
        reloads.push(
          restart
            ? { outcome: "restart-required", message: String(restart.args[1]) }
            : { outcome: replaced() ? "applied" : "skipped", ...(logged.length && { logged }) },
        );
      } catch (error) {
        reloads.push({ outcome: replaced() ? "partial" : "rejected", message: text(error) });
        throw error;
      } finally {
        busy--;
      }
    };
    const { runReload, refreshConfig } = hmr;
    if (runReload)
      hmr.runReload = function (refresh) {
        return runReload.call(this, observed(refresh));
      };
    else
      hmr.refreshConfig = function (key, file, refresh) {
        return refreshConfig.call(this, key, file, observed(refresh));
      };
  }

  async function settle() {
    for (let seen = -1; seen !== serial || busy;) {
      seen = serial;
      await raw(ctx.get("hmr"))?.operations;
      await ctx
        .get("loader")
        .await()
        .catch(() => {});
      await sleep(250);
    }
  }

  function row(entry) {
    const { fiber, options } = entry;
    const state = entry.disabled
      ? "disabled"
      : fiber?.uid
        ? STATES[fiber.state]
        : fiber
          ? "disposed"
          : "not-imported";
    const out = { state, load: loads.get(entry) ?? 0 };
    if (state === "pending")
      out.missing = Object.keys(fiber.inject)
        .filter((service) => !fiber.ctx.get(service))
        .sort();
    if (state === "failed") out.error = text(fiber._error);
    if (options.group) return out;
    const own = (config) =>
      plain(
        options.name.endsWith("/dsh-agent-preset") && config ? { ...config, plugins: undefined } : config,
      );
    if (options.config !== undefined) out.declared = own(options.config);
    if (state === "active") out.config = own(fiber.config);
    return out;
  }

  /** Every mounted generation as { key, id, tree, current }, numbered in order of first sight. */
  async function generations(registry) {
    let found = [];
    if (registry?.generations) {
      found = [...registry.generations.values()].map(({ key, mount, retired }) => ({
        key,
        id: mount.presetId,
        tree: mount.tree,
        current: !retired,
      }));
    } else if (registry) {
      const { livePresetMounts } = await ctx.get("loader").import("@deepseek-ai/dsh-agent-presets");
      const current = (await Promise.allSettled(registry.standing.values())).map(({ value }) => value?.key);
      found = livePresetMounts().map(({ key, presetId, tree }) => ({
        key,
        id: presetId,
        tree,
        current: current.includes(key),
      }));
    }
    for (const { key, id } of found) {
      if (numbers.has(key)) continue;
      counts.set(id, (counts.get(id) ?? 0) + 1);
      numbers.set(key, counts.get(id));
    }
    return found;
  }

  /** Which scope holds the registration that an agent sees under one name. */
  function layerOf(service, table, key, agent, parent) {
    const has = (layer) => layer?.[table].has(key);
    const { layers } = raw(service);
    if (has(layers.peek(agent))) return "agent";
    if (has(layers.peek(parent))) return "preset";
    return has(layers.global) ? "host" : "synthetic";
  }

  async function view({ agent, preset }) {
    const { scopeParentOf } = await ctx.get("loader").import("@deepseek-ai/dsh-scope");
    const generation = scopeParentOf(agent);
    const out = { preset, generation: numbers.get(generation) ?? null };
    const tools = ctx.get("tools");
    const prompt = ctx.get("systemPrompt");
    const skills = ctx.get("skills");
    out.tools = sorted(
      tools.schemas(agent).map(({ name }) => [name, layerOf(tools, "tools", name, agent, generation)]),
    );
    try {
      const assembly = await prompt.assemble({ agent, scope: agent });
      const offered = assembly.tools.map(({ name }) => name).sort();
      if (offered.join() !== Object.keys(out.tools).join()) out.offered = offered;
      out.sections = assembly.sections.map((section) => ({
        name: section.name,
        layer: layerOf(prompt, "sections", section.name, agent, generation),
        ...(section.text === "" && { empty: true }),
      }));
    } catch (error) {
      out.promptError = text(error);
    }
    out.skills = null;
    if (skills) {
      const query = { cwd: process.cwd(), scope: agent };
      out.skills = sorted(
        (await skills.list(query)).map(({ name, provider, source, resourceBase }) => [
          name,
          { provider, source, ...(resourceBase?.path && { dir: resourceBase.path }) },
        ]),
      );
      log = []; // A cached listing logs nothing, so list once more, uncached, for the warnings.
      await raw(skills).collectFresh(query);
      const lines = logLines("warn").filter((line) => line.startsWith("skill "));
      if (lines.length) out.skillLog = lines;
    }
    return out;
  }

  async function snapshot() {
    await settle();
    const registry = raw(ctx.get("agentPresets"));
    const roster = (await registry?.list()) ?? [];
    const live = await generations(registry);
    const inPreset = new Set(live.flatMap(({ tree }) => [...tree.entries()]));
    const rows = [];
    for (const entry of ctx.get("loader").entries()) {
      const { id, name: module } = entry.options;
      if (id === "include" || id === name || inPreset.has(entry)) continue;
      rows.push([/^[0-9a-f]{8}$/.test(id) ? `~${module}` : id, row(entry)]);
    }
    const presets = new Map(
      roster.map(({ id, broken }) => [id, { current: null, live: [], ...(broken && { broken }) }]),
    );
    for (const { key, id, tree, current } of live) {
      for (const entry of tree.entries())
        rows.push([`${id}#${numbers.get(key)}/${entry.options.id}`, row(entry)]);
      if (!presets.has(id)) presets.set(id, { current: null, live: [], removed: true });
      presets.get(id).live.push(numbers.get(key));
      if (current) presets.get(id).current = numbers.get(key);
    }
    const agents = [];
    for (const [id, held] of handles) {
      if (ctx.get("agents")?.get(id) === held.agent) agents.push([id, await view(held)]);
    }
    const globalTools =
      ctx
        .get("tools")
        ?.schemas()
        .map(({ name }) => name)
        .sort() ?? null;
    return {
      rows: sorted(rows),
      presets: registry ? sorted(presets) : null,
      globalTools,
      agents: sorted(agents),
    };
  }

  const requests = {
    snapshot,
    async beforeWrite() {
      observeReloads(raw(ctx.get("hmr")));
      reloads.length = 0;
    },
    async afterWrite({ path }) {
      const hmr = raw(ctx.get("hmr"));
      const watched = (hmr?.configPaths ?? hmr?.configs)?.has(path);
      // An unwatched file gets longer than the watcher's 2 s quiet period to prove that nothing happens.
      for (const end = Date.now() + (watched ? 30000 : 3000); !reloads.length && Date.now() < end;)
        await sleep(50);
      await settle();
      if (watched && !reloads.length) throw new Error(`no reload followed the write of ${path}`);
      return reloads[0] ?? { outcome: "unwatched" };
    },
    async createAgent({ createAgent: id, preset, parent, bare, fault, point }) {
      const registry = bare ? undefined : ctx.get("agentPresets");
      const seen = {};
      try {
        const elder = parent && living(parent);
        let joined = null;
        if (registry && !elder) joined = (await registry.resolve(preset ?? undefined)).id;
        const handle = await disturbed(ctx, { fault, point }, seen, {
          sessionId: id,
          agentOptions: { provider: "none", model: "none" },
          meta: { cwd: process.cwd(), ...(joined && { agentPreset: joined }) },
          async setup(agentCtx) {
            if (elder) joined = registry?.composeFrom(agentCtx, elder.agent.ctx) ?? null;
            else await registry?.mount(agentCtx, joined);
          },
        });
        handles.set(id, { preset: joined, ...handle });
        return { outcome: "created", ...seen };
      } catch (error) {
        return { ...refusal(error), ...seen };
      }
    },
    async switchAgent({ switchAgent: id, preset }) {
      try {
        const held = living(id);
        held.preset = (await ctx.get("agentPresets").recompose(held.agent.ctx, preset)).id;
        return { outcome: "switched" };
      } catch (error) {
        return refusal(error);
      }
    },
    async disposeAgent({ disposeAgent: id }) {
      await handles.get(id)?.dispose();
      handles.delete(id);
    },
  };

  function living(id) {
    const held = handles.get(id);
    if (!held || ctx.get("agents")?.get(id) !== held.agent) throw new Error("no such agent");
    return held;
  }

  async function serve() {
    await settle();
    for (let n = 0; ; n++) {
      const file = join(process.env.PROBE_DIR, String(n));
      while (!existsSync(`${file}.request`)) await sleep(20);
      const request = JSON.parse(readFileSync(`${file}.request`, "utf8"));
      const reply = await requests[request.op](request).then(
        (value) => ({ value }),
        (error) => ({ error: String(error.stack) }),
      );
      writeFileSync(`${file}.tmp`, JSON.stringify(reply));
      renameSync(`${file}.tmp`, `${file}.reply`);
    }
  }

  ctx.get("appReady").onReady(() => {
    serve();
  });
}
