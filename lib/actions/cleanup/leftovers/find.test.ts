import { randomUUID } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { totalBytes } from "@/domain/cleanup/leftover";
import { createStory } from "@/e2e/support/story";
import { emptyTrash, expireTrash, measureTrash } from "@/lib/actions/cleanup/empty-trash";
import { reap } from "@/lib/actions/cleanup/reap";
import { reapOwn } from "@/lib/actions/cleanup/reap-own";
import { restoreAll } from "@/lib/actions/cleanup/restore";
import { listTrash } from "@/lib/home/trash";
import { findLeftovers } from "./find";
import { createLeftoverList } from "./list";

const DAY = 86_400_000;

const pathsOf = (items) => items.map(({ path }) => path).sort();

function setUp() {
  const story = createStory({ start: Date.now() - 2 * DAY });
  const { context } = story;
  const { claude } = context;
  const tempOf = (id, content = "x") =>
    dirname(story.write(join(claude.temp[0], "-shop", id, "out"), content));
  const register = (client) =>
    story.write(join(claude.registry, `${client.pid}.json`), JSON.stringify(client));
  async function find(filter?) {
    await context.update("everything");
    return findLeftovers(context, filter);
  }
  return { story, context, claude, tempOf, register, find };
}

test("a cleared session's temp folder stays while its process lives, and an exited one's goes", async () => {
  const { story, tempOf, find } = setUp();
  const [cleared, exited] = ["clear", "other"].map((reason) =>
    tempOf(story.session({ live: true }).end(reason).id),
  );
  expect(await find()).toMatchObject({ leftovers: [{ path: exited }], kept: [{ path: cleared }] });
});

test("with no hooks, it stays while a client that is old enough runs in that project", async () => {
  const { story, tempOf, register, find } = setUp();
  const [before, after] = [1, 2].map(() => story.session({ hooks: false }).prompt("Work"));
  const other = story.session({ hooks: false, project: story.home }).prompt("Work");
  const [cleared, elsewhere] = [tempOf(before.id), tempOf(other.id)];
  register({ pid: process.pid, sessionId: after.id });
  expect(await find()).toMatchObject({ leftovers: [{ path: elsewhere }], kept: [{ path: cleared }] });
});

test("what a resume would miss is held back until it is picked, and a shared list stays", async () => {
  const { story, context, claude, find } = setUp();
  const { id } = story.session().end();
  const shared = story.session().end();
  story.session().end().fact("note.session", { taskList: shared.id });
  for (const list of [id, shared.id, "team"]) {
    story.write(join(claude.tasks, list, "1.json"), '{"status":"pending"}');
    story.write(join(claude.tasks, list, "2.json"), '{"status":"completed"}');
  }
  story.write(join(claude.sessionEnv, id, "setup-hook-0.sh"), "export DB_URL=x\n");
  story.write(join(claude.sessionEnv, id, "sessionstart-hook-0.sh"), "export AGAIN=x\n");
  story.write(join(claude.todos, `${id}-agent-${id}.json`), '\uFEFF[{"status":"in_progress"}]\r\n');
  story.write(join(claude.sessionEnv, shared.id, "setup-hook-0.sh"), ". ./venv/bin/activate\n");
  const spent = story.session().end().id;
  const done = [
    story.write(join(claude.tasks, spent, "1.json"), '{"status":"completed"}'),
    story.write(join(claude.sessionEnv, spent, "setup-hook-0.sh"), "# nothing\n\n"),
  ].map(dirname);

  const { heldBack, kept } = await find();
  expect(heldBack.map(({ warning }) => warning).sort()).toEqual([
    "A resume would miss 1 open task",
    "A resume would miss 1 open todo",
    "A resume would miss Setup's exports",
    "A resume would miss Setup's exports (DB_URL)",
  ]);
  expect(kept).toMatchObject([{ reason: "it is a shared task list" }]);

  expect(pathsOf((await reap(context)).moved)).toEqual(done.sort());
  expect(pathsOf((await reap(context, { picked: true })).moved)).toEqual(pathsOf(heldBack));
});

test("a loop that its owner could resume is deleted only when it is picked", async () => {
  const { story, find } = setUp();
  const { id } = story.session().end();
  const path = story.loopFile("Go on", { path: `.claude/ralph-loop.${id}.local.md` });
  expect(await find()).toMatchObject({ leftovers: [{ path }] });
  expect(await find({ purge: true })).toMatchObject({ leftovers: [], heldBack: [{ path }] });
  expect(await find({ purge: true, picked: true })).toMatchObject({ leftovers: [{ path }] });
});

test("a file with a name elsewhere frees nothing, in the preview, a purge or the trash", async () => {
  const { story, context, tempOf, find } = setUp();
  const megabytes = (items) => Math.round(totalBytes(items) / 1e6);
  const original = story.write(join(story.project, "model.bin"), "x".repeat(2e6));
  const link = () => linkSync(original, join(tempOf(randomUUID()), "twin"));
  link();
  expect(megabytes((await find()).leftovers)).toBe(0);
  expect(megabytes((await reap(context, { purge: true })).deleted)).toBe(0);

  for (const _ of [1, 2, 3]) link();
  const { moved } = await reap(context);
  expect(megabytes(await measureTrash(moved))).toBe(0);
  rmSync(original);
  expect(megabytes(await measureTrash(moved))).toBe(2);
  expect(megabytes(await measureTrash(moved.slice(1)))).toBe(0);
  expect(megabytes((await emptyTrash(context, moved)).deleted)).toBe(2);
});

test("a file that two leftovers share counts once", async () => {
  const { tempOf, find } = setUp();
  const [first, second] = [tempOf(randomUUID(), "x".repeat(1e6)), tempOf(randomUUID())];
  linkSync(join(first, "out"), join(second, "twin"));
  expect(Math.round(totalBytes((await find()).leftovers) / 1e6)).toBe(1);
});

test("the background reaper leaves the client's folders", async () => {
  const { story, context, tempOf, find } = setUp();
  tempOf(story.session().end().id);
  expect(await reapOwn(context)).toEqual([]);
  expect((await find({ olderThanMs: DAY })).leftovers).toHaveLength(1);
});

test("the trash keeps an item for seven days", async () => {
  const { context, tempOf } = setUp();
  for (const _ of [1, 2]) tempOf(randomUUID());
  const [young, old] = (await reap(context)).moved;
  for (const [item, days] of [
    [young, 6.9],
    [old, 7.1],
  ]) {
    const manifest = join(context.home.trash, `${item.id}.json`);
    const trashedAt = new Date(Date.now() - days * DAY);
    writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), trashedAt }));
  }
  await expireTrash(context);
  expect(await listTrash(context.home)).toMatchObject([{ id: young.id }]);
  expect(existsSync(old.storedAt)).toBe(false);
  expect(existsSync((await restoreAll(context, [young.id])).restored[0].path)).toBe(true);
});

test("the console measures a folder once, until it is asked to again", async () => {
  const { story, context, tempOf } = setUp();
  const folder = tempOf(randomUUID());
  const leftoverList = createLeftoverList(context);
  async function megabytes() {
    await expect.poll(async () => (await leftoverList.read()).progress).toBeNull();
    return Math.round(totalBytes((await leftoverList.read()).inventory.leftovers) / 1e6);
  }
  expect(await megabytes()).toBe(0);
  story.write(join(folder, "more"), "x".repeat(1e6));
  leftoverList.forgetSizes([]);
  expect(await megabytes()).toBe(0);
  leftoverList.forgetSizes();
  expect(await megabytes()).toBe(1);
});

test("the console knows how far a reap has come, for as long as it runs", async () => {
  const { context, tempOf } = setUp();
  for (const _ of [1, 2]) tempOf(randomUUID());
  const { track, work } = createLeftoverList(context);
  const seen = [];
  await track("Reaping", (tell) =>
    reap(context, {
      onProgress(progress) {
        tell(progress);
        seen.push(work());
      },
    }),
  );
  expect([...seen, work()]).toEqual([
    ...[0, 1, 2].map((done) => ({ verb: "Reaping", done, total: 2 })),
    null,
  ]);
});
