import * as z from "zod";
import { findingSchema } from "@/domain/findings/finding";
import { activities } from "@/domain/sessions/session";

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
  z.object({ type: z.literal("session"), session: exportedSessionSchema }),
  z.object({ type: z.literal("event"), event: exportedEventSchema }),
  z.object({ type: z.literal("finding"), finding: findingSchema }),
  z.object({ type: z.literal("end") }),
]);

export type IncidentLine = z.infer<typeof incidentLineSchema>;
