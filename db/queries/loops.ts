import { and, desc, eq, gte, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { loops } from "@/db/schema/loops";
import { observations } from "@/db/schema/observations";
import { oncePerDb } from "@/db/statement";
import { Refusal } from "@/domain/errors";
import type { Loop } from "@/domain/loops/loop";
import { shortId } from "@/domain/text/format";
import { listGoalLoops } from "./goals";
import { onlyMatch, startsWith, within } from "./match";

export interface LoopFilter {
  project?: string;
  worktree?: string;
  status?: Loop["status"];
}

const selectLoops = (db: Db, { project, worktree, status }: LoopFilter) =>
  db
    .select()
    .from(loops)
    .where(
      and(
        project === undefined ? undefined : or(within(loops.folder, project), eq(loops.worktree, project)),
        worktree === undefined ? undefined : eq(loops.worktree, worktree),
        status && eq(loops.status, status),
      ),
    )
    .orderBy(desc(loops.startedAt), desc(loops.id));

/** The newest first. */
export const listLoops = (db: Db, filter: LoopFilter = {}): Loop[] => selectLoops(db, filter).all();

/** Those of state files and the client's own goals, the newest first. */
export const listLoopsAndGoals = (db: Db, project?: string): Loop[] =>
  [...listLoops(db, { project }), ...listGoalLoops(db, project)].sort((a, b) => +b.startedAt - +a.startedAt);

const active = oncePerDb((db) => selectLoops(db, { status: "active" }).prepare());

export const activeLoops = (db: Db): Loop[] => active(db).all();

/** The loop with this whole or shortened id. */
export function findLoop(db: Db, id: string): Loop {
  const candidates = db.select().from(loops).where(startsWith(loops.id, id)).orderBy(loops.id).limit(2).all();
  const goal = id && candidates.length === 0 && listGoalLoops(db).find((goal) => goal.id.startsWith(id));
  if (goal) {
    throw new Refusal(
      `Loop ${shortId(goal.id)} is Claude Code's own /goal. To end it, type /goal clear in its session.`,
    );
  }
  return onlyMatch(candidates, id, { noun: "loop", list: "loops" });
}

const withId = oncePerDb((db) =>
  db
    .select()
    .from(loops)
    .where(eq(loops.id, sql.placeholder("id")))
    .prepare(),
);

export const getLoop = (db: Db, id: string): Loop | undefined => withId(db).get({ id });

const latestAt = oncePerDb((db) =>
  db
    .select()
    .from(loops)
    .where(and(eq(loops.worktree, sql.placeholder("worktree")), eq(loops.path, sql.placeholder("path"))))
    .orderBy(desc(loops.startedAt))
    .limit(2)
    .prepare(),
);

/** The last two, since an empty file may have been taken for the latest. */
export const latestLoopsAt = (db: Db, worktree: string, path: string): Loop[] =>
  latestAt(db).all({ worktree, path });

/** Each cancel that put a state file in the trash, oldest first. */
export function cancellationsSince(db: Db, since: Date) {
  const field = (name: string) => sql<string>`${observations.data} ->> ${name}`;
  return db
    .select({ loopId: field("loopId"), trashId: field("trashId") })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation))
    .where(and(eq(events.kind, "action"), gte(events.at, since), eq(field("action"), "cancel-loop")))
    .orderBy(events.at)
    .all();
}
