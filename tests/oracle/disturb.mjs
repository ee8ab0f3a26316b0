// Creates one agent, with a fault at one of the points where a caller can reach the creation.
import { setTimeout as sleep } from "node:timers/promises";

const EVENTS = ["session/created", "agent/created", "agent/disposed", "session/disposed"];

/** Gives the agent's handle or throws, and notes in `seen` what happened on the way and what is left. */
export async function disturbed(ctx, { fault, point }, seen, options) {
  const loader = ctx.get("loader");
  const id = options.sessionId;
  const events = [];
  const abort = new AbortController();
  const owner = await ctx.plugin(function owner() {});
  const agents = owner.ctx.get("agents");
  const loop = [...loader.entries()].find((entry) => entry.options.id === "agent-loop");
  const setLoop = async (disabled) => {
    await loop.update({ disabled });
    await loader.await();
  };
  let unloading;
  let isLoopOff = false;
  const reach = (here) => {
    if (here !== point) return;
    if (fault === "throw") throw new Error("injected failure");
    if (fault === "cancel") abort.abort(new Error("cancelled by caller"));
    if (fault === "owner-unload") unloading = owner.dispose();
    if (fault === "factory-unload" && !loop.disabled) [unloading, isLoopOff] = [setLoop(true), true];
  };
  const stops = EVENTS.map((event) =>
    ctx.on(
      event,
      (subject) => {
        if ((subject.agent ?? subject).id !== id) return;
        events.push(event);
        if (event.endsWith("/created")) reach(event.replace("/", "-"));
      },
      { global: true },
    ),
  );
  try {
    reach("before");
    await unloading;
    const creating = agents.create({
      ...options,
      signal: abort.signal,
      async setup(agentCtx) {
        events.push("setup");
        agentCtx.effect(() => () => {
          events.push("scope-disposed");
        });
        await options.setup(agentCtx);
        reach("setup");
        await sleep(50);
        return {
          commit() {
            events.push("commit");
            reach("commit");
          },
        };
      },
    });
    reach("storing");
    const handle = await creating;
    events.push("returned");
    reach("live");
    return handle;
  } finally {
    await unloading;
    await sleep(200);
    seen.events = [...events];
    seen.agentListed = Boolean(ctx.get("agents")?.get(id));
    seen.sessionListed = Boolean(ctx.get("sessions")?.get(id));
    for (const stop of stops) stop();
    if (isLoopOff) await setLoop(null);
  }
}
