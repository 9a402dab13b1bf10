import { type Leftover, leftoverNouns } from "@/domain/cleanup/leftover";
import type { DataOf } from "@/domain/kinds";
import type { Loop } from "@/domain/loops/loop";
import { formatBytes } from "@/domain/text/format";
import type { HomePaths } from "@/lib/home/paths";
import { spoolObservation } from "@/lib/home/spool";

/** Puts what was done to a leftover on its session's timeline. */
export function logAction(
  home: HomePaths,
  action: "reap" | "purge" | "restore" | "cancel-loop" | "isolate-loop" | "trash-state",
  summary: string,
  { sessionId, path, loopId, id }: Leftover & { id?: string },
): void {
  spoolObservation(home, sessionId, { kind: "action", data: { action, summary, path, loopId, trashId: id } });
}

/** Call it straight after the move: a scan that sees the file gone first can only say `removed`. */
export function logLoopEnd(
  home: HomePaths,
  loop: Pick<Loop, "id" | "path" | "owner" | "iteration">,
  reason: DataOf<"loop.end">["reason"],
): void {
  const { id: loopId, path, iteration } = loop;
  spoolObservation(home, loop.owner, { kind: "loop.end", data: { loopId, path, reason, iteration } });
}

export const describeLeftover = ({ kind, path, bytes }: Leftover) =>
  `the ${leftoverNouns[kind]} ${path} (${formatBytes(bytes)})`;
