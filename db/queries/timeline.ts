import { and, count, desc, eq, gt, inArray, lte, max, type SQLWrapper, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { DENIED_BY, type Outline } from "@/lib/events/timeline";

/** Each further page waits for a browser that is busy starting, so all but a freak session come in one. */
const PAGE = 150_000;
/** So many of the newest events bring their labels, which spares short sessions and live updates a request. */
const LABELLED = 1000;
/** Their labels name the lanes and bands. */
const namingKinds = ["UserPromptSubmit", "SubagentStart"];

/** An `OutlinePage` as JSON. SQLite writes it, which saves making an object of every row. */
export const outlinePageJson = (db: Db, sessionId: string, after: number, limit = PAGE): string =>
  db.transaction(() => {
    const ofSession = eq(events.sessionId, sessionId);
    const news = and(ofSession, gt(events.revision, after));
    const revisions = () => db.select({ revision: events.revision }).from(events).where(news);
    const pageEnd = revisions()
      .orderBy(events.revision)
      .limit(1)
      .offset(limit - 1)
      .get()?.revision;
    const unlabelled =
      revisions().orderBy(desc(events.revision)).limit(1).offset(LABELLED).get()?.revision ?? 0;

    const { id, revision, at, kind, agentId, tool, toolUseId, failed, durationMs } = events;
    // Two more always come along: an empty one, which decides whether a reply has a row, and a denial.
    const label = sql`iif(${revision} > ${unlabelled} or ${inArray(kind, namingKinds)} or ${events.label} = '' or ${events.label} glob ${`${DENIED_BY}*`}, ${events.label}, null)`;
    const fields: Record<keyof Outline, SQLWrapper> = {
      id,
      revision,
      at,
      kind,
      agentId,
      tool,
      toolUseId,
      failed,
      durationMs,
      label,
    };
    const columns = Object.entries(fields).map(([name, field]) => sql`${name}, json_group_array(${field})`);

    const page = db
      .select({ columns: sql<string>`json_object(${sql.join(columns, sql`, `)})`, last: max(revision) })
      .from(events)
      .where(and(news, pageEnd === undefined ? undefined : lte(revision, pageEnd)))
      .get();
    const total =
      pageEnd === undefined ? db.select({ total: count() }).from(events).where(ofSession).get()?.total : null;
    return `{"revision":${page?.last ?? after},"total":${total},"columns":${page?.columns}}`;
  });

export const labelsOf = (db: Db, ids: number[]) =>
  db.select({ id: events.id, label: events.label }).from(events).where(inArray(events.id, ids)).all();
