import { groupBy } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import type { Lately } from "@/lib/findings/rule";

export const weekBefore = (at: Date) => new Date(+at - 7 * 86_400_000);

/** For a rule whose findings come only of what the sessions with news have done. */
export const sinceThen = (_: History, since: Date): Lately => ({ from: since, reopenedFrom: since });

interface Incident {
  identity: string;
  at: Date;
}

/**
 * Groups incidents into findings, the latest incident first. A finding tells of its last week, so that one which
 * stays open costs each turn the same.
 */
export function recurring<Found extends Incident>(
  from: Date | undefined,
  incidentsFrom: (from?: Date) => Found[],
) {
  const fresh = incidentsFrom(from);
  const all = from && fresh.length > 0 ? incidentsFrom(weekBefore(from)) : fresh;
  const latestFirst = all.toSorted((a, b) => +b.at - +a.at);
  return Array.from(groupBy(latestFirst, ({ identity }) => identity).values())
    .filter(([last]) => !from || last.at >= from)
    .map(([last, ...others]) => ({
      last,
      all: [last, ...others.filter(({ at }) => at >= weekBefore(last.at))],
    }));
}
