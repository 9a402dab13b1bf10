import type { Db } from "@/db/open";
import type { Event, EventOf } from "@/domain/events/event";
import type { History, Narrowing } from "@/domain/findings/history";
import { definitionsOf } from "@/domain/hooks/definitions";
import { filesFor, hooksAt, latestOf, type SettingsVersion } from "@/domain/hooks/settings";
import { dataOf } from "@/domain/kinds";
import { getEvent, lastPayload, listEventRows, listEvents, replyTokens } from "./events";
import { findingsFrom } from "./findings";
import { latestRuns, listHookAnswers, listHookScripts, listHookTallies } from "./hook-runs";
import { listLoops } from "./loops";
import { listMentions } from "./mentions";
import { getSession, listSessions, sessionsActiveSince } from "./sessions";
import { listSettingsVersions } from "./settings";
import { listSnapshots } from "./snapshots";
import { listTaskVersions, sessionsOfList } from "./tasks";
import { worktreesInside } from "./worktrees";

/** Call it inside a transaction, which is what keeps the past still. */
export function historyOf(db: Db, worktree: string, now: Date, examinedUntil?: Date): History {
  const filter = (kinds: readonly string[], narrowing: Narrowing = {}) => ({
    ...narrowing,
    kinds,
    worktree: narrowing.sessionId || narrowing.sessionIds ? undefined : worktree,
  });

  let versions: SettingsVersion[] | undefined;
  function settings() {
    versions ??= listSettingsVersions(db, worktree);
    return versions;
  }

  return {
    worktree,
    now,
    loops: listLoops(db, { worktree }),
    tasks: () => listTaskVersions(db, { worktree }),
    hookTallies: (narrowing) => listHookTallies(db, { ...narrowing, worktree }),
    hookRuns: (tallies, limit) => latestRuns(db, tallies, limit),
    hookAnswers: (narrowing) => listHookAnswers(db, narrowing),
    hookScripts: () => listHookScripts(db, worktree),
    loopStart({ id, startedAt }) {
      const [from, to] = [-1000, 1000].map((ms) => new Date(+startedAt + ms));
      const starts = listEvents(db, { kinds: ["loop.start"], from, to }).items.map(typed<"loop.start">);
      return starts.find(({ data }) => data.loopId === id);
    },
    usersOfList: (list) => sessionsOfList(db, list).flatMap(({ id }) => getSession(db, id) ?? []),
    snapshots: (name, sessionIds) => listSnapshots(db, name, sessionIds ? { sessionIds } : { worktree }),
    innerWorktrees: () => worktreesInside(db, worktree),
    settings,
    hooks: (project) => definitionsOf(filesFor(latestOf(settings()), project)),
    hooksOf: (session, at) => hooksAt(settings(), session, at),
    sessions: (activeSince) =>
      activeSince ? sessionsActiveSince(db, worktree, activeSince) : listSessions(db, { worktree }).items,
    session: (id) => getSession(db, id),
    events: <Kind extends string>(kinds: readonly Kind[], narrowing?: Narrowing) =>
      listEvents(db, filter(kinds, narrowing)).items.map(typed<Kind>),
    rows: (kinds, narrowing) => listEventRows(db, filter(kinds, narrowing)).items,
    search: (probes, narrowing) => listMentions(db, probes, narrowing),
    examined: (kind, from) =>
      examinedUntil && { until: examinedUntil, findings: findingsFrom(db, worktree, kind, from) },
    replyTokens: (sessionId, from, to) => replyTokens(db, sessionId, from, to),
    lastPayload: (sessionId) => lastPayload(db, sessionId),
    event<Kind extends string>(kind: Kind, id: number) {
      const event = getEvent(db, id);
      return event?.kind === kind ? typed<Kind>(event) : undefined;
    },
  };
}

const typed = <Kind extends string>(event: Event) =>
  ({ ...event, data: dataOf(event.kind, event.data) }) as EventOf<Kind>;
