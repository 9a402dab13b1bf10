import * as z from "zod";
import { WITHHELD } from "@/domain/cleanup/retention";
import { parseJson } from "@/domain/text/json";

export const taskStatuses = ["pending", "in_progress", "completed"] as const;

/** A task file, by the client's rules. It ignores other fields, and we keep them. */
export const taskSchema = z.looseObject({
  id: z.string(),
  subject: z.string(),
  description: z.string(),
  activeForm: z.string().optional(),
  owner: z.string().optional(),
  status: z.enum(taskStatuses),
  blocks: z.array(z.string()),
  blockedBy: z.array(z.string()),
  metadata: z.record(z.string(), z.unknown()).optional(),
});

export type Task = z.infer<typeof taskSchema>;

const { shape } = taskSchema;

/** A task before it has an id. One that it brings along is dropped. */
export const draftSchema = taskSchema.extend({
  id: z.unknown().optional(),
  subject: shape.subject.regex(/\S/, "must not be blank"),
  description: shape.description.default(""),
  status: shape.status.default("pending"),
  blocks: shape.blocks.default([]),
  blockedBy: shape.blockedBy.default([]),
});

export type TaskDraft = z.infer<typeof draftSchema>;

export const taskWriters = ["client", "hookscope", "unknown"] as const;

export const taskWriteSchema = z.object({
  list: z.string(),
  path: z.string(),
  task: taskSchema,
  writer: z.enum(taskWriters),
  /** The session that wrote it. An event's own session may be no more than a reader of the list. */
  writerSessionId: z.string().optional(),
  /** What the writer meant to do. Absent where only the file was seen. */
  intent: z.enum(["create", "update"]).optional(),
  /** The id of the version that this write brought back. */
  restoredFrom: z.string().optional(),
});

export type TaskWrite = z.infer<typeof taskWriteSchema>;

/** Why the client will not list a file: a place in its text, or a field. */
export interface TaskFault {
  reason: string;
  line?: number;
  column?: number;
  field?: string;
}

export const describeTaskFault = ({ reason, line, column }: TaskFault) =>
  line === undefined ? reason : `${reason} at line ${line}, column ${column}`;

/**
 * What became of a version. `listed` and `invisible` are in the file now. `updated` gave way to a later state
 * of the same task, `overwritten` to a different task, and `mended`, which was invisible, to one that is listed.
 */
export const taskStates = ["listed", "invisible", "updated", "overwritten", "mended", "removed"] as const;

/** What a task file held from one write to the next. */
export interface TaskVersion {
  id: string;
  /** Its `task.write` or `json.rejected`. */
  eventId: number;
  /** The session of that event: the writer's, else one that reads the list. */
  sessionId: string | null;
  list: string;
  path: string;
  /** The file's name, less `.json`. */
  taskId: string;
  writtenAt: Date;
  writer: TaskWrite["writer"];
  writerSessionId: string | null;
  intent: NonNullable<TaskWrite["intent"]> | null;
  /** Null when the client skips the file. Then `fault` says why, and `text` is what it holds. */
  task: Task | null;
  fault: TaskFault | null;
  text: string | null;
  state: (typeof taskStates)[number];
  /** The id of the version that took its place. */
  replacedBy: string | null;
  /** When the file was found gone. */
  removedAt: Date | null;
  /** The task id under which `task restore` brought it back. */
  restoredAs: string | null;
}

export const presentStates = ["listed", "invisible"] as const;

/** The states worth a person's look: what the files hold now, and what was lost. */
export const notableStates = [...presentStates, "overwritten"] as const;

/** The task or, of a file that the client skips, what it was meant to be. */
export const contentOf = ({ task, text }: TaskVersion): unknown =>
  task ?? parseJson(text?.replace(/^\uFEFF/, "") ?? "").value;

export const draftOf = (version: TaskVersion) => draftSchema.safeParse(contentOf(version)).data;

/** Whether `task restore` has something to do: the task is lost or skipped, and a draft can be made of it. */
export function isRestorable(version: TaskVersion): boolean {
  const { state, restoredAs } = version;
  if (restoredAs !== null || (state !== "overwritten" && state !== "invisible")) return false;
  const draft = draftOf(version);
  return draft !== undefined && draft.subject !== WITHHELD;
}

export const writerNames = { client: "Claude Code", hookscope: "hookscope", unknown: "an unknown writer" };

/** Where a list's findings are filed when no known session uses it: the folder that holds `tasks/<list>/`. */
export const configFolderOf = (taskFile: string) => taskFile.split("/").slice(0, -3).join("/");
