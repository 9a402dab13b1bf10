import { isDeepStrictEqual } from "node:util";
import { mayBeSame, WITHHELD } from "@/domain/cleanup/retention";
import type { TaskVersion } from "@/domain/sessions/task";
import { isObject, parseJson } from "@/domain/text/json";

/* The reasoning about one file's versions, which are always given oldest first. */

export type ObservedTask = Pick<TaskVersion, "writtenAt" | "intent" | "task" | "text">;

/** A tool call is reported up to this long after it wrote its file. */
const REPORT_MS = 2000;

/** The versions that stand just before and just after a time. */
export function around(versions: readonly TaskVersion[], at: Date) {
  return {
    before: versions.findLast(({ writtenAt }) => writtenAt <= at),
    after: versions.find(({ writtenAt }) => writtenAt > at),
  };
}

export const isWithheld = ({ task, text }: Pick<ObservedTask, "task" | "text">) =>
  [text, task?.subject, task?.description].includes(WITHHELD);

/** What metadata-only mode keeps of a task. */
const outlineOf = ({ task }: ObservedTask) => task && [task.id, task.status, task.blocks, task.blockedBy];

/** Across a switch of the mode, a file has changed only if it differs in what both observations have of it. */
function mayHold(version: TaskVersion, observed: ObservedTask): boolean {
  const isFileOfCreate =
    observed.intent === "create" &&
    version.intent === null &&
    Math.abs(Number(observed.writtenAt) - Number(version.writtenAt)) < REPORT_MS;
  return (
    (observed.intent === null || isFileOfCreate) &&
    (isWithheld(version) || isWithheld(observed)) &&
    isDeepStrictEqual(outlineOf(version), outlineOf(observed))
  );
}

/** The version that another source has already made of the same write. */
export function twinOf(versions: readonly TaskVersion[], observed: ObservedTask): TaskVersion | undefined {
  const { before, after } = around(versions, observed.writtenAt);
  const holdsIt = (version: TaskVersion) =>
    (version.text === observed.text && isDeepStrictEqual(version.task, observed.task)) ||
    mayHold(version, observed);
  const hadGone = before?.removedAt && before.removedAt < observed.writtenAt;
  if (before && holdsIt(before) && !hadGone) return before;
  if (!after) return undefined;

  // A task that was worked out from a tool call may lack a field that the client added of its own accord.
  const isItsFile =
    observed.intent === null &&
    after.writer === "client" &&
    mayBeSame(after.task?.subject, observed.task?.subject) &&
    Number(after.writtenAt) - Number(observed.writtenAt) < REPORT_MS;
  return holdsIt(after) || isItsFile ? after : undefined;
}

/** What became of a version, given all that followed it. */
export function stateOf(version: TaskVersion, later: readonly TaskVersion[]): TaskVersion["state"] {
  const [next] = later;
  if (version.removedAt) return "removed";
  if (!next) return version.task ? "listed" : "invisible";

  if (!version.task) {
    if (next.intent === "create") return "overwritten";
    return next.task ? "mended" : "updated";
  }
  if (isSameTask(version, later)) return "updated";
  // The client deletes completed tasks without a word, and an old one then uses their ids again.
  return version.task.status === "completed" ? "removed" : "overwritten";
}

/** An edit that breaks a file loses its task only until the file is mended. */
function isSameTask({ task }: TaskVersion, later: readonly TaskVersion[]): boolean {
  const heir = later.find((version) => subjectOf(version) !== undefined || version.removedAt);
  if (heir?.intent) return heir.intent === "update";
  const subjects = heir ? [subjectOf(heir), task?.subject] : [];
  return heir !== undefined && (subjects[0] === subjects[1] || subjects.includes(WITHHELD));
}

/** A file that the client skips may still say which task it is. */
function subjectOf({ task, text }: TaskVersion): unknown {
  if (text === WITHHELD) return text;
  const content = task ?? parseJson(text ?? "").value;
  return isObject(content) ? content.subject : undefined;
}
