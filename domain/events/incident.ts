import * as z from "zod";
import { findingSchema } from "@/domain/findings/finding";
import { goalVerdicts } from "@/domain/hooks/goal";
import { settingsChangeSchema } from "@/domain/hooks/settings";
import { launchSchema } from "@/domain/sessions/launch";
import { activities, type Session } from "@/domain/sessions/session";
import { formatList, oneLine, shortId } from "@/domain/text/format";

/*
 * An exported incident is JSON Lines: a header, then sessions, events and findings, then an end. It is a
 * picture, not a log: whoever imports it shows it as it was, and neither scans for it nor acts on it.
 */

export const INCIDENT_FORMAT = 1;

const text = z.string().nullable();
const time = z.coerce.date();

export const exportedSessionSchema = z.object({
  id: z.string().min(1),
  project: text,
  worktree: text,
  repository: text,
  branch: text,
  parentId: text,
  clientVersion: text,
  title: text,
  activity: z.enum(activities),
  startedAt: time,
  lastEventAt: time,
  eventCount: z.number(),
  tokens: z.number(),
  costUsd: z.number().nullable(),
});

const goalSchema = z.object({ at: z.number(), condition: text, verdict: z.enum(goalVerdicts).optional() });

/** What it takes to say which hooks a session had at any time. */
export const exportedSetupSchema = z.object({
  launches: z.array(launchSchema.extend({ at: z.number() })).nullable(),
  goals: z.array(goalSchema).nullable(),
  versions: z.array(
    settingsChangeSchema.extend({ event: z.object({ id: z.number(), at: time, sessionId: z.null() }) }),
  ),
});

const exportedEventSchema = z.object({
  id: z.number().int(),
  at: time,
  sessionId: z.string(),
  agentId: text,
  kind: z.string().min(1),
  data: z.record(z.string(), z.unknown()),
});

export const headerSchema = z.object({ hookscope: z.literal("incident"), format: z.number() });

export const incidentLineSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("session"),
    session: exportedSessionSchema,
    setup: exportedSetupSchema.optional(),
  }),
  z.object({ type: z.literal("event"), event: exportedEventSchema }),
  z.object({ type: z.literal("finding"), finding: findingSchema }),
  z.object({ type: z.literal("end") }),
]);

export type IncidentLine = z.infer<typeof incidentLineSchema>;

/** The other parties to the findings of the sessions that were asked for. */
export interface ExportScope {
  added: Session[];
  leftOut: Session[];
}

const named = (sessions: readonly Session[]) =>
  formatList(
    sessions.map(({ id, title }) => (title ? `“${oneLine(title, 60)}” (${shortId(id)})` : shortId(id))),
  );

/** Null when there are none. */
export function describeScope({ added, leftOut }: ExportScope): string | null {
  if (added.length > 0) return `The export also holds ${named(added)}, which its findings need.`;
  return leftOut.length > 0
    ? `The export lacks ${named(leftOut)}, so its findings are incomplete or missing.`
    : null;
}
