import {
  and,
  asc,
  type Column,
  count,
  desc,
  eq,
  gt,
  inArray,
  lte,
  notBetween,
  or,
  type SQLWrapper,
  sql,
} from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { hookRuns } from "@/db/schema/hook-runs";
import { sources } from "@/domain/events/observation";
import { type Fingerprint, MOVABLE_KINDS, type Outline } from "@/domain/events/timeline";

/** Each further page waits for a browser that is busy starting, so all but a freak session come in one. */
const PAGE = 150_000;
/** So many events at each end bring their labels, which spares a first screen and a live update a request. */
const LABELLED = 1000;
/** How long before its start a subagent may have been asked for. */
const ASKED_WITHIN_MS = 3_600_000;

/** A join would look every event up. The names are spelt out, since Drizzle drops a lone table's from a selection. */
const ofRun = ({ name }: Column) =>
  sql`iif(${events.kind} = 'hook.run', (select ${sql.identifier(name)} from ${hookRuns} where hook_runs.id = events.id), null)`;

/**
 * What a subagent was started for. Only its transcript has its prompt, in the first or the last observation of its
 * start, and the prompt leads to the call that describes the task in a few words.
 */
const subagentTask = sql`(
  select substr(coalesce((
    select call.label from events call join observations asked on asked.seq = call.observation
    where call.session_id = events.session_id and call.kind = 'PreToolUse' and call.tool in ('Agent', 'Task')
      and call.at between events.at - ${ASKED_WITHIN_MS} and events.at + 1000
      and asked.data ->> '$.tool_input.prompt' = seen.data ->> 'prompt'
    order by call.at desc limit 1
  ), seen.data ->> 'prompt'), 1, 200)
  from observations seen where seen.seq in (events.id, events.revision) and seen.data ->> 'prompt' <> ''
)`;

/** Another's export of the same variable is known from the scan alone. */
const setsUp = sql`case ${events.kind}
  when 'session.setup' then 1
  when 'env.export' then ${events.seenBy} <> ${1 << sources.indexOf("scan")}
    and (${events.label} glob 'CLAUDE_SESSION_DIR=*' or ${events.label} glob 'CLAUDE_SESSION_ID=*')
  else 0 end`;

function fingerprintOf(db: Db, sessionId: string): Fingerprint {
  const ofSession = eq(events.sessionId, sessionId);
  const first = db
    .select({ id: events.id })
    .from(events)
    .where(ofSession)
    .orderBy(events.at, events.id)
    .limit(1)
    .get();
  const movable = db
    .select({ count: count() })
    .from(events)
    .where(and(ofSession, inArray(events.kind, MOVABLE_KINDS)))
    .get();
  return { firstId: first?.id ?? null, movable: movable?.count ?? 0 };
}

/** An `OutlinePage` as the bytes of its JSON. SQLite writes them, which saves making an object of every row. */
export const outlinePageJson = (db: Db, sessionId: string, after: number, limit = PAGE) =>
  db.transaction(() => {
    const { id, revision, at, kind, agentId, tool, toolUseId, failed, durationMs } = events;
    const news = and(eq(events.sessionId, sessionId), gt(revision, after));
    const nth = (order: typeof asc, offset: number) =>
      db.select({ revision }).from(events).where(news).orderBy(order(revision)).limit(1).offset(offset).get()
        ?.revision;
    const pageEnd = nth(asc, limit - 1);

    // Two always come along: a prompt's names its band, and an empty one decides whether a reply has a row.
    const isLabelled = or(
      notBetween(revision, nth(asc, LABELLED) ?? 0, nth(desc, LABELLED) ?? 0),
      eq(kind, "UserPromptSubmit"),
      eq(events.label, ""),
    );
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
      hookEvent: ofRun(hookRuns.event),
      effect: ofRun(hookRuns.effect),
      setsUp,
      label: sql`case when ${kind} = 'SubagentStart' then coalesce(${subagentTask}, ${events.label})
        when ${isLabelled} then ${events.label} end`,
    };
    const columns = Object.entries(fields).map(([name, field]) => sql`${name}, json_group_array(${field})`);
    const json = sql<Buffer<ArrayBuffer>>`cast(json_object(
      'revision', coalesce(max(${revision}), cast(${after} as integer)),
      'fingerprint', json(${JSON.stringify(pageEnd === undefined ? fingerprintOf(db, sessionId) : null)}),
      'columns', json_object(${sql.join(columns, sql`, `)})
    ) as blob)`;

    return db
      .select({ json })
      .from(events)
      .where(and(news, pageEnd === undefined ? undefined : lte(revision, pageEnd)))
      .get()?.json;
  });

export const labelsOf = (db: Db, ids: number[]) =>
  db
    .select({ id: events.id, kind: events.kind, label: events.label })
    .from(events)
    .where(inArray(events.id, ids))
    .all();
