import type { Database } from "better-sqlite3";

/*
 * The one way in which the log is changed and not added to. It takes a bare connection and names only
 * what format 1 had, so that it also serves a copy in an earlier format.
 */

export interface LogRow {
  seq: number;
  sessionId: string;
  source: string;
  position: string;
  key: string | null;
  kind: string;
  data: string;
}

/** The tables that a rebuild does not make. */
const NOT_PROJECTIONS = ["observations", "cursors", "tombstones", "arrivals"];

export function logRewriter(sqlite: Database) {
  const next = sqlite.prepare<[number], LogRow>(
    "select seq, session_id as sessionId, source, position, key, kind, data from observations where seq > ? order by seq limit 1",
  );
  const update = sqlite.prepare<[LogRow]>(
    "update or ignore observations set position = @position, key = @key, data = @data where seq = @seq",
  );

  return {
    hasEverHadRows: () =>
      sqlite.prepare("select 1 from sqlite_sequence where name = 'observations'").get() !== undefined,
    rowAfter: (seq: number) => next.get(seq),
    /** False when another row has that position. */
    save: (row: LogRow) => update.run(row).changes > 0,

    rewriteMemories(rewrite: (json: string) => string): void {
      const save = sqlite.prepare("update cursors set memory = ? where path = ?");
      const all = sqlite
        .prepare<[], { path: string; memory: string }>("select path, memory from cursors")
        .all();
      for (const { path, memory } of all) {
        const rewritten = rewrite(memory);
        if (rewritten !== memory) save.run(rewritten, path);
      }
    },

    emptyProjections(): void {
      const tables = sqlite
        .prepare<[], string>(
          "select name from pragma_table_list where schema = 'main' and type = 'table' and name not like 'sqlite%'",
        )
        .pluck()
        .all();
      for (const table of tables) if (!NOT_PROJECTIONS.includes(table)) sqlite.exec(`delete from "${table}"`);
      sqlite.exec("insert into search (search) values ('delete-all')");
    },
  };
}

export type LogRewriter = ReturnType<typeof logRewriter>;

/** What a finding is known by when its id is not the same. */
export interface DismissedFinding {
  id: string;
  kind: string;
  worktree: string;
  firstAt: number;
}

export const dismissedFindings = (sqlite: Database) =>
  sqlite
    .prepare<[], DismissedFinding>(
      "select id, kind, worktree, first_at as firstAt from findings join dismissals on finding_id = id",
    )
    .all();

/** A finding's id is a hash of its subject, such as a hook's command, and so changes when that is redacted. */
export function moveDismissal(sqlite: Database, was: DismissedFinding): void {
  const heir = sqlite
    .prepare<[DismissedFinding], string>(
      `select id from findings where kind = @kind and worktree = @worktree and first_at = @firstAt
       and id not in (select finding_id from dismissals) and not exists (select 1 from findings where id = @id)`,
    )
    .pluck()
    .get(was);
  if (heir === undefined) return;
  sqlite.prepare("update dismissals set finding_id = ? where finding_id = ?").run(heir, was.id);
  sqlite
    .prepare(
      "update observations set data = json_set(data, '$.findingId', ?) where kind = 'action' and data ->> 'findingId' = ?",
    )
    .run(heir, was.id);
}
