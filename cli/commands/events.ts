import { caughtUp } from "@/cli/context";
import { type ListOptions, listCommand } from "@/cli/list";
import { flushed, say, sayJson, warn } from "@/cli/output";
import type { Db } from "@/db/open";
import { type EventFilter, eventsAfter, lastEventId, listEvents } from "@/db/queries/events";
import { findSessionId, getSession } from "@/db/queries/sessions";
import type { Event } from "@/domain/events/event";
import { digestOf } from "@/domain/kinds";
import { oneLine, shortId } from "@/domain/text/format";
import { runNamer } from "@/lib/actions/hooks/name-runs";
import { follow } from "@/lib/runtime/follow";

interface Options extends ListOptions {
  session?: string;
  kind?: string;
  follow?: boolean;
}

const PAGE = 500;

export const eventsCommand = listCommand("events", "list events in the order in which they happened")
  .option("--session <id>", "only this session's")
  .option("--kind <kind>", "only this kind, such as PreToolUse or stop.block")
  .option("--follow", "go on printing events as they are recorded")
  .action(async (options: Options) => {
    const context = await caughtUp(options);
    const { db } = context;
    const filter: EventFilter = {
      project: options.project,
      sessionId: options.session === undefined ? undefined : sessionIdOf(db, options.session, options),
      kinds: options.kind === undefined ? undefined : [options.kind],
    };
    const printRow = tablePrinter();
    function print(events: Event[]): void {
      const name = runNamer(context);
      for (const event of events) {
        if (options.json) sayJson(event);
        else printRow(event, event.kind === "hook.run" ? name(event).label : undefined);
      }
    }

    // Whatever is recorded while the past is being printed is left for `follow`, which goes by id.
    let last = lastEventId(db);
    let printed = 0;
    for (let cursor: string | null | undefined; cursor !== null; await flushed()) {
      const page = listEvents(db, { ...filter, cursor, limit: PAGE });
      const past = page.items.filter(({ id }) => id <= last);
      print(past);
      printed += past.length;
      cursor = page.next;
    }

    if (options.follow) {
      let reported: string | null = null;
      follow(context, context, ({ recordingError }) => {
        if (recordingError && recordingError !== reported) warn(`hookscope: ${recordingError}`);
        reported = recordingError;
        const news = eventsAfter(db, last, filter, -1);
        print(news);
        last = news.at(-1)?.id ?? last;
      });
    } else if (printed === 0 && !options.json) say("No events.");
  });

/** One may follow a session that has not begun, by its whole id. */
function sessionIdOf(db: Db, id: string, { follow }: Options): string {
  const awaited = follow && id.length >= 32 && !getSession(db, id);
  return awaited ? id : findSessionId(db, id);
}

/** The columns have fixed widths, since the rows to come cannot be measured. */
function tablePrinter(): (event: Event, label?: string) => void {
  const line = (id: string, time: string, session: string, kind: string, detail: string) =>
    say([id.padEnd(7), time.padEnd(24), session.padEnd(8), kind.padEnd(19), detail].join("  ").trimEnd());
  let headed = false;
  return ({ id, at, sessionId, kind, data }, given) => {
    if (!headed) line("ID", "TIME", "SESSION", "KIND", "DETAIL");
    headed = true;
    const { tool, label } = digestOf(kind, data);
    const detail = oneLine(`${tool ?? ""} ${given ?? label}`, 100);
    line(String(id), at.toISOString(), oneLine(shortId(sessionId ?? "-")), oneLine(kind), detail);
  };
}
