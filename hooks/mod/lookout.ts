import { hasBrokenDown } from "@/domain/hooks/complaint";
import { readAnswer } from "@/lib/claude/dispatch/answer";
import { hasTool, isGuardedEvent } from "@/lib/claude/dispatch/events";
import type { Attachment } from "@/lib/claude/transcript/row";
import type { AppendEvent, Client } from "./client";
import { homeOf } from "./places";

/*
 * With no console, the rules run only when a turn ends, and a guard could fail for an hour before that. So the mod
 * looks at what guards leave in the transcript, and at a hook's first failure has the recorder fetch a notice.
 * A mod is shown only that such a row is coming. What the hook printed is in the file, a moment later.
 */

const BETWEEN_LOOKS_MS = 120;
/** Then the rows are given up on, and left to the end of the turn. */
const LOOKS = 20;
/** The most that the client lets a mod read at once. */
const READ_LIMIT = 4 * 2 ** 20;

interface Watch {
  /** The row with which the file has all that guards have left. Undefined until there is one. */
  lastRow?: string;
  looksLeft: number;
  done?: Promise<void>;
}

/** By subagent. The session's own has no id. */
const watches = new Map<string | undefined, Watch>();
const reported = new Set<string>();

/** Call it before the row is kept. */
export async function expectRow($: Client, { door, origin, uuid, agentId }: AppendEvent): Promise<void> {
  const isGuards = origin.kind === "hook" && isGuardedEvent(origin.event ?? "");
  if (!isGuards && door !== "tool-result") return;
  // The row of a call's silent hook never gets to the file. The call's result, which follows it, does.
  const news = { lastRow: hasTool(origin.event ?? "") ? undefined : uuid, looksLeft: LOOKS };
  const watch = watches.get(agentId);
  if (watch) Object.assign(watch, news);
  else if (isGuards) await begin($, agentId, news);
}

/** For a Stop, which may be the session's last hook. */
export const rowsAreRead = async () => watches.get(undefined)?.done;

async function begin($: Client, agentId: string | undefined, watch: Watch): Promise<void> {
  const { transcriptPath: main } = await $.session.info();
  if (!main) return;
  const file = agentId ? main.replace(/\.jsonl$/, `/subagents/agent-${agentId}.jsonl`) : main;
  watch.done = follow($, file, await sizeOf($, file), watch)
    .catch(() => {})
    .finally(() => watches.delete(agentId));
  watches.set(agentId, watch);
}

async function sizeOf($: Client, file: string): Promise<number> {
  return (await $.fs.stat(file).catch(() => undefined))?.size ?? 0;
}

async function follow($: Client, file: string, start: number, watch: Watch): Promise<void> {
  for (let offset = start; watch.looksLeft-- > 0; ) {
    await new Promise<void>((resume) => $.clock.after(BETWEEN_LOOKS_MS, resume));
    const length = Math.min((await sizeOf($, file)) - offset, READ_LIMIT);
    if (length <= 0) continue;
    const text = await $.fs.read(file, { offset, length });
    offset += length;

    for (const line of text.split("\n")) {
      if (line.includes('"hookEvent":"')) await report($, JSON.parse(line).attachment);
    }
    if (watch.lastRow && text.includes(`"uuid":"${watch.lastRow}"`)) return;
  }
}

/** The rules have the last word. This only spares a sound guard, or one that is known to fail, the start of Node. */
async function report($: Client, row: Attachment | undefined): Promise<void> {
  if (!row || !isGuardedEvent(row.hookEvent ?? "") || !hasFailed(row)) return;
  const sessionId = await $.session.id();
  const key = JSON.stringify([sessionId, row.hookEvent, row.command, row.type]);
  if (reported.has(key)) return;
  reported.add(key);
  await $.fs.write(`${await homeOf($)}/notices/due/${sessionId}`, "\n");
}

function hasFailed(row: Attachment): boolean {
  const run = { ...row, event: row.hookEvent ?? "" };
  if (row.type === "hook_success") return readAnswer(run).treatment === "ignored" || hasBrokenDown(run);
  return (
    row.type === "hook_non_blocking_error" || row.type === "hook_error_during_execution" || !!row.timedOut
  );
}
