/** @module-tag slow */
import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listPrunes } from "@/db/queries/retention";
import { SHED, SHED_TEXT } from "@/domain/events/event";
import { age, configure, DAY, pruneNow, tablesOf } from "@/e2e/support/data/retention";
import { createStory } from "@/e2e/support/story";

const noise = (characters) => randomBytes(characters / 2).toString("hex");
const tenDaysAgo = () => createStory({ start: Date.now() - 10 * DAY });
const ids = async (story) => (await story.sessions()).map(({ id }) => id).reverse();
const sizeOf = ({ context }) => statSync(context.home.database).size;
const isIndexed = ({ context }, word) =>
  context.db.$client.prepare("select count(*) from search where search match ?").pluck().get(word) > 0;

const smallSessions = (story, count) =>
  Array.from(
    { length: count },
    () => story.session().prompt("small").tool("Bash", { command: "ls" }).end().id,
  );

/** Prunes to a limit, when all that the story has told is two days old. */
async function pruneTo(story, megabytes, { days = 2 } = {}) {
  await story.sessions();
  age(story, days);
  configure(story, { retention: { days: null, gigabytes: megabytes / 1000 } });
  await pruneNow(story);
  return listPrunes(story.context.db, 1)[0];
}

test("one huge session of today loses its largest output, and the small ones stay", async () => {
  const story = tenDaysAgo();
  const small = smallSessions(story, 20);
  await story.sessions();
  age(story, 2);
  const huge = story.session({ live: true });
  huge.tool("Bash", { command: "modest" }, { stdout: `keptword ${noise(50_000)}` });
  for (let n = 0; n < 3; n++)
    huge.tool("Bash", { command: "dump" }, { stdout: `shedword ${noise(900_000)}` });
  const before = await story.events();

  const prune = await pruneTo(story, 2.5, { days: 0 });
  expect(prune).toMatchObject({ shedEvents: 3, droppedSessions: 0, excessBytes: 0 });
  expect(prune.freedBytes).toBeGreaterThan(5e6);
  expect(sizeOf(story)).toBeLessThan(2.5e6);
  expect(await ids(story)).toEqual([...small, huge.id]);
  expect(JSON.stringify(tablesOf(story.context.db))).not.toContain("shedword");
  expect([isIndexed(story, "shedword"), isIndexed(story, "keptword"), isIndexed(story, "dump")]).toEqual([
    false,
    true,
    true,
  ]);

  const after = await story.events();
  expect(after.slice(0, -1).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
  expect(after.at(-2).data).toMatchObject({
    tool_input: { command: "dump" },
    tool_response: SHED_TEXT,
    [SHED]: true,
  });
  const { events } = tablesOf(story.context.db);
  story.context.db.$client.exec("delete from cursors");
  await story.context.update("everything");
  await story.context.ingest.rebuild();
  expect(tablesOf(story.context.db).events).toEqual(events);
});

test("many middling inputs, errors and inputs of hooks are shed as well, on the first day too", async () => {
  const story = createStory();
  const session = story.session();
  for (let n = 0; n < 60; n++) {
    session.write(`file-${n}`, noise(5000));
    session.payload("PostToolUseFailure", { tool_name: "Bash", tool_use_id: `t${n}`, error: noise(7000) });
    session.fact("hook.run", { event: "PostToolUse", command: "format.sh", input: noise(7000) });
  }
  expect(await pruneTo(story, 2.2, { days: 0 })).toMatchObject({ droppedSessions: 0, excessBytes: 0 });
  expect(sizeOf(story)).toBeLessThan(2.25e6);
  const { events } = tablesOf(story.context.db);
  await story.context.ingest.rebuild();
  expect(tablesOf(story.context.db).events).toEqual(events);
});

test("what a finding was made from stays whole, and shed content is no lost change", async () => {
  const story = createStory();
  const [a, b] = [story.session({ live: true }).prompt("a"), story.session({ live: true }).prompt("b")];
  a.write("raced.ts", `mine\n${noise(5000)}`);
  a.tool("Edit", { file_path: join(story.project, "raced.ts"), old_string: "x", new_string: noise(5000) });
  b.write("raced.ts", noise(5000));
  const content = noise(5000);
  a.write("later.ts", content);
  const before = await story.findings();
  expect(before).toMatchObject([{ kind: "file-race", severity: "error" }]);

  await pruneTo(story, 0.1);
  await story.context.ingest.rebuild();
  expect(await story.findings()).toEqual(before);
  b.write("later.ts", content);
  expect((await story.findings())[0]).toMatchObject({
    severity: "warning",
    summary: expect.stringContaining("not known whether"),
  });
});

test("no session goes when that would not reach the limit", async () => {
  const story = tenDaysAgo();
  const small = smallSessions(story, 10);
  const live = story.session({ live: true }).prompt(noise(1_500_000));
  live.tool("Bash", { command: "dump" }, { stdout: noise(100_000) });
  const prune = await pruneTo(story, 2);
  expect(prune).toMatchObject({ shedEvents: 1, droppedSessions: 0 });
  expect(prune.excessBytes).toBeGreaterThan(1e6);
  expect(await ids(story)).toEqual([...small, live.id]);
});

test("with nothing to shed, the oldest sessions go, but only those that are needed", async () => {
  const story = tenDaysAgo();
  const small = smallSessions(story, 5);
  const large = Array.from({ length: 4 }, () => story.session().prompt(noise(1_000_000)).end().id);
  expect(await pruneTo(story, 6)).toMatchObject({ droppedSessions: 2, excessBytes: 0 });
  expect(await ids(story)).toEqual([...small, ...large.slice(2)]);
  expect(sizeOf(story)).toBeLessThan(6e6);
  expect(statSync(`${story.context.home.database}-wal`).size).toBeLessThan(100_000);
});
