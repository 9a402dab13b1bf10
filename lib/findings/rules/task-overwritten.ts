import type { Link } from "@/domain/findings/finding";
import { isRestorable, type TaskVersion, writerNames } from "@/domain/sessions/task";
import { oneLine, shortId } from "@/domain/text/format";
import {
  addSafely,
  eventOf,
  restoreFix,
  taskVersions,
  titleOf,
  troubledFiles,
} from "@/lib/findings/analysis/files/task-files";
import { shared } from "@/lib/findings/analysis/shared";
import { detector } from "@/lib/findings/rule";

const MAX_BUTTONS = 3;

const versionsById = shared(
  (history) => new Map(taskVersions(history).map((version) => [version.id, version])),
);

/** A task file was replaced by a different task. */
export const taskOverwritten = detector("task-overwritten", (history) =>
  troubledFiles(history, ({ state }) => state === "overwritten").flatMap(
    ({ path, versions, latest, matters }) => {
      const heirOf = ({ replacedBy }: TaskVersion) => versionsById(history).get(replacedBy ?? "") ?? [];
      const [heir] = [latest].flatMap(heirOf);
      if (!heir) return [];
      const isBack = ({ list, task, writtenAt, restoredAs }: TaskVersion) =>
        restoredAs !== null ||
        taskVersions(history).some(
          (other) =>
            other.list === list &&
            other.writtenAt > writtenAt &&
            task &&
            other.task?.subject === task.subject,
        );
      const missing = versions.slice(-MAX_BUTTONS).filter((version) => !isBack(version));

      return {
        identity: path,
        open: missing.length > 0 && matters(heir.writtenAt),
        severity: "error" as const,
        summary: `Task ${latest.taskId}, ${titleOf(latest)}, written by ${writerOf(latest)}, was overwritten with ${titleOf(heir)} by ${writerOf(heir)}.`,
        story: [
          {
            text: `Task ${latest.taskId} was ${titleOf(latest)}, written by ${writerOf(latest)}.`,
            event: eventOf(latest),
          },
          { text: `Its file was given to ${titleOf(heir)} by ${writerOf(heir)}.`, event: eventOf(heir) },
        ],
        repeats: versions.flatMap(heirOf).map(eventOf),
        facts: [
          { label: "File", value: path },
          { label: "Before", value: contentOf(latest) },
          { label: "After", value: contentOf(heir) },
        ],
        link: linkBetween(latest, heir),
        fixes: [
          ...missing
            .filter(isRestorable)
            .map((version) =>
              restoreFix(version, "Adds it again under a new id. The task that took its place stays."),
            ),
          addSafely,
        ],
      };
    },
  ),
);

const writerOf = ({ writer, writerSessionId }: TaskVersion) =>
  writerNames[writer] + (writerSessionId ? ` in session ${shortId(writerSessionId)}` : "");

const contentOf = ({ task, text }: TaskVersion) =>
  oneLine(
    task ? [`${task.subject} (${task.status})`, task.description].filter(Boolean).join(": ") : (text ?? ""),
    500,
  );

function linkBetween(lost: TaskVersion, heir: TaskVersion): Link | undefined {
  if (!lost.sessionId || !heir.writerSessionId || lost.sessionId === heir.writerSessionId) return undefined;
  return {
    cause: { sessionId: heir.writerSessionId, eventId: heir.eventId },
    effect: { sessionId: lost.sessionId, eventId: lost.eventId },
    through: { kind: "task", name: lost.path },
  };
}
