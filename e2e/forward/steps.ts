import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { homePaths } from "@/lib/home/paths";
import { writeSpoolRecord } from "@/lib/home/spool";
import { bash } from "@/lib/testing/script";

export const forwardOnce = (world, { env }, ...args) =>
  world.hookscope("forward", "--once", ...args, { env });

export const named = (spans, name) => spans.filter((span) => span.name === name);

/** A session that has only payloads, written straight to the spool. */
export function spooledSession(world, id = randomUUID()) {
  function fire(event, fields = {}) {
    const payload = { session_id: id, cwd: world.project, hook_event_name: event, ...fields };
    const head = { type: "payload", event, project: world.project } as const;
    writeSpoolRecord(homePaths(world.env), JSON.stringify(payload), head);
  }
  function call(toolUseId) {
    for (const event of ["PreToolUse", "PostToolUse"])
      fire(event, { tool_name: "Bash", tool_use_id: toolUseId });
  }
  function turn(calls = 1) {
    fire("UserPromptSubmit", { prompt: "Build it" });
    for (let count = 0; count < calls; count++) call(randomUUID());
    fire("Stop");
  }
  return { id, fire, call, turn };
}

/** A real session with a guard that runs `body` before its one call. Every text in it has a word that ends in "-planted". */
export async function guardedSession(world, body, options = {}) {
  const command = world.write(join(world.root, "guard.sh"), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] };
  world.write(join(world.project, ".claude/settings.json"), JSON.stringify({ hooks }));
  const script = [bash("echo input-planted | sed s/input/result/"), "It is reply-planted."];
  const session = await world.claude({ prompt: "Do prompt-planted", script, allowed: "Bash", ...options });
  await session.done;
  return session;
}
