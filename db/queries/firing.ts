import { and, asc, between, desc, eq, inArray, isNull, or, type SQL } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { type Source, sources } from "@/domain/events/observation";
import { isCustom, isOwnKind } from "@/domain/kinds";

/** The recorder runs beside the other hooks, so it may note their event after they have answered. */
const LATE_MS = 2000;
/** File times come from a coarser clock than the client's. */
const EARLY_MS = 25;
/** A hook's default timeout. */
const LONGEST_MS = 600_000;
/** On either side of an event. */
const MOST_ANSWERS = 500;

const callEvents = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];
const stopOutcomes = ["stop.block", "stop.override", "hijack.prevented"];

/** The model waits for the hooks of these, so no reply of its can come between one and them. */
const isBetweenReplies = (event: string) => event === "UserPromptSubmit" || event.endsWith("Stop");

const isAnswer = (kind: string) => kind === "hook.run" || stopOutcomes.includes(kind);

export const isPartOfFiring = ({ kind, sessionId }: Pick<Head, "kind" | "sessionId">) =>
  sessionId !== null && (isAnswer(kind) || !(isOwnKind(kind) || isCustom(kind)));

const { id, at, kind, sessionId, agentId, tool, toolUseId, durationMs, seenBy, likeness } = events;

const heads = (db: Db) =>
  db.select({ id, at, kind, sessionId, agentId, tool, toolUseId, durationMs, seenBy, likeness }).from(events);

const getHead = (db: Db, eventId: number) => heads(db).where(eq(id, eventId)).get();

/** An event without its data. */
export type Head = NonNullable<ReturnType<typeof getHead>>;

export const hasSeen = (head: Pick<Head, "seenBy">, source: Source) =>
  (head.seenBy & (1 << sources.indexOf(source))) !== 0;

export function sourcesOf(db: Db, eventId: number): Source[] {
  const head = getHead(db, eventId);
  return sources.filter((source) => head && hasSeen(head, source));
}

export const startOf = (head: Head) => +head.at - (head.durationMs ?? 0);

/** The client's event that this is, or answers. A run's likeness is its event. */
function eventOf(head: Head): string {
  if (head.kind === "hook.run") return head.likeness ?? "";
  if (stopOutcomes.includes(head.kind)) return head.agentId === null ? "Stop" : "SubagentStop";
  return head.kind;
}

const inSession = (head: Head) => eq(sessionId, head.sessionId ?? "");
const inThread = (head: Head) =>
  and(inSession(head), head.agentId === null ? isNull(agentId) : eq(agentId, head.agentId));
const during = (from: number, to: number) => between(at, new Date(from), new Date(to));

/** The events of one tool call, in the order in which they happened. */
export function eventsOfCall(db: Db, head: Head): Head[] {
  const keys = callEvents.map((event) => `${event}:${head.toolUseId}`);
  const found = heads(db).where(and(inSession(head), inArray(events.key, keys)));
  return head.toolUseId === null ? [] : found.all().sort((a, b) => +a.at - +b.at);
}

/** Whether the user or the model had called on any skill or command by then. */
export function hasUsedSkills(db: Db, session: string, by: Date): boolean {
  const has = (...conditions: SQL[]) =>
    heads(db)
      .where(and(eq(sessionId, session), during(0, +by), ...conditions))
      .limit(1)
      .get() !== undefined;
  return has(eq(kind, "UserPromptExpansion")) || has(eq(kind, "PreToolUse"), eq(tool, "Skill"));
}

/** Returns the way to tell which event an answer is to, for this one and those near it. */
function triggersNear(db: Db, head: Head): (answer: Head) => Head | undefined {
  const event = eventOf(head);
  const near = (wanted: string) =>
    heads(db)
      .where(and(inThread(head), eq(kind, wanted), during(+head.at - LONGEST_MS, +head.at + LONGEST_MS)))
      .orderBy(at)
      .all();
  const triggers = near(event);
  const replies = isBetweenReplies(event) ? near("model.reply").map((reply) => +reply.at) : [];

  return (answer) => {
    if (answer.toolUseId !== null && callEvents.includes(event))
      return eventsOfCall(db, answer).find((one) => one.kind === event);
    const from = (replies.findLast((time) => time < +answer.at) ?? 0) - EARLY_MS;
    const next = replies.find((time) => time > +answer.at);
    // With no payload, a Stop has the time of its summary, which waits for the slowest hook.
    const to = event.endsWith("Stop") ? (next ?? Infinity) : +answer.at + LATE_MS;
    const possible = triggers.filter((trigger) => from <= +trigger.at && +trigger.at <= to);
    // A transcript tells of a run when the slowest hook is done, which can be nearer to the next event.
    const earlier = hasSeen(answer, "tap") ? [] : possible.filter((one) => +one.at <= +answer.at + EARLY_MS);
    const distance = (trigger: Head) => Math.abs(+trigger.at - startOf(answer));
    return (earlier.length > 0 ? earlier : possible).sort((a, b) => distance(a) - distance(b))[0];
  };
}

/** The id of the event whose payload a hook was given. */
export function triggerOfRun(db: Db, runId: number): number | undefined {
  const run = getHead(db, runId);
  return run && triggersNear(db, run)(run)?.id;
}

function answersNear(db: Db, head: Head): Head[] {
  const event = eventOf(head);
  const isOfCall = head.toolUseId !== null && callEvents.includes(event);
  const place = isOfCall
    ? or(eq(toolUseId, head.toolUseId ?? ""), and(isNull(toolUseId), inThread(head)))
    : inThread(head);
  const near = (wanted: SQL | undefined) => {
    const side = (window: SQL, order: typeof asc) =>
      heads(db)
        .where(and(inSession(head), wanted, window, place))
        .orderBy(order(at))
        .limit(MOST_ANSWERS)
        .all();
    return [
      ...side(during(+head.at - LONGEST_MS, +head.at - 1), desc),
      ...side(during(+head.at, +head.at + LONGEST_MS), asc),
    ];
  };
  const runs = near(and(eq(kind, "hook.run"), eq(likeness, event)));
  return event.endsWith("Stop") ? [...runs, ...near(inArray(kind, stopOutcomes))] : runs;
}

export interface LoggedFiring {
  event: string;
  /** The event that was asked about. */
  asked: Head;
  /** Undefined for an event that leaves no row in a transcript, and was not recorded. */
  trigger: Head | undefined;
  /** The runs and, of a Stop, what came of it, in the order in which they ended. */
  answers: Head[];
}

/** The events that make up a firing, given any one of them. */
export function findFiring(db: Db, eventId: number): LoggedFiring | undefined {
  const asked = getHead(db, eventId);
  if (!asked) return undefined;
  const triggerOf = triggersNear(db, asked);
  const trigger = isAnswer(asked.kind) ? triggerOf(asked) : asked;
  const isAlongside = (other: Head) =>
    asked.toolUseId === other.toolUseId &&
    (asked.toolUseId !== null || Math.abs(startOf(other) - startOf(asked)) < LATE_MS);
  const belongs = (other: Head) =>
    other.id === asked.id || (triggerOf(other)?.id === trigger?.id && (trigger || isAlongside(other)));
  const answers = answersNear(db, asked).filter(belongs);
  return {
    event: eventOf(asked),
    asked,
    trigger,
    answers: answers.sort((a, b) => +a.at - +b.at || a.id - b.id),
  };
}
