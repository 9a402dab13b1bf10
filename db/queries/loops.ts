import { and, desc, eq, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { loops } from "@/db/schema/loops";
import { oncePerDb } from "@/db/statement";
import type { Loop } from "@/domain/loops/loop";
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

const active = oncePerDb((db) => selectLoops(db, { status: "active" }).prepare());

export const activeLoops = (db: Db): Loop[] => active(db).all();

/** The loop with this whole or shortened id. */
export function findLoop(db: Db, id: string): Loop {
  const candidates = db.select().from(loops).where(startsWith(loops.id, id)).orderBy(loops.id).limit(2).all();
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
