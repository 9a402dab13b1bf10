import type { Db } from "@/db/open";
import { worktreesWithFindings } from "@/db/queries/findings";
import { foldersWithSettings } from "@/db/queries/settings";
import type { StoredObservation } from "@/db/writes/log";
import { saveSettingsVersion } from "@/db/writes/settings";
import { dataOf } from "@/domain/kinds";

/** Files a change of settings under its work tree. Returns the work trees whose findings it may change. */
export function projectSettings(db: Db, { kind, data, seq }: StoredObservation): string[] {
  if (kind !== "settings.change") return [];
  const { worktree, folder } = dataOf(kind, data);
  saveSettingsVersion(db, { eventId: seq, worktree, folder });
  if (folder !== null) return [worktree];
  return [worktree, ...foldersWithSettings(db).map((own) => own.worktree), ...worktreesWithFindings(db)];
}
