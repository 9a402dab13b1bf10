import { formatBytes, formatList, plural } from "@/domain/text/format";

type Counts = Record<
  "expiredSessions" | "expiredEvents" | "shedEvents" | "droppedSessions" | "excessBytes",
  number
>;

/** What retention took, as the event's label and the console both say it. */
export function describePrune(prune: Counts): string {
  const { expiredSessions, expiredEvents, shedEvents, droppedSessions, excessBytes } = prune;
  const expired = [
    expiredSessions > 0 && plural(expiredSessions, "session"),
    expiredEvents > 0 && `${plural(expiredEvents, "event")} of no session`,
  ].filter((part) => part !== false);
  return [
    expired.length > 0 && `Deleted ${formatList(expired)} past the age limit.`,
    shedEvents > 0 && `Shed the tool content of ${plural(shedEvents, "event")}.`,
    droppedSessions > 0 && `Deleted ${plural(droppedSessions, "session")} to reach the size limit.`,
    excessBytes > 0 && `Still ${formatBytes(excessBytes)} over the size limit.`,
  ]
    .filter(Boolean)
    .join(" ");
}
