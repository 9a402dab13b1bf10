import { hasBrokenDown } from "@/domain/hooks/complaint";
import { readAnswer } from "@/lib/claude/dispatch/answer";
import { isGuardedEvent } from "@/lib/claude/dispatch/events";
import type { Attachment } from "@/lib/claude/transcript/row";
import type { AppendEvent, Client } from "./client";
import { homeOf } from "./places";

/*
 * With no console, the rules run only when a turn ends, and a guard could fail for an hour before that. So the mod
 * looks at what guards leave in the transcript, and at a hook's first failure has the recorder fetch a notice.
 * A mod is shown only that such a row is coming. What the hook printed is in the file, a moment later.
 */

const BETWEEN_LOOKS_MS = 120;
/** Then a row is given up on, and left to the end of the turn. */
const FRUITLESS_LOOKS = 20;
/** The most that the client lets a mod read at once. */
const READ_LIMIT = 4 * 2 ** 20;

interface Watch {
  /** The ids of the rows that are not in the file yet. */
  awaited: Set<string>;
  done: Promise<void>;
}

/** By subagent. The session's own has no id. */
const watches = new Map<string | undefined, Watch>();
const reported = new Set<string>();

/** Call it before the row is kept. */
export async function expectRow($: Client, { origin, uuid, agentId }: AppendEvent): Promise<void> {
  if (origin.kind !== "hook" || !isGuardedEvent(origin.event ?? "")) return;
  if (watches.get(agentId)?.awaited.add(uuid)) return;

  const { transcriptPath } = await $.session.info();
  if (!transcriptPath) return;
  const file = agentId
    ? transcriptPath.replace(/\.jsonl$/, `/subagents/agent-${agentId}.jsonl`)
    : transcriptPath;
  const awaited = new Set([uuid]);
  const done = follow($, file, await sizeOf($, file), awaited)
    .catch(() => {})
    .finally(() => watches.delete(agentId));
  watches.set(agentId, { awaited, done });
}

/** For a Stop, which may be the session's last hook. */
export const rowsAreRead = async () => watches.get(undefined)?.done;

async function sizeOf($: Client, file: string): Promise<number> {
  return (await $.fs.stat(file).catch(() => undefined))?.size ?? 0;
}

async function follow($: Client, file: string, start: number, awaited: Set<string>): Promise<void> {
  let [offset, looksLeft] = [start, FRUITLESS_LOOKS];
  while (awaited.size > 0 && looksLeft-- > 0) {
    await new Promise<void>((resume) => $.clock.after(BETWEEN_LOOKS_MS, resume));
    const length = Math.min((await sizeOf($, file)) - offset, READ_LIMIT);
    if (length <= 0) continue;
    const lines = (await $.fs.read(file, { offset, length })).split("\n");
    offset += length;

    for (const uuid of awaited) {
      const line = lines.find((one) => one.includes(`"uuid":"${uuid}"`));
      if (line === undefined) continue;
      awaited.delete(uuid);
      looksLeft = FRUITLESS_LOOKS;
      await report($, JSON.parse(line).attachment);
    }
  }
}

/** The rules have the last word. This only spares a sound guard, or one that is known to fail, the start of Node. */
async function report($: Client, row: Attachment | undefined): Promise<void> {
  if (!row || !hasFailed(row)) return;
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
