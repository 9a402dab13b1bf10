import type { Db } from "@/db/open";
import { listTaskVersions, sessionsOfList } from "@/db/queries/tasks";
import type { StoredObservation } from "@/db/writes/log";
import { saveVersion, updateVersion } from "@/db/writes/tasks";
import { dataOf, digestOf } from "@/domain/kinds";
import { configFolderOf, type TaskVersion } from "@/domain/sessions/task";
import { hashId } from "@/domain/text/hash";
import { taskIdOf } from "@/lib/claude/tasks/validate";
import { projectEvent } from "./event";
import type { IndexedEvents } from "./search";
import { around, isWithheld, stateOf, twinOf } from "./task-versions";

export const isAboutTaskFile = ({ kind, data }: Pick<StoredObservation, "kind" | "data">) =>
  kind === "task.write" || kind === "note.task" || (kind === "json.rejected" && data.list !== undefined);

/**
 * Keeps the table of task versions, and their events: observations of one write are paired by the file's history,
 * since on a shared list they need not agree on the session. Returns the work trees that use the list.
 */
export function projectTask(db: Db, events: IndexedEvents, seen: StoredObservation): string[] {
  const { list, path } = seen.kind === "note.task" ? noteRemoval(db, seen) : noteWrite(db, events, seen);
  const versions = listTaskVersions(db, { path });
  versions.forEach((version, index) => {
    const later = versions.slice(index + 1);
    const state = stateOf(version, later);
    const replacedBy = (state !== "removed" && later[0]?.id) || null;
    if (state !== version.state || replacedBy !== version.replacedBy) {
      updateVersion(db, version.id, { state, replacedBy });
    }
  });
  const worktrees = sessionsOfList(db, list).flatMap(({ worktree }) => worktree ?? []);
  return worktrees.length > 0 ? worktrees : [configFolderOf(path)];
}

function noteRemoval(db: Db, { data, at }: StoredObservation) {
  const file = dataOf("note.task", data);
  const { before } = around(listTaskVersions(db, { path: file.path }), at);
  if (before && !before.removedAt) updateVersion(db, before.id, { removedAt: at });
  return file;
}

function noteWrite(db: Db, events: IndexedEvents, seen: StoredObservation): TaskVersion {
  const observed = versionOf(seen);
  const versions = listTaskVersions(db, { path: observed.path });
  const twin = twinOf(versions, observed);
  if (typeof seen.data.restoredFrom === "string") {
    updateVersion(db, seen.data.restoredFrom, { restoredAs: observed.taskId });
  }
  if (twin) return merge(db, events, twin, observed, seen);

  projectEvent(events, { ...seen, key: observed.id });
  // News of a write can come after news that its file has gone.
  const { before } = around(versions, observed.writtenAt);
  const removedAt = before?.removedAt && before.removedAt >= observed.writtenAt ? before.removedAt : null;
  if (before && removedAt) updateVersion(db, before.id, { removedAt: null });
  saveVersion(db, { ...observed, removedAt });
  return observed;
}

/** The file knows best what was written, and the writer who wrote it. */
function merge(
  db: Db,
  events: IndexedEvents,
  twin: TaskVersion,
  observed: TaskVersion,
  seen: StoredObservation,
): TaskVersion {
  const isFile = observed.intent === null;
  const knowsBetter = isWithheld(observed) === isWithheld(twin) ? isFile : isWithheld(twin);
  const namesWriter = !isFile && twin.intent === null;
  const { writer, writerSessionId, intent, sessionId } = namesWriter ? observed : twin;
  const version = {
    ...twin,
    writer,
    writerSessionId,
    intent,
    sessionId: sessionId ?? twin.sessionId ?? observed.sessionId,
    task: knowsBetter ? observed.task : twin.task,
    writtenAt: new Date(Math.min(Number(observed.writtenAt), Number(twin.writtenAt))),
    removedAt: isFile ? null : twin.removedAt,
  };
  saveVersion(db, version);

  const event = events.withKey(twin.sessionId, twin.id);
  if (event) {
    const data = { ...(namesWriter ? seen.data : events.dataOf(event.id)), task: version.task ?? undefined };
    const head = { sessionId: version.sessionId, at: version.writtenAt };
    events.update(
      {
        ...event,
        ...head,
        revision: seen.seq,
        ...digestOf(event.kind, data),
        merged: JSON.stringify(data),
      },
      event,
    );
  }
  return version;
}

function versionOf({ seq, sessionId, at, kind, data }: StoredObservation): TaskVersion {
  const ofFile = (list: string, path: string) => ({
    id: hashId(path, seq),
    eventId: seq,
    sessionId,
    list,
    path,
    taskId: taskIdOf(path),
    writtenAt: at,
    replacedBy: null,
    removedAt: null,
    restoredAs: null,
  });
  if (kind === "task.write") {
    const { list, path, task, writer, writerSessionId = null, intent = null } = dataOf(kind, data);
    const content = { task, fault: null, text: null };
    return { ...ofFile(list, path), ...content, state: "listed", writer, writerSessionId, intent };
  }
  const { list = "", place, text, reason, line, column, field } = dataOf("json.rejected", data);
  return {
    ...ofFile(list, place),
    task: null,
    fault: { reason, line, column, field },
    text,
    state: "invisible",
    writer: "unknown",
    writerSessionId: null,
    intent: null,
  };
}
