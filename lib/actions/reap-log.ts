import type { DataOf } from "@/lib/events/kinds";
import { type Leftover, leftoverNouns } from "@/lib/events/leftover";
import type { Loop } from "@/lib/events/loop";
import type { HomePaths } from "@/lib/home/paths";
import { spoolFact } from "@/lib/home/spool";
import { formatBytes } from "@/lib/text/format";

/** Puts what was done to a leftover on its session's timeline. */
export function logAction(
  home: HomePaths,
  action: "reap" | "purge" | "restore" | "cancel-loop" | "isolate-loop",
  summary: string,
  { sessionId, path, loopId, id }: Leftover & { id?: string },
): void {
  spoolFact(home, sessionId, { kind: "action", data: { action, summary, path, loopId, trashId: id } });
}

/** Call it straight after the move: a scan that sees the file gone first can only say `removed`. */
export function logLoopEnd(
  home: HomePaths,
  loop: Pick<Loop, "id" | "path" | "owner" | "iteration">,
  reason: DataOf<"loop.end">["reason"],
): void {
  const { id: loopId, path, iteration } = loop;
  spoolFact(home, loop.owner, { kind: "loop.end", data: { loopId, path, reason, iteration } });
}

export const describeLeftover = ({ kind, path, bytes }: Leftover) =>
  `the ${leftoverNouns[kind]} ${path} (${formatBytes(bytes)})`;
