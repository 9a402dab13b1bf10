import type { Db } from "@/db/open";
import { worktreeOfFinding } from "@/db/queries/findings";
import { removeDismissal, saveDismissal } from "@/db/writes/dismissals";
import type { StoredObservation } from "@/db/writes/log";

/** Keeps the table of dismissals. Returns the work tree of the finding, if this was about one. */
export function projectDismissal(db: Db, { kind, data, at }: StoredObservation): string | undefined {
  if (kind !== "action" || typeof data.findingId !== "string") return undefined;
  if (data.action === "dismiss") saveDismissal(db, data.findingId, at);
  else removeDismissal(db, data.findingId);
  return worktreeOfFinding(db, data.findingId);
}
