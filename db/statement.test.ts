import { eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { openDb } from "./open";
import { findings } from "./schema/findings";
import { stale } from "./schema/stale";
import { prepareRead, readAll } from "./statement";

function filled() {
  const db = openDb(":memory:");
  const finding = {
    kind: "file-race",
    status: "open",
    detected: "open",
    body: { summary: "é", evidence: [1] },
  };
  const times = { firstAt: new Date(0), lastAt: new Date(1000) };
  db.insert(findings)
    .values(["a", "b"].map((id) => ({ id, worktree: `/${id}`, ...finding, ...times })))
    .run();
  db.insert(stale).values({ worktree: "/a", urgent: false }).run();
  return db;
}

test("reads whole rows as Drizzle does", () => {
  const db = filled();
  const query = db.select().from(findings);
  expect(readAll(db, query)).toHaveLength(2);
  expect(readAll(db, query)).toStrictEqual(query.all());
});

test("decodes columns of two tables, pieces of SQL and nulls", () => {
  const db = filled();
  const query = db
    .select({
      urgent: stale.urgent,
      next: sql`${findings.lastAt} + 1`.mapWith(findings.lastAt),
      bare: sql`7`,
    })
    .from(findings)
    .leftJoin(stale, eq(stale.worktree, findings.worktree))
    .where(eq(findings.id, sql.placeholder("id")));
  const read = prepareRead(db, query);
  expect(read({ id: "a" })).toStrictEqual([{ urgent: false, next: new Date(1001), bare: 7 }]);
  expect(read({ id: "b" })).toStrictEqual([{ urgent: null, next: new Date(1001), bare: 7 }]);
});
