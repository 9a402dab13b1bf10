import { groupBy, memoized, sum } from "@/domain/collections";
import type { Event, EventOf, EventRow } from "@/domain/events/event";
import type { Snapshot, SnapshotName } from "@/domain/events/snapshot";
import { type History, type Narrowing, SEARCH_REACH } from "@/domain/findings/history";
import { definitionsOf } from "@/domain/hooks/definitions";
import type { HookScript, TallyKey } from "@/domain/hooks/run";
import { filesFor, hooksAt, latestOf, type SettingsVersion } from "@/domain/hooks/settings";
import { answerFigures, tallyOf } from "@/domain/hooks/tally";
import { dataOf, searchTextOf } from "@/domain/kinds";
import type { Loop } from "@/domain/loops/loop";
import { isOpening } from "@/domain/loops/openings";
import { isOver, type Session } from "@/domain/sessions/session";
import type { TaskVersion } from "@/domain/sessions/task";
import { baseName } from "@/domain/text/format";
import { indexable } from "@/domain/text/words";
import { runRowOf } from "@/lib/claude/dispatch/measure";

export type PastEvent = Event & EventRow;

/** What the database would hold, in arrays that have the oldest first. */
export interface Past {
  sessions: Session[];
  events: PastEvent[];
  loops: Loop[];
  tasks: TaskVersion[];
  settings: SettingsVersion[];
  hookScripts: HookScript[];
  snapshots: { [Name in SnapshotName]: Snapshot<Name>[] };
}

/** The counterpart of db/queries/history.ts. */
export function historyOf(past: Past, worktree: string, now: Date): History {
  const session = (id: string | null) => past.sessions.find((session) => session.id === id);
  const isHere = ({ sessionId }: { sessionId: string | null }) => session(sessionId)?.worktree === worktree;
  const rows = (kinds: readonly string[], narrowing: Narrowing = {}) =>
    past.events
      .filter(
        (event) =>
          kinds.includes(event.kind) && (narrowing.sessionId || isHere(event)) && matches(event, narrowing),
      )
      .slice(-(narrowing.latest ?? Infinity));
  const events = <Kind extends string>(kinds: readonly Kind[], narrowing?: Narrowing) =>
    rows(kinds, narrowing).map(typed<Kind>);
  const runs = events(["hook.run"]).map(({ id, at, sessionId, data }) =>
    runRowOf({ id, at, sessionId: sessionId ?? "" }, data),
  );

  const indexOf = memoized(
    ({ kind, data }: PastEvent) =>
      new Set(
        indexable(searchTextOf(kind, data))
          .toLowerCase()
          .split(/[^a-z\d\x80-\uffff]+/),
      ),
  );

  return {
    worktree,
    now,
    rows,
    events,
    session,
    sessions: (activeSince) =>
      past.sessions
        .filter((session) => session.worktree === worktree)
        .filter(({ status, lastEventAt }) => !activeSince || !isOver(status) || lastEventAt >= activeSince),
    search(probes, { kinds, tools, sessionId, to }) {
      const from = new Date(+to - SEARCH_REACH.ms);
      return past.events
        .filter((event) => kinds.includes(event.kind) && matches(event, { sessionId, from, to }))
        .filter(({ tool }) => !tools || tool === null || tools.includes(tool))
        .filter((event) =>
          probes.some((words) => words.length > 0 && words.every((word) => indexOf(event).has(word))),
        )
        .filter(
          (_, nth, { length }) => nth < SEARCH_REACH.atEachEnd || nth >= length - SEARCH_REACH.atEachEnd,
        );
    },
    examined: () => undefined,
    replyTokens: (sessionId, from, to) =>
      sum(rows(["model.reply"], { sessionId, from, to }).map(({ tokens }) => tokens)),
    event: <Kind extends string>(kind: Kind, id: number) =>
      past.events.filter((event) => event.id === id && event.kind === kind).map(typed<Kind>)[0],
    lastPayload: (id) =>
      past.events.findLast(({ sessionId, kind }) => sessionId === id && /^[A-Z]/.test(kind)),
    innerWorktrees: () =>
      past.sessions.flatMap((other) => (other.worktree?.startsWith(`${worktree}/`) ? other.worktree : [])),
    snapshots: (name, sessionIds) =>
      past.snapshots[name].filter((seen) => sessionIds?.includes(seen.sessionId) ?? isHere(seen)),

    loops: past.loops.filter((loop) => loop.worktree === worktree),
    loopStart: ({ id }) =>
      past.events
        .filter(({ kind, data }) => kind === "loop.start" && data.loopId === id)
        .map(typed<"loop.start">)[0],

    tasks: () => past.tasks,
    usersOfList: (list) => past.sessions.filter(({ id }) => id === list),

    settings: () => past.settings,
    hooks: (project) => definitionsOf(filesFor(latestOf(past.settings), project)),
    hooksOf: (session, at) => hooksAt(past.settings, session, at),
    hookScripts: () => past.hookScripts,
    hookRuns: (tallies, limit) => runs.filter((run) => tallies.map(keyOf).includes(keyOf(run))).slice(-limit),
    hookAnswers: ({ sessionId, having, from }) =>
      runs
        .filter((run) => run.sessionId === sessionId && (!from || run.at >= from))
        .filter((run) => tallyOf(run, [run])[answerFigures[having]] > 0),
    // Leaving out the sessions whose hooks are quick only saves the rules work, so all are given.
    hookTallies: ({ having, event, from, verdicts, sessionIds }) =>
      Array.from(groupBy(runs, keyOf).values(), (same) => tallyOf(same[0], same))
        .filter(
          ({ verdict, sessionId }) =>
            (verdicts?.includes(verdict) ?? true) && (sessionIds?.includes(sessionId) ?? true),
        )
        .filter((tally) => !having || tally[answerFigures[having]] > 0)
        .filter((tally) => (!event || tally.event === event) && (!from || tally.lastAt >= from))
        .sort((a, b) => +a.lastAt - +b.lastAt),
  };
}

const typed = <Kind extends string>(event: Event) =>
  ({ ...event, data: dataOf(event.kind, event.data) }) as EventOf<Kind>;

const matches = (
  row: EventRow,
  { sessionId, sessionIds, tools, mentioning, openings, fileNames, failed, from, to }: Narrowing,
) =>
  (sessionId === undefined || row.sessionId === sessionId) &&
  (!sessionIds || sessionIds.includes(row.sessionId ?? "")) &&
  (!fileNames || fileNames.includes(baseName(row.file ?? ""))) &&
  (!tools || tools.includes(row.tool ?? "")) &&
  (!mentioning || mentioning.some((word) => row.label.toLowerCase().includes(word.toLowerCase()))) &&
  (!openings || isOpening(row)) &&
  (failed === undefined || row.failed === failed) &&
  (!from || row.at >= from) &&
  (!to || row.at <= to);

const keyOf = ({ sessionId, event, hook, via, tool, verdict }: TallyKey) =>
  [sessionId, event, hook, via, tool, verdict].join("\0");
