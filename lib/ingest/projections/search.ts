import type { Db } from "@/db/open";
import type { EventWriter, StoredEvent } from "@/db/writes/events";
import { type Placed, searchWriter } from "@/db/writes/search";
import { indexedWords } from "./summary";

/** A replay is one transaction, and must not hold every event's text. */
const MAX_PENDING = 5000;

export type IndexedEvents = ReturnType<typeof indexedEvents>;

/**
 * Writes events, and keeps the search index in step. Entries wait for `flush`, because FTS5 starts a new
 * segment whenever a rowid is lower than the last, and because most events are enriched at once.
 */
export function indexedEvents(db: Db, events: EventWriter) {
  const index = searchWriter(db);
  const pending = new Map<number, Placed & { words: string }>();
  const outdated: Placed[] = [];
  const inOrder = (a: Placed, b: Placed) =>
    Math.floor(a.at.getTime() / 1000) - Math.floor(b.at.getTime() / 1000) || a.id - b.id;

  function enter({ id, at }: StoredEvent, words: string): void {
    pending.set(id, { id, at, words });
    if (pending.size >= MAX_PENDING) flush();
  }

  function flush(): void {
    for (const entry of outdated.sort(inOrder)) index.remove(entry);
    for (const entry of [...pending.values()].sort(inOrder)) index.insert(entry, entry.words);
    reset();
  }

  function reset(): void {
    pending.clear();
    outdated.length = 0;
  }

  return {
    ...events,
    flush,
    reset,

    insert(event: StoredEvent, words: string): void {
      events.insert(event);
      enter(event, words);
    },

    update(event: StoredEvent, before: StoredEvent): void {
      events.update(event);
      const sameData = event.observation === before.observation && event.merged === before.merged;
      if (sameData && inOrder(event, before) === 0) return;
      if (!pending.has(event.id)) outdated.push(before);
      enter(event, indexedWords(event.kind, events.dataOf(event.id)));
    },
  };
}
