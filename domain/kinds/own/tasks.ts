import * as z from "zod";
import { event, note } from "@/domain/kinds/kind";
import { each, fields, kept, withheld } from "@/domain/kinds/metadata";
import { taskWriteSchema } from "@/domain/sessions/task";

export const taskKinds = {
  "task.write": event({
    manual:
      "A task file was written, by anyone: `list`, `path`, `task`, `writer`, and where known `writerSessionId`",
    schema: taskWriteSchema,
    look: { name: "Task", icon: "task", prose: true },
    digest: ({ task }) => ({ label: `#${task.id} ${task.subject} (${task.status})` }),
    metadata: {
      list: kept,
      path: kept,
      writer: kept,
      writerSessionId: kept,
      intent: kept,
      restoredFrom: kept,
      task: fields({
        id: kept,
        status: kept,
        subject: withheld,
        description: withheld,
        blocks: each(kept),
        blockedBy: each(kept),
      }),
    },
  }),

  /** A task file has gone. */
  "note.task": note({
    schema: z.object({ list: z.string(), path: z.string() }),
    metadata: { list: kept, path: kept },
  }),
};
