import { isDeepStrictEqual } from "node:util";
import { Refusal } from "@/domain/errors";
import type { OwnObservation } from "@/domain/kinds";
import {
  describeTaskFault,
  draftSchema,
  type Task,
  type TaskDraft,
  type TaskFault,
} from "@/domain/sessions/task";
import { parseJson } from "@/domain/text/json";
import { explainSandbox } from "@/lib/actions/install/explain-sandbox";
import { askClientVersion } from "@/lib/claude/ask-version";
import { versionOfSession } from "@/lib/claude/sessions/client-version";
import { currentSession } from "@/lib/claude/sessions/current";
import { type IdScheme, idSchemeFor, newTaskId } from "@/lib/claude/tasks/ids";
import { listFolder, listOf, snapshotOf, taskPath } from "@/lib/claude/tasks/lists";
import { type Checked, checkFields, judgeTaskFile, taskIdOf } from "@/lib/claude/tasks/validate";
import { createTaskFile, withListLock } from "@/lib/claude/tasks/write";
import { spoolObservation } from "@/lib/home/spool";
import type { Places } from "@/lib/runtime/context";

export interface NewTask {
  /** By default, the session that this runs in. With `CLAUDE_CODE_TASK_LIST_ID` none is needed. */
  sessionId?: string;
  subject: string;
  description?: string;
  /** What the spinner says while the task is in progress. */
  activeForm?: string;
  owner?: string;
  status?: Task["status"];
  blocks?: string[];
  blockedBy?: string[];
  metadata?: Record<string, unknown>;
}

export interface AddedTask {
  id: string;
  path: string;
}

/** Writes a task that the session's client will list, and that neither it nor another writer will replace. */
export async function addTask(places: Places, { sessionId, ...fields }: NewTask): Promise<AddedTask> {
  return addTaskFromJson(places, JSON.stringify(fields), sessionId);
}

export async function addTaskFromJson(places: Places, text: string, session?: string): Promise<AddedTask> {
  const { claude, env } = places;
  const sessionId = session || currentSession(claude, env) || null;
  const { value: draft, fault } = readDraft(text);
  if (fault) throw reject(places, sessionId, text, fault);

  const list = listOf(env, sessionId);
  if (!list) {
    throw new Refusal("No session to add the task to. Give --session, or set CLAUDE_CODE_TASK_LIST_ID.");
  }
  return writeTask(places, draft, { list, sessionId }).catch((error: unknown) => {
    throw explainSandbox(places, error);
  });
}

export function readDraft(text: string): Checked<TaskDraft> {
  const json = parseJson(text.replace(/^\uFEFF/, ""));
  return json.fault ? json : checkFields(draftSchema, json.value);
}

interface Destination {
  list: string;
  sessionId: string | null;
  /** The version that is being brought back. If the list has its like already, that is the answer. */
  restoredFrom?: string;
}

export async function writeTask(places: Places, draft: TaskDraft, to: Destination): Promise<AddedTask> {
  const { claude, env } = places;
  const { list, sessionId, restoredFrom } = to;
  const version = (sessionId && versionOfSession(claude, sessionId)) || askClientVersion(env);
  const scheme = idSchemeFor(version, { shared: list !== sessionId });

  return withListLock(listFolder(claude, list), () => {
    const { path, task } = (restoredFrom && findLike(places, list, draft, version)) || create(scheme);
    const writerSessionId = sessionId ?? undefined;
    log(places, sessionId, {
      kind: "task.write",
      data: { list, path, task, writer: "hookscope", writerSessionId, intent: "create", restoredFrom },
    });
    return { id: taskIdOf(path), path };
  });

  function create(scheme: IdScheme): { path: string; task: Task } {
    const task = { ...draft, id: newTaskId(listFolder(claude, list), scheme) };
    const path = taskPath(claude, list, task.id);
    // A writer that takes no lock may have got there first.
    return createTaskFile(path, task) ? { path, task } : create(scheme);
  }
}

function findLike({ claude }: Places, list: string, draft: TaskDraft, version: string | null) {
  for (const { path, text } of snapshotOf(claude, list).files) {
    const { value: task } = judgeTaskFile(path, text ?? "", () => version);
    if (task && isDeepStrictEqual(task, { ...draft, id: task.id })) return { path, task };
  }
}

function reject(places: Places, sessionId: string | null, text: string, fault: TaskFault): Refusal {
  log(places, sessionId, {
    kind: "json.rejected",
    data: { what: "task", place: "task add", text, ...fault },
  });
  return new Refusal(`Not a valid task: ${describeTaskFault(fault)}. Nothing was written.`);
}

/** A caller that saw a failure would add the task again, so a spool that cannot be written is none. */
function log({ home }: Places, sessionId: string | null, observation: OwnObservation): void {
  try {
    spoolObservation(home, sessionId, observation);
  } catch {
    // A scan will find the file.
  }
}
