import { groupBy } from "@/domain/collections";
import type { Event } from "@/domain/events/event";
import type { History } from "@/domain/findings/history";
import type { HookDefinition } from "@/domain/hooks/hook";
import type { Trigger } from "@/domain/hooks/selection";
import type { SettingsVersion } from "@/domain/hooks/settings";
import type { Session } from "@/domain/sessions/session";
import { triggerOf } from "@/lib/claude/dispatch/trigger";
import { isInUse } from "@/lib/findings/analysis/recency";
import { weekBefore } from "@/lib/findings/analysis/recurring";
import type { DraftStep } from "@/lib/findings/rule";
import { hooksOf, originOf } from "./session-hooks";

/** What a rule looks for in the definitions of hooks. */
export interface Search {
  /** Names the flaw that a hook has, if it has one. Hooks that give one name are one finding. */
  flawOf(hook: HookDefinition, session: Session): string | undefined;
  /** Whether the flaw mattered to an event. */
  bearsOn(hook: HookDefinition, trigger: Trigger): boolean;
}

type Hooks = [HookDefinition, ...HookDefinition[]];

/** A flaw, as the latest session to have had it did. */
export interface FlawedHooks {
  identity: string;
  open: boolean;
  hooks: Hooks;
  session: Session;
  /** The version of the file that has it. */
  version: SettingsVersion;
  /** The latest events that it bore on, oldest first. */
  repeats: Event[];
  sessionIds: string[];
  lastAt: Date;
  ending: DraftStep;
}

/** So that a finding which stays open costs each turn the same. */
const SESSIONS_READ = 5;
const EVENTS_READ = 100;

/** The flaws in the hooks that the work tree's sessions have had. Those of any other hook are left to the lint. */
export function flawedHooks(history: History, from: Date | undefined, search: Search): FlawedHooks[] {
  const known = new Map<readonly HookDefinition[], Map<string | undefined, Hooks>>();
  function flawsOf(session: Session, at?: Date) {
    const hooks = hooksOf(history, session, at);
    const flaws = known.get(hooks) ?? groupBy(hooks, (hook) => search.flawOf(hook, session));
    known.set(hooks, flaws);
    return flaws;
  }

  /** A file that was written after a session is no part of its past. */
  const flawsAt = (session: Session, at?: Date) =>
    [...flawsOf(session, at)].flatMap(([identity, hooks]) => {
      const isThen = ({ file, event }: SettingsVersion) => file === hooks[0].file && (!at || event.at <= at);
      const version = identity && history.settings().findLast(isThen);
      return version ? { identity, hooks, session, version } : [];
    });

  /** The latest first. */
  function flawsIn(session: Session) {
    const { startedAt, lastEventAt } = session;
    const changes = history
      .settings()
      .flatMap(({ event: { at } }) => (startedAt < at && at <= lastEventAt ? at : []));
    return [startedAt, ...changes].sort((a, b) => +b - +a).flatMap((at) => flawsAt(session, at));
  }

  /** `sessions` are the most recent first. What was written into the project after them awaits the next. */
  function flawsAmong(sessions: readonly Session[]) {
    const awaiting = sessions.slice(0, 1).flatMap((session) => flawsAt(session));
    return [...sessions.flatMap(flawsIn), ...awaiting.filter(({ version }) => version.folder !== null)];
  }

  function eventsOf(identity: string, session: Session): Event[] {
    const kinds = flawsIn(session).flatMap((had) => (had.identity === identity ? had.hooks : []));
    const events = history.events([...new Set(kinds.map(({ event }) => event))], {
      sessionId: session.id,
      latest: EVENTS_READ,
    });
    const setting = {
      project: session.project ?? undefined,
      clientVersion: session.clientVersion ?? undefined,
    };
    return events.filter(({ kind, data, at }) =>
      flawsOf(session, at)
        .get(identity)
        ?.some((hook) => hook.event === kind && search.bearsOn(hook, triggerOf(kind, data, setting))),
    );
  }

  const found = flawsAmong(history.sessions(from).toSorted(byRecency));
  return Array.from(
    groupBy(found, ({ identity }) => identity),
    ([identity, [seen]]) => {
      // A session that is idle and not over is among those since `from`, though later ones may not be.
      const isIt = (flaw: typeof seen) => flaw.identity === identity;
      const flaw =
        flawsAmong(history.sessions(seen.session.lastEventAt).toSorted(byRecency)).find(isIt) ?? seen;
      const { hooks, session, version } = flaw;
      const lately = history.sessions(weekBefore(session.lastEventAt)).toSorted(byRecency);
      const had = lately.filter((one) => flawsIn(one).some(isIt)).slice(0, SESSIONS_READ);
      const repeats = had.flatMap((one) => eventsOf(identity, one)).sort((a, b) => +a.at - +b.at);

      // Of a hook that depends on how a session is started, the latest session to see its file has the last word.
      const seesIt = (one: Session) =>
        hooksOf(history, one).some((hook) => originOf(hook) === originOf(hooks[0]));
      const judges = [lately.find(seesIt) ?? session, ...had.filter((one) => isInUse(history, one))];
      const open = judges.some((one) => flawsOf(one).has(identity));
      const change = history.settings().findLast(({ file }) => file === version.file);
      return {
        ...flaw,
        open,
        repeats,
        sessionIds: had.map(({ id }) => id),
        lastAt: new Date(Math.max(+version.event.at, +session.startedAt, +(repeats.at(-1)?.at ?? 0))),
        ending: {
          text: "It has been mended since.",
          event: open || change === version ? undefined : change?.event,
        },
      };
    },
  );
}

const byRecency = (a: Session, b: Session) => +b.lastEventAt - +a.lastEventAt || a.id.localeCompare(b.id);
