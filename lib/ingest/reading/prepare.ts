import type { Summary } from "@/domain/events/event";
import type { Observation } from "@/domain/events/observation";
import { isNote, metadataOf } from "@/domain/kinds";
import { summarize } from "@/lib/ingest/projections/summary";
import { redact } from "@/lib/ingest/redact";
import { asStored } from "@/lib/ingest/shorten";

/** An observation as the log will keep it: redacted, shortened, and with its data as text. */
export interface PreparedObservation extends Omit<Observation, "data"> {
  json: string;
  summary?: Summary;
}

export function prepareObservation(observation: Observation, metadataOnly: boolean): PreparedObservation {
  // Field by field: sources differ in the shape of their objects, and all that follows is faster for seeing one.
  const { source, position, sessionId, agentId, at, since, key, kind, data: whole } = observation;
  const data = asStored(metadataOnly ? (metadataOf(kind, whole) as typeof whole) : whole);
  const summary = isNote(kind) ? undefined : summarize(kind, data);
  const json = JSON.stringify(data);
  return { source, position, sessionId, agentId, at, since, key: redact(key), kind, json, summary };
}
