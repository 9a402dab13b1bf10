import { and, between, eq, isNull } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { hookRuns } from "@/db/schema/hook-runs";
import { type Source, sources } from "@/domain/events/observation";
import type { FiredRun } from "@/domain/hooks/firing";

/** The recorder runs beside the other hooks, so it may note their event after they have answered. */
const LATE_MS = 2000;
/** A hook's default timeout. */
const LONGEST_MS = 600_000;
const MOST_RUNS = 500;

const hasSeen = (seenBy: number, source: Source) => (seenBy & (1 << sources.indexOf(source))) !== 0;

export function sourcesOf(db: Db, id: number): Source[] {
  const seenBy = db.select({ bits: events.seenBy }).from(events).where(eq(events.id, id)).get()?.bits ?? 0;
  return sources.filter((source) => hasSeen(seenBy, source));
}

const selectRuns = (db: Db) =>
  db
    .select({
      id: events.id,
      at: events.at,
      agentId: events.agentId,
      toolUseId: events.toolUseId,
      durationMs: events.durationMs,
      seenBy: events.seenBy,
      sessionId: hookRuns.sessionId,
      event: hookRuns.event,
      hook: hookRuns.hook,
      verdict: hookRuns.verdict,
    })
    .from(events)
    .crossJoin(hookRuns);

const isRun = eq(hookRuns.id, events.id);

const getRun = (db: Db, id: number) =>
  selectRuns(db)
    .where(and(isRun, eq(events.id, id)))
    .get();

type Run = NonNullable<ReturnType<typeof getRun>>;

const startOf = ({ at, durationMs }: Run) => +at - (durationMs ?? 0);

/** Events of the run's own tool call or, if it has none, of its own thread. */
const beside = ({ sessionId, toolUseId, agentId }: Run, kind: string, from: number, to: number) =>
  and(
    eq(events.sessionId, sessionId),
    eq(events.kind, kind),
    between(events.at, new Date(from), new Date(to)),
    toolUseId !== null
      ? eq(events.toolUseId, toolUseId)
      : agentId === null
        ? isNull(events.agentId)
        : eq(events.agentId, agentId),
  );

/** Returns the way to tell which event set off this run, or one near it. */
function triggersNear(db: Db, run: Run): (run: Run) => number | undefined {
  const candidates = db
    .select({ id: events.id, at: events.at })
    .from(events)
    .where(beside(run, run.event, startOf(run) - LONGEST_MS, +run.at + LONGEST_MS))
    .orderBy(events.at)
    .all();
  return (one) => {
    const distance = ({ at }: { at: Date }) => Math.abs(+at - startOf(one));
    // A transcript tells of a run when the slowest hook is done, which can be nearer to the next event.
    const earlier = hasSeen(one.seenBy, "tap") ? [] : candidates.filter(({ at }) => +at <= +one.at + 25);
    const possible = earlier.length > 0 ? earlier : candidates.filter(({ at }) => +at <= +one.at + LATE_MS);
    // They are in order of time, so the nearest is on one side of the start or the other.
    const next = possible.findIndex(({ at }) => +at >= startOf(one));
    const around = next < 0 ? possible.slice(-1) : possible.slice(Math.max(0, next - 1), next + 1);
    return around.sort((a, b) => distance(a) - distance(b))[0]?.id;
  };
}

/** The id of the event whose payload a hook was given. */
export function triggerOfRun(db: Db, id: number): number | undefined {
  const run = getRun(db, id);
  return run && triggersNear(db, run)(run);
}

/** A run and all the others that the same event set off. */
export function runsFiredWith(db: Db, id: number): FiredRun[] {
  const run = getRun(db, id);
  if (!run) return [];
  const near = (from: number, to: number) =>
    selectRuns(db)
      .where(and(beside(run, "hook.run", from, to), isRun, eq(hookRuns.event, run.event)))
      .orderBy(events.at)
      .limit(MOST_RUNS)
      .all();
  const triggerOf = triggersNear(db, run);
  const trigger = triggerOf(run);
  const belongs = (other: Run) =>
    run.toolUseId !== null ||
    (trigger === undefined
      ? Math.abs(startOf(other) - startOf(run)) < LATE_MS
      : triggerOf(other) === trigger);
  const reach = run.toolUseId === null ? 60_000 : LONGEST_MS;
  const others = [...near(startOf(run) - reach, +run.at - 1), ...near(+run.at, startOf(run) + LONGEST_MS)];
  const fired = [run, ...others.filter((other) => other.id !== id && belongs(other))];

  const isTapped = ({ seenBy }: Run) => hasSeen(seenBy, "tap");
  const first = Math.min(...fired.filter(isTapped).map(startOf));
  return fired
    .map((one) => {
      const { id, hook, verdict, durationMs } = one;
      return { id, hook, verdict, durationMs, startMs: isTapped(one) ? startOf(one) - first : null };
    })
    .sort((a, b) => (a.startMs ?? 0) - (b.startMs ?? 0) || a.id - b.id);
}
