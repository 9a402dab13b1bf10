import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { reap } from "@/lib/actions/cleanup/reap";
import { explainEvent } from "@/lib/actions/hooks/explain-event";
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

test("either party brings the other along, and no bystander", async () => {
  const { there, here, a, b, text, load } = await incident();
  there.session().prompt("something private").stop();
  await there.findings();
  expect(exportIncident(there.context.db, [b.id]).added).toMatchObject([{ id: a.id }]);
  expect(await load(text(a.id))).toMatchObject({ sessionIds: [a.id, b.id] });
  expect(await here.findings("loop-hijack")).toMatchObject([{ owner: a.id, victim: b.id }]);
  expect(await load(text(a.id))).toMatchObject({
    sessionIds: [],
    unchanged: [a.id, b.id],
    events: 0,
    findings: 0,
  });
});

test("the origin of a foreign block comes along", async () => {
  const [there, here] = [createStory(), createStory()];
  const words = "Describe the quarterly marmalade shipments to Valparaiso";
  const owner = there.session({ live: true }).prompt(`Plan this. ${words}`);
  const victim = there.session({ live: true }).prompt("What time is it?").blocked(`Unfinished: ${words}`);
  const [{ id, summary }] = await there.findings("foreign-block");
  const text = [...exportIncident(there.context.db, [victim.id]).lines].join("");
  await here.context.ingest.importIncident(here.write(join(here.home, "incident.jsonl"), text));
  expect(await here.findings("foreign-block")).toMatchObject([{ id, summary, owner: owner.id }]);
});

test("the victim alone still carries its finding", async () => {
  const { there, here, a, b, load } = await incident();
  const { leftOut, lines } = exportIncident(there.context.db, [b.id], { only: true });
  expect(leftOut).toMatchObject([{ id: a.id }]);
  await load([...lines].join(""));
  const [{ owner, story }] = await here.findings("loop-hijack");
  expect(owner).toBe(a.id);
  expect(new Set(story.map(({ sessionId }) => sessionId))).toEqual(new Set([b.id]));
});

test("a firing is explained by the settings of its time and machine, and no others are exported", async () => {
  const [there, here] = [createStory(), createStory()];
  async function define(command) {
    const settings = { hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command }] }] } };
    there.writeAt(join(there.project, ".claude/settings.json"), JSON.stringify(settings), there.tick(5000));
    await there.events();
    there.tick(5000);
  }
  there.session().prompt("Earlier");
  await define("./before.sh");
  await define("./first.sh");
  const session = there.session().prompt("One");
  await define("./second.sh");
  session.prompt("Two").end();
  await define("./after.sh");

  const text = [...exportIncident(there.context.db, [session.id]).lines].join("");
  expect(text).not.toMatch(/before\.sh|after\.sh/);
  await here.context.ingest.importIncident(here.write(join(here.home, "incident.jsonl"), text));
  await here.context.ingest.rebuild();
  const hooksIn = async (story) =>
    (await story.events({ sessionId: session.id, kinds: ["UserPromptSubmit"] })).map(
      ({ id }) => explainEvent(story.context, id).hooks,
    );
  expect(await hooksIn(here)).toMatchObject([
    [{ name: "first", fires: true }],
    [{ name: "second", fires: true }],
  ]);
  expect(await hooksIn(here)).toEqual(await hooksIn(there));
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
  [(text) => text.replace('"type":"event"', '"type":"event",,'), /line 4, column/],
  [(text) => text.replace('"reason":"move', '"cause":"move'), /on line \d+, reason is missing/],
])("faulty file %# is refused whole", async (damage, message) => {
  const { here, b, local, text, load } = await incident();
  await expect(load(damage(text(b.id)))).rejects.toThrow(message);
  expect(await here.sessions()).toMatchObject([{ id: local.id }]);
});
