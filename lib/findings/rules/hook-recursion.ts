import { unique } from "@/domain/collections";
import type { EventOf } from "@/domain/events/event";
import type { History } from "@/domain/findings/history";
import { isOver } from "@/domain/sessions/session";
import { shortId } from "@/domain/text/format";
import { selectHooks } from "@/lib/claude/dispatch/select";
import { triggerOf } from "@/lib/claude/dispatch/trigger";
import { RECURSION_FIX } from "@/lib/claude/hook-code/describe";
import { adviceFor } from "@/lib/findings/analysis/hooks/advice";
import {
  type Author,
  authorAmong,
  capitalised,
  culpritOf,
  definitionsNow,
  placeFacts,
} from "@/lib/findings/analysis/hooks/authors";
import { hooksOf } from "@/lib/findings/analysis/hooks/session-hooks";
import { activeSessionIds } from "@/lib/findings/analysis/recency";
import { recurring, sinceThen } from "@/lib/findings/analysis/recurring";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookRecursion: Rule = {
  kind: "hook-recursion",
  title: "Hook recursion",
  severity: "error",
  alarms: true,
  content: "none",
  manual: {
    meaning:
      "A hook started Claude Code, as with `claude -p`, and that session ran the same hook, which started another. " +
      "Each one costs tokens, and Claude Code sets no limit.",
    advice: "Give the inner `claude` the option `--settings '{\"disableAllHooks\":true}'`.",
  },
  find,
  affected: sinceThen,
};

/** A session's start, from a hook of another. */
type Start = EventOf<"session.nested">;

const STARTS_TOLD = 6;

const startsFrom = (history: History, from?: Date) =>
  history.events(["session.nested"], from && { from, sessionIds: activeSessionIds(history, from) });

/** How its parent began. With `claude -p --continue`, a session is its own parent. */
const startBefore = (history: History, { at, data }: Start) =>
  history.events(["session.nested"], { sessionId: data.by, to: new Date(+at - 1), latest: 1 })[0];

function chainOf(history: History, last: Start): Start[] {
  const chain = [last];
  for (let start = startBefore(history, last); start; start = startBefore(history, start))
    chain.unshift(start);
  return chain;
}

/** Of the hooks whose code starts a client, or else of all, those that the parent had last set off. */
function starterOf(history: History, { at, data }: Start): Author | undefined {
  const parent = history.session(data.by);
  const all = parent ? hooksOf(history, parent, at).filter(({ inEffect, ours }) => inEffect && !ours) : [];
  const starters = all.filter(({ code }) => code?.startsClient);
  const hooks = starters.length > 0 ? starters : all;
  const events = history.events(unique(hooks.map(({ event }) => event)), {
    sessionId: data.by,
    to: at,
    latest: 10,
  });
  for (const { kind, data } of hooks.length > 0 ? events.reverse() : []) {
    const fired = selectHooks(triggerOf(kind, data), hooks).filter(({ fires }) => fires !== false);
    if (fired.length > 0)
      return authorAmong(
        kind,
        fired.map(({ definition }) => definition),
      );
  }
}

function find(history: History, from?: Date): Draft[] {
  const recursionsFrom = (from?: Date) =>
    startsFrom(history, from).flatMap((start) => {
      const parent = startBefore(history, start);
      const author = parent && starterOf(history, start);
      // Two hooks may take turns.
      const above = author && [parent, startBefore(history, parent)];
      const isAgain = above?.some((one) => one && starterOf(history, one)?.identity === author?.identity);
      return author && isAgain ? { identity: author.identity, at: start.at, author, start } : [];
    });

  return recurring(from, recursionsFrom).map(({ last: { identity, author, start }, all }) => {
    const chain = chainOf(history, start);
    const ids = [chain[0]?.data.by, ...chain.map(({ sessionId }) => sessionId)].flatMap((id) => id ?? []);
    const shown = ids.length > STARTS_TOLD ? [...ids.slice(0, STARTS_TOLD - 1), "…", ...ids.slice(-1)] : ids;
    const open = !isChanged(history, author, start) && !hasStoppedShort(history, author, start);
    return {
      identity,
      open,
      summary: `${capitalised(author.title)} starts Claude Code, whose own ${author.event} runs it again: a chain of ${ids.length} sessions, ${shown.map(shortId).join(" → ")}.`,
      hook: author.command,
      sessionIds: unique(ids),
      story: chain.slice(0, STARTS_TOLD).map((event) => ({
        text: `A hook of session ${shortId(event.data.by)} started session ${shortId(event.sessionId ?? "")}.`,
        event,
      })),
      repeats: all.map(({ start }) => start).reverse(),
      facts: placeFacts(author),
      fixes: open ? adviceFor(culpritOf(author), RECURSION_FIX) : [],
    };
  });
}

/** The hook is gone, or its code no longer starts a client that has hooks. */
function isChanged(history: History, author: Author, { data }: Start): boolean {
  const parent = history.session(data.by);
  const wasSeen = author.definitions.some(({ code }) => code?.startsClient);
  return (
    !!parent && !definitionsNow(history, author, parent).some(({ code }) => !wasSeen || code?.startsClient)
  );
}

/** The hook has since started a session that came to the same event, and ended with no session of its own. */
function hasStoppedShort(history: History, author: Author, last: Start): boolean {
  const later = startsFrom(history, last.at);
  return later.some((start) => {
    const child = history.session(start.sessionId ?? "");
    if (!child || !isOver(child.status) || later.some(({ data }) => data.by === child.id)) return false;
    return (
      !startBefore(history, start) &&
      starterOf(history, start)?.identity === author.identity &&
      history.rows([author.event], { sessionId: child.id, latest: 1 }).length > 0
    );
  });
}
