import { and, desc, eq, or } from "drizzle-orm";
import type { Db } from "@/db/open";
import { loops } from "@/db/schema/loops";
import { oncePerDb, readAll } from "@/db/statement";
import type { Loop } from "@/lib/events/loop";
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
export const listLoops = (db: Db, filter: LoopFilter = {}): Loop[] => readAll(db, selectLoops(db, filter));

const active = oncePerDb((db) => selectLoops(db, { status: "active" }).prepare());

export const activeLoops = (db: Db): Loop[] => active(db).all();

/** The loop with this whole or shortened id. */
export function findLoop(db: Db, id: string): Loop {
  const candidates = db.select().from(loops).where(startsWith(loops.id, id)).orderBy(loops.id).limit(2).all();
  return onlyMatch(candidates, id, { noun: "loop", list: "loops" });
}

export const getLoop = (db: Db, id: string): Loop | undefined =>
  db.select().from(loops).where(eq(loops.id, id)).get();
