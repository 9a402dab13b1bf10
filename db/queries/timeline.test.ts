import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { outlinePageJson } from "./timeline";

test("pages by revision miss nothing, and bring an event again once a transcript has enriched it", async () => {
  const story = createStory({ deferred: true });
  const { id } = story.session().prompt("Go").write("a.txt").stop();
  const pageAfter = (revision, limit?) => JSON.parse(outlinePageJson(story.context.db, id, revision, limit));

  for (const write of story.pending.payloads) write();
  const recorded = (await story.events({ sessionId: id })).map((event) => event.id);
  const first = pageAfter(0, 3);
  const second = pageAfter(first.revision, 3);
  expect([first.total, second.total]).toEqual([null, 5]);
  expect([...first.columns.id, ...second.columns.id]).toEqual(recorded);
  expect(pageAfter(second.revision)).toMatchObject({ revision: second.revision, columns: { id: [] } });

  for (const write of story.pending.rows) write();
  await story.events();
  expect(pageAfter(second.revision).columns.id).toEqual(expect.arrayContaining(recorded.slice(1)));
});
