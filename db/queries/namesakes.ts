import { type Column, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { sessions } from "@/db/schema/sessions";
import { namesakesAmong } from "@/domain/sessions/project-name";

/** It steps through the index from one value to the next, where `distinct` would visit every session. */
const valuesOf = (db: Db, column: Column) =>
  db.values<[string]>(sql`
    with recursive found(path) as (
      select min(${column}) from ${sessions}
      union all
      select (select min(${column}) from ${sessions} where ${column} > path) from found where path is not null
    )
    select path from found where path is not null`);

export const listNamesakes = (db: Db) =>
  namesakesAmong([sessions.project, sessions.worktree].flatMap((column) => valuesOf(db, column).flat()));
