import type { Link } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { isRestorable, type TaskVersion, writerNames } from "@/domain/sessions/task";
import { oneLine, shortId } from "@/domain/text/format";
import {
  addSafely,
  eventOf,
  faultyTaskFiles,
  restoreFix,
  taskVersions,
  titleOf,
} from "@/lib/findings/analysis/files/task-files";
import { shared } from "@/lib/findings/analysis/shared";
import type { Draft, Rule } from "@/lib/findings/rule";

export const taskOverwritten: Rule = {
  kind: "task-overwritten",
  title: "Task overwritten",
  severity: "error",
  alarms: false,
  content: { needs: "task text, unless the two tasks differ in status" },
  manual: {
    meaning:
      "A task file was replaced by a different task. The finding shows both versions and both writers, as " +
      "far as they are known.",
    advice:
      "**Restore** (`hookscope task restore ID`) adds the lost task under a new id. Have scripts add " +
      "their tasks with `hookscope task add`.",
  },
  find,
};

const MAX_BUTTONS = 3;

const versionsById = shared(
  (history) => new Map(taskVersions(history).map((version) => [version.id, version])),
);

function find(history: History): Draft[] {
  return faultyTaskFiles(history, ({ state }) => state === "overwritten").flatMap(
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
  );
}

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
