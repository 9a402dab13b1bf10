import { groupBy } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import { isGoalOf } from "@/domain/hooks/goal";
import type { Author } from "@/lib/findings/analysis/hooks/authors";
import { isOfJoinedLoop } from "@/lib/findings/analysis/loops/joined";
import { loopRuns } from "@/lib/findings/analysis/loops/runs";
import { shared, sharedByTime } from "@/lib/findings/analysis/shared";
import type { Lately } from "@/lib/findings/rule";
import { authorOfSaying } from "./inquiry";
import { isRefusal, type Moment, refrainsOf, type Saying } from "./sayings";
import { interferes, type Traced, trace } from "./trace";

/** Something that a hook said to one session, and that came from another. */
export interface Crossing extends Traced {
  saying: Saying;
  author: Author;
  times: Moment[];
}

/** Once so many of a hook's texts to one session have proved foreign, more would tell nothing new. */
const MAX_TEXTS = 8;

const loopBlocks = shared(
  (history) => new Set(loopRuns(history).flatMap(({ blocks }) => blocks.map(({ id }) => id))),
);

/** A loop's blocks are the business of `loop-hijack`. */
const isOfLoop = (history: History, { id, kind, sessionId, run }: Saying) =>
  kind === "block" && (isGoalOf(history.session(sessionId), run.command) || loopBlocks(history).has(id));

/** A session that is resumed can open again what it was part of. */
export const crossingsAffected = sharedByTime((history, since): Lately => {
  const starts = history
    .sessions(since)
    .flatMap(({ startedAt, lastEventAt }) => (lastEventAt >= since ? +startedAt : []));
  return { from: since, reopenedFrom: new Date(starts.reduce((a, b) => Math.min(a, b), +since)) };
});

/** The crossings of a kind of finding, by owner, victim and hook. With `from`, only those that went on until then. */
export function incidentsOf(history: History, kind: "foreign-block" | "foreign-context", from?: Date) {
  const sessions = history.sessions(from).filter(({ lastEventAt }) => !from || lastEventAt >= from);
  const began =
    from && new Date(sessions.reduce((first, { startedAt }) => Math.min(first, +startedAt), +from));
  // Tracing is dear. What came to nothing once is left alone, until there is news of its time.
  const { until = new Date(0), findings = [] } = history.examined(kind, began) ?? {};
  const involved = new Set(findings.flatMap(({ sessionIds }) => sessionIds));
  const cited = new Set(findings.flatMap(({ evidence }) => evidence));

  const crossings = sessions.flatMap(({ id: sessionId, lastEventAt }) => {
    if (lastEventAt < until && !involved.has(sessionId)) return [];
    const found: Crossing[] = [];
    for (const { times, first } of refrainsOf(history)(sessionId)) {
      const saying = times[0].at >= until || cited.has(times[0].id) ? first() : undefined;
      if (!saying || isRefusal(saying) !== (kind === "foreign-block")) continue;
      const author = authorOfSaying(history, saying);
      if (found.filter((other) => other.author.identity === author.identity).length === MAX_TEXTS) continue;
      const traced = trace(history, saying);
      if (!traced || !interferes(traced.origin) || isOfLoop(history, saying)) continue;
      if (saying.kind === "block" && isOfJoinedLoop(history, sessionId, traced.origin)) continue;
      found.push({ ...traced, saying, author, times });
    }
    return found;
  });
  const incidents = groupBy(crossings, ({ origin, saying, author }) =>
    [origin.owner, saying.sessionId, author.identity].join(),
  );
  return [...incidents].filter(
    ([, same]) => !from || same.some(({ times }) => times.some(({ at }) => at >= from)),
  );
}
