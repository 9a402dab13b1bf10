import type { Db } from "@/db/open";
import { isTaskTool, payloadSchema } from "@/domain/events/payload";
import type { OwnObservation } from "@/domain/kinds";
import { effectsOf } from "@/lib/claude/tasks/calls";
import { fileNameOf, taskPath } from "@/lib/claude/tasks/lists";
import type { ConfigDirs } from "@/lib/ingest/config-dirs";
import type { Inference } from "@/lib/ingest/log";
import { around } from "@/lib/ingest/projections/task-versions";
import { knownPath, taskLists } from "./task-lists";

/** The writes that a TaskCreate or TaskUpdate stands for, which no scan may ever see. */
export const taskCalls =
  (db: Db, dirs: ConfigDirs): Inference =>
  ({ kind, data, at, agentId }, session) => {
    if (kind !== "PostToolUse" || !isTaskTool(data.tool_name)) return [];
    const call = payloadSchema.parse(data);
    const list = session.taskList ?? fileNameOf(session.id);
    const claude = dirs.of(session);
    const history = taskLists(db, dirs).versionsOf({ claude, list });
    const pathOf = (id: string) => knownPath(history, taskPath(claude, list, id));

    function taskOf(id: string) {
      const { before } = around(
        history.filter(({ path }) => path === pathOf(id)),
        at,
      );
      return before?.task ?? undefined;
    }

    return effectsOf(call, taskOf).map(({ id, task, intent }) => {
      const file = { list, path: pathOf(id) };
      const observation: OwnObservation = task
        ? {
            kind: "task.write",
            data: { ...file, task, writer: "client", writerSessionId: session.id, intent },
          }
        : { kind: "note.task", data: file };
      // The same for the payload and the transcript, so that the second of them adds nothing.
      const position = `task:${call.tool_use_id ?? at.getTime()}:${id}`;
      return { source: "scan", position, sessionId: session.id, agentId, at, ...observation };
    });
  };
