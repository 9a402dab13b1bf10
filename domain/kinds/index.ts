import * as z from "zod";
import { pruneSchema } from "@/domain/cleanup/retention";
import { exportedSessionSchema } from "@/domain/events/incident";
import { type Payload, payloadSchema } from "@/domain/events/payload";
import { findingSchema } from "@/domain/findings/finding";
import { hookRunSchema, hookScriptSchema } from "@/domain/hooks/run";
import { settingsChangeSchema } from "@/domain/hooks/settings";
import { preventionSchema } from "@/domain/loops/guard";
import { loopStateSchema } from "@/domain/loops/loop";
import { envExportSchema, envStateSchema } from "@/domain/sessions/env";
import { holdersSchema } from "@/domain/sessions/holders";
import { taskWriteSchema } from "@/domain/sessions/task";

/** The events that hookscope adds to the client's own, with the shape of their `data`. */
export const eventSchemas = {
  "session.setup": z.object({ path: z.string(), trigger: z.string(), cwd: z.string() }),
  "env.export": envExportSchema,
  /** An export was due, and the client gave the hook no `CLAUDE_ENV_FILE`. */
  "env.skipped": z.object({ name: z.string(), value: z.string() }),
  "stop.block": z.object({
    /** What the hook told the session to do instead of stopping. */
    reason: z.string(),
    /** Absent where the client does not name the hook. */
    command: z.string().optional(),
    cwd: z.string().optional(),
  }),
  /** The client ended a turn although a hook had blocked it. */
  "stop.override": z.object({ message: z.string() }),
  "hijack.prevented": preventionSchema,
  "hook.run": hookRunSchema,
  "json.rejected": z.object({
    what: z.enum(["payload", "hook output", "task", "event data"]),
    text: z.string(),
    /** A file, or the hook event whose input or output it was. */
    place: z.string(),
    reason: z.string(),
    line: z.number().optional(),
    column: z.number().optional(),
    field: z.string().optional(),
    /** The task list that the file is in. */
    list: z.string().optional(),
  }),
  "task.write": taskWriteSchema,
  "settings.change": settingsChangeSchema,
  "model.reply": z.object({
    text: z.string().optional(),
    model: z.string().optional(),
    /** Input, output and cache writes. Cache reads would count the whole conversation again each time. */
    tokens: z.number(),
  }),
  /** A fault of ours: a detector threw. `setAside` is the event that it now goes without. */
  "detector.failed": z.object({
    detector: z.string(),
    message: z.string(),
    worktree: z.string(),
    setAside: z.number().optional(),
  }),
  /** The spool was at its limit, and the payloads from this event's time `until` then were dropped. */
  "recording.gap": z.object({ until: z.string() }),
  "retention.prune": pruneSchema,
  "loop.start": loopStateSchema,
  "loop.end": z.object({
    loopId: z.string(),
    path: z.string(),
    reason: z.enum(["limit", "promise", "cancelled", "isolated", "reaped", "replaced", "removed"]),
    iteration: z.number().nullable(),
  }),
  action: z.object({
    action: z.string(),
    summary: z.string(),
    path: z.string().optional(),
    loopId: z.string().optional(),
    trashId: z.string().optional(),
    findingId: z.string().optional(),
  }),
};

/** Observations that change what we know of a session or a loop, but are no step in its timeline. */
export const noteSchemas = {
  "note.session": z.object({
    project: z.string().optional(),
    worktree: z.string().optional(),
    repository: z.string().optional(),
    branch: z.string().optional(),
    title: z.string().optional(),
    clientVersion: z.string().optional(),
    transcript: z.string().optional(),
    costUsd: z.number().optional(),
    parentId: z.string().optional(),
    taskList: z.string().nullish(),
  }),
  "note.process": z.object({
    pid: z.number(),
    /** Tells this process from a later one with its pid. Opaque: it is only ever compared. */
    start: z.string(),
    host: z.string(),
    namespace: z.string(),
  }),
  /** A process sent SessionEnd. */
  "note.release": z.object({ pid: z.number() }),
  "note.holders": holdersSchema,
  "note.imported-session": exportedSessionSchema,
  "note.imported-finding": findingSchema,
  /** A hook ended the turn with `continue: false`, which beats any block of that Stop. */
  "note.halt": z.object({}),
  "note.loop": loopStateSchema,
  "note.env": envStateSchema,
  "note.hook-script": hookScriptSchema,
  /** A task file has gone. */
  "note.task": z.object({ list: z.string(), path: z.string() }),
};

const schemas = { ...eventSchemas, ...noteSchemas };

export type OwnKind = keyof typeof schemas;
export type DataOf<Kind extends string> = Kind extends OwnKind ? z.infer<(typeof schemas)[Kind]> : Payload;
export type ProcessIdentity = DataOf<"note.process">;

/** Something that hookscope itself has to say: one of its kinds, with data of the right shape. */
export type OwnObservation = { [Kind in OwnKind]: { kind: Kind; data: DataOf<Kind> } }[OwnKind];

/** A user's own event. Its fields mean nothing to us, whatever their names. */
export interface CustomObservation {
  kind: `custom.${string}`;
  data: Record<string, unknown>;
}

const routineKinds = new Set(["PreToolUse", "PostToolUse", "model.reply", "hook.run", "note.session"]);

/** The bulk of what a working session sends. It is shown at once, but scans and detectors need not hurry. */
export const isRoutine = (kind: string) => routineKinds.has(kind);
export const isCustom = (kind: string) => kind.startsWith("custom.");
export const isOwnKind = (kind: string): kind is OwnKind => Object.hasOwn(schemas, kind);
export const isNote = (kind: string) => Object.hasOwn(noteSchemas, kind);

/** Stored data as its kind's type. Any kind that is not ours is the client's, and its data a payload. */
export function dataOf<Kind extends string>(kind: Kind, data: unknown): DataOf<Kind> {
  return (isOwnKind(kind) ? schemas[kind] : payloadSchema).parse(data) as DataOf<Kind>;
}
