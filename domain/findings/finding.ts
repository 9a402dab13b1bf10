import * as z from "zod";

export const severities = ["error", "warning", "info"] as const;
export const findingStatuses = ["open", "resolved", "dismissed"] as const;

/** Every kind but `loop-hijack`, which has fields of its own. */
export const troubleKinds = [
  "loop-unscoped",
  "loop-overwritten",
  "task-overwritten",
  "file-race",
  "git-clash",
  "session-duplicate",
  "loop-runaway",
  "loop-stalled",
  "loop-stranded",
  "task-invisible",
  "env-stale",
  "env-conflict",
  "env-bloat",
  "hook-output-ignored",
  "hook-failed",
  "hook-timeout",
  "hook-skipped",
  "hook-slow",
  "hook-duplicate",
  "settings-invalid",
  "recording-stopped",
] as const;

export const findingKinds = ["loop-hijack", ...troubleKinds] as const;

const eventId = z.number();

/** One sentence of a finding's story, with the event that bears it out. */
const stepSchema = z.object({ text: z.string(), sessionId: z.string().nullable(), eventId });

const wording = { label: z.string(), detail: z.string() };

/** A button where hookscope can do it safely, else the exact step. */
const fixSchema = z.discriminatedUnion("action", [
  z.object({ ...wording, action: z.enum(["cancel-loop", "isolate-loop"]), loopId: z.string() }),
  z.object({ ...wording, action: z.literal("release"), sessionId: z.string() }),
  z.object({ ...wording, action: z.literal("restore-task"), versionId: z.string() }),
  z.object({ ...wording, action: z.literal("install"), file: z.string(), command: z.string() }),
  z.object({ ...wording, action: z.literal("manual"), command: z.string().optional() }),
]);

/** One session's event that reached another through something they share. `/interference` draws it. */
const linkSchema = z.object({
  cause: z.object({ sessionId: z.string(), eventId }),
  effect: z.object({ sessionId: z.string(), eventId }),
  /** Findings that give the same `kind` and `name` share a row. A file is named by its path. */
  through: z.object({
    kind: z.enum(["state file", "task", "source file", "work tree", "session id"]),
    name: z.string(),
  }),
});

const incidentSchema = z.object({
  severity: z.enum(severities),
  sessionIds: z.array(z.string()),
  summary: z.string(),
  evidence: z.array(eventId),
  story: z.array(stepSchema),
  fixes: z.array(fixSchema),
  /** Absent where nothing passed from one session to another, as when a hook fails. */
  link: linkSchema.optional(),
  /** How often it happened: repeats fold into one finding. */
  count: z.number(),
  firstAt: z.coerce.date(),
  lastAt: z.coerce.date(),
});

const hijackSchema = incidentSchema.extend({
  kind: z.literal("loop-hijack"),
  owner: z.string(),
  victim: z.string(),
  /** Why we take the owner to be the owner. */
  ownerEvidence: z.string(),
  /** The Stop hook's command, where the client recorded it. */
  hook: z.string().nullable(),
  plugin: z.string().nullable(),
  prompt: z.string(),
  loopId: z.string().nullable(),
  stateFile: z.string().nullable(),
  blocksInVictim: z.number(),
  blocksInOwner: z.number(),
  firstBlockId: eventId,
  /** The event at which the victim got free, or null while it is held. */
  freedAtId: eventId.nullable(),
  filesChanged: z.array(z.string()),
  tokens: z.number(),
  victimEndedLoop: z.boolean(),
});

const troubleSchema = incidentSchema.extend({
  kind: z.enum(troubleKinds),
  /** The command of the hook at fault, by which it can be muted. */
  hook: z.string().nullish(),
  /** What a sentence cannot hold, such as both versions of a task, or a hook's timings. */
  facts: z.array(z.object({ label: z.string(), value: z.string() })).optional(),
});

const filing = {
  id: z.string(),
  status: z.enum(findingStatuses),
  /** The work tree in which it happened. */
  project: z.string(),
};

export const findingSchema = z.discriminatedUnion("kind", [
  hijackSchema.extend(filing),
  troubleSchema.extend(filing),
]);

export type Step = z.infer<typeof stepSchema>;
export type Fix = z.infer<typeof fixSchema>;
export type Link = z.infer<typeof linkSchema>;
export type LoopHijack = z.infer<typeof hijackSchema>;
export type Trouble = z.infer<typeof troubleSchema>;

/** What a detector says of one incident. */
export type Diagnosis = LoopHijack | Trouble;
export type FindingKind = Diagnosis["kind"];
export type Finding = z.infer<typeof findingSchema>;

/** What a line or a badge says of a finding: a list need not send the browser every story. */
export type Headline = Pick<
  Finding,
  "id" | "kind" | "status" | "severity" | "summary" | "project" | "sessionIds" | "lastAt"
> & { victim?: string };

export function headlineOf(finding: Finding): Headline {
  const { id, kind, status, severity, summary, project, sessionIds, lastAt } = finding;
  const victim = finding.kind === "loop-hijack" ? finding.victim : undefined;
  return { id, kind, status, severity, summary, project, sessionIds, lastAt, victim };
}

/** The kinds that are worth interrupting somebody for. */
export const alarmingKinds = ["loop-hijack", "loop-stalled"];

/** As much of an open finding of such a kind as a notification needs. */
export type Alarm = Pick<Finding, "id" | "kind" | "summary">;
