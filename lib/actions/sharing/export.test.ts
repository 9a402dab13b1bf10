import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { reap } from "@/lib/actions/cleanup/reap";
import { release } from "@/lib/actions/loops/release";
import { exportIncident } from "./export";

const TASK = "move every table to the new schema";

async function incident() {
  const there = createStory();
  const a = there.session({ live: true }).prompt(`/ralph:loop ${TASK}`);
  const stateFile = there.loopFile(TASK);
  const b = there.session({ live: true }).prompt("fix the typo").blocked(TASK).write("one.sql").blocked(TASK);
  await there.findings();
  const text = (...ids) => [...exportIncident(there.context.db, ids).lines].join("");

  const here = createStory();
  // So that event ids differ between the two.
  const local = here.session().prompt("mine").stop();
  await here.events();
  const load = (content) =>
    here.context.ingest.importIncident(here.write(join(here.home, "an incident.jsonl"), content));
  return { there, here, a, b, local, stateFile, text, load };
}

const withoutIds = (events) => events.map(({ id: _, ...event }) => event);

test("an import has the same timelines and findings, however often it is made, and after a rebuild", async () => {
  const { there, here, a, b, text, load } = await incident();
  await load(text(a.id, b.id));
  await load(`\uFEFF${text(a.id, b.id).replaceAll("\n", "\r\n\r\n")}`);
  const before = await here.findings("loop-hijack");
  await here.context.ingest.rebuild();
  expect(await here.findings("loop-hijack")).toEqual(before);

  for (const { id: sessionId } of [a, b]) {
    expect(withoutIds(await here.events({ sessionId }))).toEqual(
      withoutIds(await there.events({ sessionId })),
    );
  }
  const told = async (story) => {
    const [{ id, status, summary, story: steps, evidence }, ...others] = await story.findings("loop-hijack");
    const events = await story.events();
    const cited = [...evidence, ...steps.map(({ eventId }) => eventId)].map((id) =>
      events.find((e) => e.id === id),
    );
    return { id, status, summary, others, cited: withoutIds(cited) };
  };
  expect(await told(here)).toEqual(await told(there));
});

test("an import offers no action, even where its paths exist", async () => {
  const { here, a, b, stateFile, text, load } = await incident();
  await load(text(a.id, b.id));

  expect(await here.findings("loop-hijack")).toMatchObject([{ status: "open", fixes: [] }]);
  expect(await here.loops()).toEqual([]);
  expect((await reap(here.context)).moved).toEqual([]);
  await expect(release(here.context, b.id)).rejects.toThrow(/imported/);
  expect(existsSync(stateFile)).toBe(true);
});

test("the victim alone still carries its finding", async () => {
  const { there, here, a, b, text, load } = await incident();
  expect(exportIncident(there.context.db, [b.id]).leftOut).toEqual([a.id]);
  await load(text(b.id));
  const [{ owner, story }] = await here.findings("loop-hijack");
  expect(owner).toBe(a.id);
  expect(new Set(story.map(({ sessionId }) => sessionId))).toEqual(new Set([b.id]));
});

test("sessions that were recorded here are left as they are", async () => {
  const { there, a, b, text } = await incident();
  const before = [await there.events(), await there.findings()];
  const file = there.write(join(there.home, "own.jsonl"), text(a.id, b.id));
  expect(await there.context.ingest.importIncident(file)).toMatchObject({
    alreadyHere: [a.id, b.id],
    events: 0,
  });
  expect([await there.events(), await there.findings()]).toEqual(before);
});

test.each([
  [() => "hello\n", /not a file that `hookscope export` wrote/],
  [(text) => text.slice(0, -200), /cut short/],
  [(text) => text.replace('"format":1', '"format":2'), /newer hookscope/],
  [(text) => text.replace('"type":"event"', '"type":"event",,'), /line 3, column/],
  [(text) => text.replace('"reason":"move', '"cause":"move'), /on line \d+, reason is missing/],
])("faulty file %# is refused whole", async (damage, message) => {
  const { here, b, local, text, load } = await incident();
  await expect(load(damage(text(b.id)))).rejects.toThrow(message);
  expect(await here.sessions()).toMatchObject([{ id: local.id }]);
});
