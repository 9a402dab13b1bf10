import type { History } from "@/domain/findings/history";
import type { Session } from "@/domain/sessions/session";

const DAY_MS = 86_400_000;

export const isWithinADay = ({ now }: History, at: Date) => +now - +at < DAY_MS;

/** A session that is out of sight never ends, so it stops counting once it has been silent for a day. */
export const isInUse = (history: History, session: Session | undefined) =>
  session?.status === "live" || (session?.status === "unknown" && isWithinADay(history, session.lastEventAt));

export const activeSessionIds = (history: History, since: Date) =>
  history.sessions(since).map(({ id }) => id);
