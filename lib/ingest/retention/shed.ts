import type { Db } from "@/db/open";
import { citedEventIds, largestObservations } from "@/db/queries/sizes";
import { contentRewriter } from "@/db/writes/content";
import { eventWriter } from "@/db/writes/events";
import type { StoredObservation } from "@/db/writes/log";
import { searchWriter } from "@/db/writes/search";
import { unique } from "@/domain/collections";
import { SHED, SHED_TEXT } from "@/domain/events/event";
import { kindsWithToolContent } from "@/domain/kinds";
import { isObject } from "@/domain/text/json";
import { keyOf } from "@/lib/ingest/projections/identity";
import { summarize } from "@/lib/ingest/projections/summary";

type Data = StoredObservation["data"];

/** In characters. What is shorter costs little beside its row. */
const KEPT = { observation: 2000, value: 1000, command: 20_000 };

const shedValue = (value: unknown) => ((JSON.stringify(value)?.length ?? 0) > KEPT.value ? SHED_TEXT : value);

const keepStart = (length: number) => (value: unknown) =>
  typeof value === "string" && value.length > length
    ? `${value.slice(0, length).replace(/[\ud800-\udbff]$/, "")}\n${SHED_TEXT}`
    : value;

/** Rules read what was run, in calls that no finding cites yet. */
function shedInput(input: unknown): unknown {
  if (!isObject(input)) return shedValue(input);
  const entries = Object.entries(input).map(([name, value]) => {
    const isRun = typeof value === "string" && (name === "command" || name === "args");
    return [name, isRun ? keepStart(KEPT.command)(value) : shedValue(value)];
  });
  return Object.fromEntries(entries);
}

const shedders = {
  tool_input: shedInput,
  tool_response: shedValue,
  tool_calls: shedValue,
  error: keepStart(KEPT.value),
  input: shedValue,
};

/** An event's data without its large tool content, or undefined if it has none. */
function withoutContent(data: Data): Data | undefined {
  if (SHED in data) return undefined;
  const changed = Object.entries(shedders)
    .map(([name, shed]) => [name, shed(data[name])] as const)
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(data[name]));
  return changed.length > 0 ? { ...data, ...Object.fromEntries(changed), [SHED]: true } : undefined;
}

/**
 * Sheds tool content from the log and from what is made of it, the largest first, for as long as the caller goes
 * on. Yields after each observation whether its event lost anything. What a finding rests on stays whole.
 */
export function* shedding(db: Db): Generator<boolean> {
  const [log, events, index] = [contentRewriter(db), eventWriter(db), searchWriter(db)];
  const cited = citedEventIds(db);

  function shedObservation(seq: number): boolean {
    const seen = log.load(seq);
    const data = seen && withoutContent(seen.data);
    if (data) log.replace(seq, data);
    return data !== undefined;
  }

  function shedEventOf(seen: StoredObservation): boolean {
    const key = keyOf(seen);
    const event = log.eventOf(seen) ?? (key === null ? undefined : events.withKey(seen.sessionId, key));
    if (!event) return shedObservation(seen.seq);
    if (cited.has(event.id)) return false;

    // The payload and the transcript each brought a copy.
    const copies = unique([seen.seq, event.id, event.observation, event.revision]);
    if (copies.filter(shedObservation).length === 0) return false;
    const merged = event.merged && withoutContent(JSON.parse(event.merged));
    const { digest, words } = summarize(event.kind, merged || events.dataOf(event.id));
    events.update({ ...event, ...digest, merged: merged ? JSON.stringify(merged) : event.merged });
    index.remove(event);
    index.insert(event, words);
    return true;
  }

  for (const seq of largestObservations(db, kindsWithToolContent, KEPT.observation)) {
    const seen = log.load(seq);
    yield seen !== undefined && shedEventOf(seen);
  }
}
