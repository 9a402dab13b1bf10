import { expect, test } from "vitest";
import { sparkline } from "@/domain/sessions/session";
import { createStory } from "@/e2e/support/story";
import { marksOf, sparklineOf } from "./activity";

test("a long session is sampled from its first event to its last", async () => {
  const story = createStory();
  const busy = story.session({ hooks: false });
  for (let nth = 0; nth < 500; nth++) busy.prompt(`Step ${nth}`);
  story.tick(3_000_000);
  busy.prompt("One more");
  const [session] = await story.sessions();
  const { db } = story.context;

  expect(sparklineOf(db, session)).toEqual([sparkline.full, ...Array(sparkline.slices - 2).fill(0), 1]);
  const { times } = marksOf(db, session.id, 0, +session.lastEventAt);
  expect(times.length).toBeLessThan(400);
  expect([times[0], times.at(-1)]).toEqual([+session.startedAt, +session.lastEventAt]);
});
