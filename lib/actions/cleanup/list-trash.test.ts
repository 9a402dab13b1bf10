import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { makeSessionFolder, writeSetupLog } from "@/lib/claude/sessions/folder";
import { listTrash } from "@/lib/home/trash";
import { bringBack } from "./bring-back";
import { expireTrash } from "./empty-trash";
import { listTrashWithExpiry } from "./list-trash";
import { reap } from "./reap";
import { reapOwn } from "./reap-own";

const DAY = 86_400_000;

function setUp() {
  const story = createStory({ start: Date.now() - 2 * DAY });
  const { context } = story;
  const { home, claude } = context;
  function folderOf(id) {
    const folder = makeSessionFolder(claude.sessionFolders, id);
    writeSetupLog(folder, { trigger: "startup", cwd: story.project });
    return folder;
  }
  async function waitAYear(rewrite = (manifest) => manifest) {
    for (const { id } of await listTrash(home)) {
      const file = join(home.trash, `${id}.json`);
      const manifest = {
        ...JSON.parse(readFileSync(file, "utf8")),
        trashedAt: new Date(Date.now() - 365 * DAY),
      };
      writeFileSync(file, JSON.stringify(rewrite(manifest)));
    }
    await expireTrash(context);
    return (await listTrash(home)).map(({ path }) => path).sort();
  }
  return { story, context, home, claude, folderOf, waitAYear };
}

test("a year after the automatic reap, our folder has gone and a resume still brings the loop back", async () => {
  const { story, context, home, folderOf, waitAYear } = setUp();
  const { id } = story.session().prompt("Work").end();
  folderOf(id);
  const loop = story.loopFile("Polish the till", { path: `.claude/hookscope-loop.${id}.local.md` });
  expect(await reapOwn(context)).toHaveLength(2);

  expect(await waitAYear()).toEqual([loop]);
  expect(await listTrashWithExpiry(home)).toMatchObject([{ expiresAt: null }]);
  await bringBack(home, id);
  expect(readFileSync(loop, "utf8")).toContain("Polish the till");
});

test("a file that arrives just as its folder is reaped automatically does not expire", async () => {
  const { story, context, folderOf, waitAYear } = setUp();
  const folder = folderOf(story.session().end().id);
  const [{ storedAt }] = await reapOwn(context);
  story.write(join(storedAt, "results.csv"), "a,b\n");
  expect(await waitAYear()).toEqual([folder]);
});

test("what was reaped by hand expires, but for a loop that comes back to its owner alone", async () => {
  const { story, context, home, folderOf, waitAYear } = setUp();
  const { id } = story.session().prompt("Work").end();
  story.write(join(folderOf(id), "results.csv"), "a,b\n");
  const scoped = story.loopFile("Mine", { path: `.claude/ralph-loop.${id}.local.md` });
  const unscoped = story.loopFile("Anybody's");
  await context.update("everything");
  expect((await reap(context)).moved).toHaveLength(3);

  expect(await waitAYear()).toEqual([scoped]);
  await bringBack(home, id);
  expect([scoped, unscoped].map(existsSync)).toEqual([true, false]);
});

test("of a trash that does not record who asked, a user's files, loops and open tasks stay", async () => {
  const { story, context, claude, folderOf, waitAYear } = setUp();
  const { id } = story.session().prompt("Work").end();
  const precious = [
    dirname(story.write(join(folderOf(id), "results.csv"), "a,b\n")),
    dirname(story.write(join(claude.tasks, id, "1.json"), '{"status":"pending"}')),
    story.loopFile("Go on", { path: `.claude/hookscope-loop.${id}.local.md` }),
  ];
  folderOf(randomUUID());
  story.write(join(claude.debug, `${id}.txt`), "log");
  await context.update("everything");
  expect((await reap(context, { picked: true })).moved).toHaveLength(5);

  const asFirstReleased = ({ askedFor: _, changedAt: __, ...manifest }) => ({
    ...manifest,
    expiresAt: new Date(0),
  });
  expect(await waitAYear(asFirstReleased)).toEqual(precious.sort());
});
