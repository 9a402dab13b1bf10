import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { gapsIn } from "./coverage";
import { listProjects } from "./inbox";
import { countSessions } from "./retention";
import { listLiveFirst } from "./sessions";

const idsOf = (sessions) => sessions.map(({ id }) => id);

test("a live session that has long been quiet is on the first page, and on no other", async () => {
  const story = createStory();
  const live = story.session({ live: true }).prompt("Wait for me");
  const [first, second, third] = [1, 2, 3].map(() => story.session().end());
  await story.sessions();

  const { db } = story.context;
  const page = listLiveFirst(db, { limit: 2 });
  expect(idsOf(page.items)).toEqual(idsOf([live, third, second]));
  expect(listLiveFirst(db, { limit: 2, cursor: page.next })).toMatchObject({
    items: [{ id: first.id }],
    next: null,
  });
  expect(idsOf(listLiveFirst(db, { text: "wait" }).items)).toEqual([live.id]);
  expect(idsOf(listLiveFirst(db, { statuses: ["ended"] }).items)).not.toContain(live.id);
});

test("a lone SessionEnd is no session for people, even if hooks ran on it", async () => {
  const story = createStory();
  function fire(cwd, ...events) {
    const id = randomUUID();
    for (const event of events) story.spool(JSON.stringify({ session_id: id, cwd, hook_event_name: event }));
    return id;
  }
  fire(story.home, "SessionEnd");
  const run = { event: "SessionEnd", command: "./save.sh", exitCode: 0 };
  const sessionId = fire(story.home, "SessionEnd");
  story.spool(JSON.stringify({ sessionId, kind: "hook.run", data: run }), { type: "fact" });
  const empty = fire(story.project, "SessionStart", "SessionEnd");
  const begunUnseen = fire(story.project, "Stop", "SessionEnd");

  expect(await story.sessions()).toHaveLength(4);
  expect(idsOf(await story.sessions({ withoutLoneEnds: true }))).toEqual([begunUnseen, empty]);
  expect(countSessions(story.context.db)).toBe(2);
  expect(gapsIn(story.context.db, story.home).sessions).toBe(0);
  expect(listProjects(story.context.db)).toMatchObject([{ path: story.project }]);
});
