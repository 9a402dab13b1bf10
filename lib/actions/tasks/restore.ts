import { findTaskVersion } from "@/db/queries/tasks";
import { WITHHELD } from "@/domain/cleanup/retention";
import { Refusal } from "@/domain/errors";
import { configFolderOf, describeTaskFault } from "@/domain/sessions/task";
import { oneLine, shortId } from "@/domain/text/format";
import { claudePaths } from "@/lib/claude/paths";
import { spoolObservation } from "@/lib/home/spool";
import { REDACTED } from "@/lib/ingest/redact";
import { statOf } from "@/lib/platform/files";
import type { Context } from "@/lib/runtime/context";
import { readDraft, writeTask } from "./add";
import { taskAsWritten } from "./recover-text";

export interface RestoredTask {
  /** Its new id. */
  id: string;
  summary: string;
}

/** Adds a lost version of a task to its list again, under a new id. What took its place stays. */
export async function restoreTask(context: Context, versionId: string): Promise<RestoredTask> {
  await context.refresh();
  const version = findTaskVersion(context.db, versionId);
  const { list, sessionId, taskId, state, restoredAs } = version;
  if (restoredAs) return { id: restoredAs, summary: `It has already been restored, as task ${restoredAs}.` };

  const name = `Version ${shortId(version.id)} of task ${taskId}`;
  if (state === "listed" || state === "updated" || state === "mended") {
    throw new Refusal(`${name} was not lost: it is ${state}. See \`hookscope tasks\` for those that were.`);
  }
  if ((version.text ?? version.task?.subject) === WITHHELD) {
    throw new Refusal(`${name} was recorded in metadata-only mode, so its text is not known.`);
  }
  const text = taskAsWritten(context.db, version);
  const { value: draft, fault } = readDraft(text);
  if (fault) {
    const next =
      "Its text is in `hookscope tasks --json`: mend it, and give it to `hookscope task add --stdin`.";
    throw new Refusal(`${name} is not a valid task: ${describeTaskFault(fault)}. ${next}`);
  }

  // The list may be another config dir's.
  const config = configFolderOf(version.path);
  const claude = statOf(config) ? claudePaths({ ...context.env, CLAUDE_CONFIG_DIR: config }) : context.claude;
  const { id, path } = await writeTask({ ...context, claude }, draft, {
    list,
    sessionId,
    restoredFrom: version.id,
  });
  const caveat = text.includes(REDACTED) ? " A secret in it was not recorded, and reads [redacted]." : "";
  const summary = `Restored "${oneLine(draft.subject, 80)}" as task ${id}.${caveat}`;
  spoolObservation(context.home, sessionId, {
    kind: "action",
    data: { action: "restore-task", summary, path },
  });
  await context.refresh();
  return { id, summary };
}
