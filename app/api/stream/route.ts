import * as z from "zod";
import { eventFilter, eventQuery, route } from "@/app/api/query";
import { eventsAfter, lastEventId } from "@/db/queries/events";

const streamQuery = eventQuery.extend({
  after: z.coerce.number().int().min(0).optional(),
  only: z.literal("changes").optional(),
});

const PAGE = 200;

/**
 * Each new event as a message with its id, so that `Last-Event-ID` resumes with no gap, and a `change`
 * whenever anything in the database has changed. It is pulled, so a slow reader holds nothing in memory.
 */
export const GET = route(streamQuery, (host, { after, only, ...query }, request) => {
  const filter = eventFilter(host.db, query);
  const resumeFrom = /^\d+$/.exec(request.headers.get("Last-Event-ID") ?? "")?.[0];
  let last = Number(resumeFrom ?? after ?? lastEventId(host.db));

  let { db } = host;
  let changed = true;
  let wake = () => {};
  const unsubscribe = host.subscribe(() => {
    changed = true;
    wake();
  });

  const messages = new ReadableStream<string>({
    start: (stream) => stream.enqueue("retry: 1000\n\n"),
    async pull(stream) {
      if (!changed) await new Promise<void>((resolve) => (wake = resolve));
      // A new database counts its ids from the start.
      if (db !== host.db) [db, last] = [host.db, 0];
      const events = only ? [] : eventsAfter(db, last, filter, PAGE);
      for (const event of events) stream.enqueue(`id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`);
      last = events.at(-1)?.id ?? last;
      changed = events.length === PAGE;
      // With the id, a reader that has had no event yet also resumes from where it was.
      if (!changed) stream.enqueue(`event: change\nid: ${last}\ndata: {}\n\n`);
    },
    cancel: unsubscribe,
  });

  return new Response(messages.pipeThrough(new TextEncoderStream()), {
    headers: { "Content-Type": "text/event-stream", "Cache-Control": "no-cache, no-transform" },
  });
});
