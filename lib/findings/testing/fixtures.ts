import { join } from "node:path";
import type { HookRun } from "@/domain/hooks/run";
import type { Loop } from "@/domain/loops/loop";
import { OWN_PLUGIN } from "@/domain/loops/own-loop";
import type { Task } from "@/domain/sessions/task";
import { ownCommand } from "@/lib/claude/settings/own-entries";
import { createHistory, PROJECT } from "./history";

/* What the tests of several rules set up. */

type Builder = ReturnType<typeof createHistory>;

export const TASK = "move every table to the new schema";
export const GUARD = "./guard.sh";
export const DENY = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}';

/** The content of a settings file with these command hooks. */
export const hooksOn = (event: string, ...hooks: object[]) => ({
  hooks: { [event]: [{ hooks: hooks.map((hook) => ({ type: "command", ...hook })) }] },
});

/** As much of an install as the rules look for. */
export const install = (history: Builder, { guard = false } = {}) =>
  history.settings(hooksOn("Stop", { command: ownCommand("Stop") }), {
    source: "user",
    installed: ["Stop"],
    guard,
  });

/** A session in a project that has these PreToolUse hooks. */
export function withHooks(hooks: object[] = [{ command: GUARD }]) {
  const history = createHistory();
  history.settings(hooksOn("PreToolUse", ...hooks));
  return { history, session: history.session().prompt("Go") };
}

export const printed = (stdout: string, more?: Partial<HookRun>) => ({
  command: GUARD,
  exitCode: 0,
  stdout,
  ...more,
});

export const failed = (exitCode: number, stderr: string, more?: Partial<HookRun>) => ({
  command: GUARD,
  exitCode,
  stderr,
  ...more,
});

/** A session that has started a Ralph loop, which names it unless `fields` say otherwise. */
export function looping(history: Builder, { prompt = TASK, ...fields }: Partial<Loop> = {}) {
  const owner = history
    .session()
    .prompt(`/ralph-loop:ralph-loop ${prompt} --max-iterations ${fields.maxIterations ?? 20}`);
  return { owner, loop: history.loop(prompt, { declaredOwner: owner.id, ...fields }) };
}

/** The same with a loop of hookscope's own. */
export function ownLoop(history: Builder, fields: Partial<Loop> = {}) {
  const owner = history.session().prompt("go");
  const path = join(PROJECT, `.claude/hookscope-loop.${owner.id}.local.md`);
  return {
    owner,
    loop: history.loop(TASK, { path, plugin: OWN_PLUGIN, declaredOwner: owner.id, ...fields }),
  };
}

export const taskText = (subject: string, fields: Partial<Task> = {}) =>
  JSON.stringify({
    id: "1",
    subject,
    description: "",
    status: "pending",
    blocks: [],
    blockedBy: [],
    ...fields,
  });
