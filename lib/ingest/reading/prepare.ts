import type { Summary } from "@/domain/events/event";
import type { Observation } from "@/domain/events/observation";
import { dataOf, isNote, metadataOf } from "@/domain/kinds";
import { rehashed } from "@/lib/claude/dispatch/measure";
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
  const { source, position, sessionId, agentId, at, since, key, kind } = observation;
  const whole = kind === "hook.run" ? withSafeHashes(observation.data) : observation.data;
  const data = asStored(metadataOnly ? (metadataOf(kind, whole) as typeof whole) : whole);
  const summary = isNote(kind) ? undefined : summarize(kind, data);
  const json = JSON.stringify(data);
  return { source, position, sessionId, agentId, at, since, key: redact(key), kind, json, summary };
}

/** The hash of a text that holds a secret would confirm a guess at it. */
function withSafeHashes(run: Observation["data"]): Observation["data"] {
  const redacted = run.contextHash || run.rewriteHash ? redact(run) : run;
  return redacted === run ? run : rehashed(dataOf("hook.run", redacted));
}
