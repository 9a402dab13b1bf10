import { expect, onTestFinished, test, vi } from "vitest";
import { createStory } from "@/e2e/support/story";
import { eventWriter } from "./events";

test("pairing an observation with its event looks at no other session's events", () => {
  const { db } = createStory().context;
  const prepare = vi.spyOn(db.$client, "prepare");
  onTestFinished(() => prepare.mockRestore());
  eventWriter(db);
  const lookups = prepare.mock.calls.flatMap(([sql]) => (/"session_id" is \?/.test(sql) ? sql : []));

  const planOf = (sql) =>
    db.$client
      .prepare(`explain query plan ${sql}`)
      .all(...sql.match(/\?/g))
      .map(({ detail }) => detail);
  const bySession = [expect.stringContaining("(session_id=? AND")];
  expect(lookups.map(planOf)).toEqual([bySession, bySession]);
});
