import * as z from "zod";
import type { SessionNames } from "@/domain/sessions/names";
import { originSchema, sayings } from "./origin";

export const severities = ["error", "warning", "info"] as const;
export const findingStatuses = ["open", "resolved", "dismissed"] as const;

const eventId = z.number();

/** One sentence of a finding's story, with the event that bears it out. */
const stepSchema = z.object({ text: z.string(), sessionId: z.string().nullable(), eventId });

const wording = { label: z.string(), detail: z.string() };

/** A button where hookscope can do it safely, else the exact step. */
const fixSchema = z.discriminatedUnion("action", [
  z.object({ ...wording, action: z.enum(["cancel-loop", "isolate-loop"]), loopId: z.string() }),
  z.object({ ...wording, action: z.literal("release"), sessionId: z.string() }),
  z.object({ ...wording, action: z.literal("restore-task"), versionId: z.string() }),
  z.object({ ...wording, action: z.literal("trash-state"), path: z.string() }),
  z.object({ ...wording, action: z.literal("install"), file: z.string(), command: z.string() }),
  z.object({ ...wording, action: z.literal("manual"), command: z.string().optional() }),
]);

/** One session's event that reached another through something they share. `/interference` draws it. */
const linkSchema = z.object({
  cause: z.object({ sessionId: z.string(), eventId }),
  effect: z.object({ sessionId: z.string(), eventId }),
  /** Findings that give the same `kind` and `name` share a row. A file is named by its path. */
  through: z.object({
    kind: z.enum(["state file", "task", "source file", "work tree", "session id", "hook"]),
    name: z.string(),
  }),
});

const commonSchema = z.object({
  id: z.string(),
  status: z.enum(findingStatuses),
  /** The work tree in which it happened. */
  project: z.string(),
  /** That of its rule, in lib/findings/rules. */
  kind: z.string().min(1),
  /** Absent from what the first release stored and exported. */
  title: z.string().optional(),
  severity: z.enum(severities),
  sessionIds: z.array(z.string()),
  summary: z.string(),
  evidence: z.array(eventId),
  story: z.array(stepSchema),
  fixes: z.array(fixSchema),
  /** Absent where nothing passed from one session to another, as when a hook fails. */
  link: linkSchema.optional(),
  /** The ids of findings that gave way to this one. Their links lead here. */
  replaces: z.array(z.string()).optional(),
  /** How often it happened: repeats fold into one finding. */
  count: z.number(),
  firstAt: z.coerce.date(),
  lastAt: z.coerce.date(),
  /** The command of the hook at fault, by which it can be muted. */
  hook: z.string().nullish(),
  /** What a sentence cannot hold, such as both versions of a task, or a hook's timings. */
  facts: z.array(z.object({ label: z.string(), value: z.string() })).optional(),
});

const hijackFieldsSchema = z.object({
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

const HIJACK = "loop-hijack";

const hijackSchema = commonSchema.extend({ kind: z.literal(HIJACK), ...hijackFieldsSchema.shape });

const foreignFieldsSchema = originSchema.extend({
  victim: z.string(),
  /** The hook's command, where it is known. */
  hook: z.string().nullable(),
  /** The hook's short name, and the client's event that it ran on. */
  hookName: z.string().nullable(),
  hookEvent: z.string(),
  said: z.enum(sayings),
  /** The victim's event at which the hook first said it. */
  saidId: eventId,
  /** What the victim edited in the turns that followed from it, and the calls that did. */
  changedFiles: z.array(z.string()),
  editIds: z.array(eventId),
});

const FOREIGN = ["foreign-block", "foreign-context"] as const;

const foreignSchema = commonSchema.extend({ kind: z.enum(FOREIGN), ...foreignFieldsSchema.shape });

const isForeignKind = (kind: string) => FOREIGN.some((foreign) => foreign === kind);

export const findingSchema = z.union([
  hijackSchema,
  foreignSchema,
  commonSchema.refine(({ kind }) => kind !== HIJACK && !isForeignKind(kind)),
]);

export type Severity = (typeof severities)[number];
export type Step = z.infer<typeof stepSchema>;
export type Fix = z.infer<typeof fixSchema>;
export type Link = z.infer<typeof linkSchema>;
export type CommonFinding = z.infer<typeof commonSchema>;
export type HijackFields = z.infer<typeof hijackFieldsSchema>;
export type Hijack = z.infer<typeof hijackSchema>;
export type ForeignFields = z.infer<typeof foreignFieldsSchema>;
export type Foreign = z.infer<typeof foreignSchema>;
export type Finding = CommonFinding | Hijack | Foreign;

/** A finding whose sentences call sessions by these names. */
export type NamedFinding = Finding & { names?: SessionNames };

export const isHijack = (finding: Finding): finding is Hijack => finding.kind === HIJACK;

export const isForeign = (finding: Finding): finding is Foreign => isForeignKind(finding.kind);

/** What a line or a badge says of a finding: a list need not send the browser every story. */
export type Headline = Pick<
  NamedFinding,
  "id" | "kind" | "title" | "status" | "severity" | "summary" | "project" | "sessionIds" | "names" | "lastAt"
> & { victim?: string };

export function headlineOf(finding: NamedFinding): Headline {
  const { id, kind, title, status, severity, summary, project, sessionIds, names, lastAt } = finding;
  const victim = isHijack(finding) || isForeign(finding) ? finding.victim : undefined;
  return { id, kind, title, status, severity, summary, project, sessionIds, names, lastAt, victim };
}

/** As much of an open finding as a notification needs. */
export type Alarm = Pick<Finding, "id" | "kind" | "title" | "summary">;
