import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { openLock } from "@/db/lock";
import { toFinding } from "@/db/queries/findings";
import { forwardReader } from "@/db/queries/forward";
import { revisionOf } from "@/db/queries/watch";
import { isImported } from "@/domain/sessions/session";
import { hashId } from "@/domain/text/hash";
import type { Context } from "@/lib/runtime/context";
import type { Courier } from "./courier";
import { type Cursor, markAt, readCursor, saveCursor } from "./cursor";
import { eventSpans, spanKinds } from "./event-spans";
import { findingRef, findingSpans } from "./finding-spans";
import type { Span } from "./span";

export interface ForwardOptions {
  /** The destination's. */
  key: string;
  content: boolean;
  /** Sends a turn or a call that is still running as it stands, since there may be no later chance. */
  unfinished: boolean;
}

const PAGE = { events: 1000, findings: 50 };
/** Well under the 1 MB that proxies allow by default, though each format adds to it. */
const REQUEST_CHARS = 250_000;
const RECENT_SPANS = 2000;

/** Sends what a destination has not had. Only a page is in memory at a time, and the cursor moves after each. */
export function createForwarder(
  { db, home }: Pick<Context, "db" | "home">,
  courier: Courier,
  { key, content, unfinished }: ForwardOptions,
) {
  mkdirSync(home.forward, { recursive: true, mode: 0o700 });
  const path = join(home.forward, `${key}.json`);
  const lock = openLock(join(home.forward, `${key}.lock`));
  const reader = forwardReader(db);
  const source = { db, reader, home: home.root, content };
  /** Another process may write, or rebuild, between any two queries. */
  const atOneMoment = <Result>(read: () => Result) => db.$client.transaction(read)();
  let cursor: Cursor;
  let examined: string | undefined;

  function move(change: Partial<Cursor>): void {
    cursor = { ...cursor, ...change };
    saveCursor(path, cursor);
  }

  /** Delivers those that have not lately gone as they are, and then moves the cursor. */
  async function send(spans: Span[], change: Partial<Cursor>): Promise<void> {
    const known = new Set(cursor.recent);
    const requests: { spans: Span[]; hashes: string[]; chars: number }[] = [];
    for (const span of spans) {
      const text = JSON.stringify(span);
      const hash = hashId(text);
      if (known.has(hash)) continue;
      known.add(hash);
      let request = requests.at(-1);
      if (!request || request.chars + text.length > REQUEST_CHARS) {
        request = { spans: [], hashes: [], chars: 0 };
        requests.push(request);
      }
      request.spans.push(span);
      request.hashes.push(hash);
      request.chars += text.length;
    }
    for (const request of requests) {
      await courier.deliver(request.spans);
      const recent = [...cursor.recent, ...request.hashes].slice(-RECENT_SPANS);
      move(request === requests.at(-1) ? { ...change, recent } : { recent });
    }
    if (JSON.stringify({ ...cursor, ...change }) !== JSON.stringify(cursor)) move(change);
  }

  /** The spans of these events that are ready, and what is open once they have gone. */
  function draft(ids: number[]): { spans: Span[]; open: Cursor["open"] } {
    const { draftOf, isToSend } = eventSpans(source);
    const open = new Map(cursor.open);
    const spans = ids.flatMap((id) => {
      const sent = open.get(id) ?? null;
      open.delete(id);
      const event = reader.event(id);
      if (!event || !isToSend(event)) return [];
      const { span, state } = draftOf(event);
      if (state === "final" && sent === null) return span;
      const hash = state === "running" && !unfinished ? sent : hashId(JSON.stringify(span));
      if (state !== "final") open.set(id, hash);
      return hash === sent ? [] : span;
    });
    return { spans, open: [...open] };
  }

  async function sendOpen(): Promise<void> {
    for (const page of pagesOf(cursor.open, PAGE.events)) {
      const ids = page.map(([id]) => id);
      const { spans, open } = atOneMoment(() => draft(ids));
      await send(spans, { open });
    }
  }

  async function sendEvents(upTo: number): Promise<void> {
    for (;;) {
      const page = atOneMoment(() => {
        const revised = reader.revised(cursor.seq, upTo, PAGE.events);
        const seq = revised.at(-1)?.revision;
        const ids = revised.filter(({ kind }) => spanKinds.includes(kind)).map(({ id }) => id);
        return seq === undefined ? undefined : { ...draft(ids), seq, mark: markAt(reader, seq) };
      });
      if (!page) return;
      const { spans, ...change } = page;
      await send(spans, change);
    }
  }

  async function sendFindings(): Promise<void> {
    const revision = revisionOf(db);
    if (revision === examined) return;
    const accepted = new Set(cursor.findings);
    const spanIdOf = (state: Parameters<typeof findingRef>[1]) => findingRef(home.root, state).spanId;
    const states = reader.findingStates().filter(({ project }) => !isImported(project));
    const news = states.filter((state) => !accepted.has(spanIdOf(state))).map(({ id }) => id);
    let sent = states.map(spanIdOf).filter((spanId) => accepted.has(spanId));
    for (const ids of pagesOf(news, PAGE.findings)) {
      const findings = reader.findings(ids).map(toFinding);
      const spans = atOneMoment(() => findings.flatMap((finding) => findingSpans(source, finding)));
      sent = [...sent, ...findings.map(spanIdOf)];
      await send(spans, { findings: sent });
    }
    examined = revision;
  }

  return {
    /** The end of the log, as `forward` takes it. */
    head: reader.head,

    /** Forwarders to one destination take turns, and each goes on from where the last stopped. */
    async forward(upTo: number): Promise<void> {
      await courier.waitFor(lock.tryAcquire);
      try {
        cursor = readCursor(path, reader);
        // Findings go first: they matter most, and a long backlog may be cut short.
        await sendFindings();
        await sendOpen();
        await sendEvents(upTo);
      } finally {
        lock.release();
      }
    },
  };
}

const pagesOf = <Item>(items: Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, page) =>
    items.slice(page * size, (page + 1) * size),
  );
