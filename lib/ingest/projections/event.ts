import type { StoredEvent } from "@/db/writes/events";
import type { StoredObservation } from "@/db/writes/log";
import { sources } from "@/domain/events/observation";
import { digestOf, isOwnKind } from "@/domain/kinds";
import { coincide, keyOf, likenessOf, searchWindow, withheldLikeness } from "./identity";
import { clientsVerdict, isOtherRun, sameRun } from "./same-run";
import type { IndexedEvents } from "./search";
import { summarize } from "./summary";

export interface Projected {
  event: StoredEvent;
  /** The event as it was, if this observation only added to it. */
  before?: StoredEvent;
}

/** Makes an event of an observation, or enriches the one that another source made of the same thing. */
export function projectEvent(store: IndexedEvents, seen: StoredObservation): Projected {
  const { seq, sessionId, kind, at } = seen;
  const source = 1 << sources.indexOf(seen.source);
  const [key, likeness] = [keyOf(seen), likenessOf(seen)];
  const when = { at, since: seen.since ?? null };

  const keyed = key === null ? undefined : withKey(store, seen, key);
  // The recorder never reports anything twice, nor does an export list anything twice, however alike two may be.
  const seesOnce = seen.source === "payload" || seen.source === "import";
  const isOther = keyed && (seesOnce ? keyed.seenBy & source : isOtherRun(store, keyed, seen));
  const same = isOther ? undefined : keyed;
  const before = same ?? (likeness === null ? undefined : alike(store, seen, source, likeness));

  if (!before) {
    const summary = seen.summary ?? summarize(kind, seen.data);
    // Spreading these parts into one object would take longer than inserting it.
    const { label, tool, toolUseId, file, failed, durationMs, tokens } = summary.digest;
    const event = {
      id: seq,
      revision: seq,
      sessionId,
      agentId: seen.agentId ?? null,
      kind,
      at,
      since: when.since,
      seenBy: source,
      key,
      likeness,
      label,
      tool,
      toolUseId,
      file,
      failed,
      durationMs,
      tokens,
      observation: seq,
      merged: null,
    };
    store.insert(event, summary.words);
    return { event };
  }

  // Sources are bits in order of trust, so this holds unless a more trusted one has seen it.
  const trusted = source * 2 > before.seenBy;
  const event = {
    ...before,
    ...(source > before.seenBy && when),
    ...enrich(store, before, seen, trusted),
    revision: seq,
    sessionId: before.sessionId ?? sessionId,
    agentId: before.agentId ?? seen.agentId ?? null,
    seenBy: before.seenBy | source,
    key: before.key ?? key,
  };
  store.update(event, before);
  return { event, before };
}

/** The event that another source made of something that has no id. */
function alike(
  store: IndexedEvents,
  seen: StoredObservation,
  source: number,
  likeness: string,
): StoredEvent | undefined {
  const { sessionId, kind } = seen;
  if (kind === "hook.run") return sameRun(store, seen);
  const withheld = withheldLikeness(seen);
  // Where the mode was switched between two observations, one has no text to go by.
  const mayBeIt = (event: StoredEvent) =>
    event.likeness === likeness || withheld === likeness || withheld === event.likeness;
  return store
    .unseenBy(
      source,
      { sessionId, kind, likeness: withheld === null ? likeness : null },
      ...searchWindow(seen),
    )
    .find((event) => mayBeIt(event) && coincide(event, seen));
}

/** A loop that started with no session brings its start along to the session that claims it. */
const withKey = (store: IndexedEvents, { sessionId, kind }: StoredObservation, key: string) =>
  store.withKey(sessionId, key) ?? (kind === "loop.start" ? store.withKey(null, key) : undefined);

/** A client's event keeps one source's data whole. One of ours gathers the fields of all. */
function enrich(
  store: IndexedEvents,
  before: StoredEvent,
  seen: StoredObservation,
  trusted: boolean,
): Partial<StoredEvent> {
  if (!isOwnKind(seen.kind))
    return trusted ? { ...digestOf(seen.kind, seen.data), observation: seen.seq } : {};
  const known = store.dataOf(before.id);
  const added = JSON.parse(JSON.stringify(seen.data)); // Less its undefined fields, which would erase others.
  const data = {
    ...(trusted ? { ...known, ...added } : { ...added, ...known }),
    ...clientsVerdict(before, known, seen),
  };
  return { ...digestOf(seen.kind, data), merged: JSON.stringify(data) };
}
