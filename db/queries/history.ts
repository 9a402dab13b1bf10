import type { Db } from "@/db/open";
import type { EventOf } from "@/lib/events/event";
import type { History, Narrowing } from "@/lib/events/history";
import { dataOf } from "@/lib/events/kinds";
import { listEvents } from "./events";
import { listLoops } from "./loops";
import { getSession } from "./sessions";
import { listTaskVersions } from "./tasks";

/** Call it inside a transaction, which is what keeps the past still. */
export function historyOf(db: Db, worktree: string, now: Date): History {
  return {
    worktree,
    now,
    loops: listLoops(db, { worktree }),
    tasks: () => listTaskVersions(db, { worktree }),
    session: (id) => getSession(db, id),
    events: <Kind extends string>(kinds: readonly Kind[], narrowing: Narrowing = {}) =>
      listEvents(db, { ...narrowing, kinds, worktree: narrowing.sessionId ? undefined : worktree }).items.map(
        (event) => ({ ...event, data: dataOf(event.kind, event.data) }) as EventOf<Kind>,
      ),
  };
}
