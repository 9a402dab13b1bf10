import { groupBy } from "@/domain/collections";
import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { configFolderOf, contentOf, type TaskVersion } from "@/domain/sessions/task";
import { oneLine } from "@/domain/text/format";
import { isObject } from "@/domain/text/json";
import { isInUse, isWithinADay } from "@/lib/findings/analysis/recency";
import { shared } from "@/lib/findings/analysis/shared";

export const taskVersions = shared((history) => history.tasks());

/**
 * The versions that `isAmiss` picks, by file. Every work tree that uses a shared list sees them, so a file
 * goes to that of the session which first had the fault.
 */
export function faultyTaskFiles(history: History, isAmiss: (version: TaskVersion) => boolean) {
  return [...groupBy(taskVersions(history).filter(isAmiss), ({ path }) => path).values()].flatMap(
    (versions) => {
      const [{ list, path, sessionId }] = versions;
      const users = history.usersOfList(list);
      const home =
        history.session(sessionId ?? "")?.worktree ??
        users.flatMap(({ worktree }) => worktree ?? []).sort()[0] ??
        configFolderOf(path);
      if (home !== history.worktree) return [];
      const latest = versions.at(-1) ?? versions[0];
      const matters = (since: Date) =>
        isWithinADay(history, since) || users.some((user) => isInUse(history, user));
      return { path, versions, latest, matters };
    },
  );
}

export const eventOf = ({ eventId, writtenAt, sessionId }: TaskVersion) => ({
  id: eventId,
  at: writtenAt,
  sessionId,
});

/** A file that the client skips may still say which task it is. */
export function titleOf(version: TaskVersion): string {
  const content = contentOf(version);
  const subject = isObject(content) ? content.subject : undefined;
  return typeof subject === "string" ? `"${oneLine(subject, 80)}"` : "an unreadable task";
}

export const restoreFix = (version: TaskVersion, detail: string): Fix => ({
  action: "restore-task",
  versionId: version.id,
  label: `Restore ${titleOf(version)}`,
  detail,
});

export const addSafely: Fix = {
  action: "manual",
  label: "Have hooks and scripts add their tasks through hookscope",
  detail: "It takes the client's lock and the next free id, and writes a file that the client lists.",
  command: "hookscope task add --subject 'What to do'",
};
