import { randomUUID } from "node:crypto";
import { lastEventId, lastPayload } from "@/db/queries/events";
import { unique } from "@/domain/collections";
import { Refusal } from "@/domain/errors";
import { prepareDryRun } from "@/lib/testing/dry-run";
import { newId } from "@/lib/testing/model";
import type { RecordedWorld } from "@/lib/testing/recorded-world";
import { apiError, type ModelRequest, type Reply, tool } from "@/lib/testing/script";
import { standInServers } from "@/lib/testing/stand-in-servers";
import { type IssuedCall, readFirings } from "./firings";
import type { Session, SessionOptions, WorldOptions } from "./types";

/** How often the model says "Done." after its script, before we take it that a hook will never let it stop. */
const MOST_SPARE_REPLIES = 50;

export async function runSession(
  world: RecordedWorld,
  options: SessionOptions & Pick<WorldOptions, "plugins" | "env">,
): Promise<Session> {
  const { prompt = "Hello", script = [], execute, resume, plugins, env } = options;
  const tools = script.flatMap((step) => (typeof step === "object" ? step.name : []));
  const { allow = unique(["Bash", "Read", "Write", "Edit", ...tools]) } = options;
  const id = resume?.id ?? randomUUID();
  const earlier = resume ? lastEventId((await world.caughtUp()).db) : 0;
  const dryRun = execute ? undefined : prepareDryRun(world);
  const calls: IssuedCall[] = [];
  const faults: unknown[] = [];

  async function requireHooks(): Promise<void> {
    if ((lastPayload((await world.caughtUp()).db, id)?.id ?? 0) > earlier) return;
    throw new Refusal("Claude Code ran no hook at all in this session. Is `disableAllHooks` set?");
  }

  async function answer(request: ModelRequest): Promise<Reply> {
    const last = calls.at(-1);
    if (last) last.result ??= request.toolResults[0]?.text;
    if (request.turn >= script.length + MOST_SPARE_REPLIES)
      throw new Error(
        `The session was cut off: it went on for ${MOST_SPARE_REPLIES} replies after its script.`,
      );

    let step = script[request.turn] ?? "Done.";
    while (typeof step === "function") step = await step(request);
    if (typeof step === "string") return step;

    const call = tool(step.name, step.input);
    const isStoodIn = step.name.startsWith("mcp__") && tools.includes(step.name);
    const heldId = isStoodIn ? undefined : dryRun?.heldId(call);
    // The backstop is a hook too.
    if (heldId) await requireHooks();
    dryRun?.pretend(step.output, step.exitCode);
    const callId = heldId ?? newId("toolu");
    calls.push({ ...step, id: callId });
    return { ...call, id: callId };
  }

  const client = await world.claude({
    ...{ sessionId: id, resume: resume?.id, plugins, prompt: null, allowed: allow.join() },
    env: { ...env, ...dryRun?.settings.env },
    settings: dryRun?.settings ?? {},
    args: execute ? [] : standInServers(world, tools),
    script: (request) =>
      answer(request).catch((fault) => {
        faults.push(fault);
        return apiError(400, "invalid_request_error");
      }),
  });
  for (const text of [prompt].flat()) if (faults.length === 0) await client.say(text);
  client.stdin.end();
  await client.done;
  if (faults.length > 0) throw faults[0];
  await requireHooks();

  return { id, requests: client.requests, ...readFirings(await world.caughtUp(), { id, earlier, calls }) };
}
