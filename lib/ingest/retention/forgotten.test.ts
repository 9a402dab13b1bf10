import { closeSync, copyFileSync, openSync, readFileSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listSessions } from "@/db/queries/sessions";
import { listTaskVersions } from "@/db/queries/tasks";
import { busySession, databaseText } from "@/e2e/support/data/retention";
import { createStory } from "@/e2e/support/story";
import { purge } from "@/lib/actions/install/purge";
import { openContext } from "@/lib/runtime/open";

const task = (subject) =>
  JSON.stringify({ id: "1", subject, description: "", status: "pending", blocks: [], blockedBy: [] });

/** Two sessions, of which one is forgotten, and a copy of the database from before that. */
async function forgetOne() {
  const story = createStory();
  const { db, home, ingest } = story.context;
  const secret = busySession(story, "zqxsecretwords").end();
  const sharing = story.session();
  sharing.fact("note.session", { taskList: "team" });
  story.writeAt(join(story.claudeDir, "tasks/team/1.json"), task("zqxsecretwords"));
  const kept = busySession(story, "kept").end();
  await story.sessions();
  const copy = join(story.root, "copy.db");
  db.$client.prepare("vacuum into ?").run(copy);
  for (const { id } of [secret, sharing]) await ingest.forget(id);
  db.$client.close();

  async function expectForgotten() {
    const { db, update } = openContext(story.env);
    await update("everything");
    expect(listSessions(db).items.map(({ id }) => id)).toEqual([kept.id]);
    expect(listTaskVersions(db).map(({ task }) => task.subject)).toEqual(["kept"]);
    expect(databaseText(home)).not.toContain("secretwords");
    db.$client.close();
  }
  return { story, home, copy, expectForgotten };
}

const replacements = {
  deleted: ({ home }) => rmSync(home.database),
  "replaced by an older copy": ({ home, copy }) => copyFileSync(copy, home.database),
  purged: ({ story }) => purge(story.context, story.project),
};

test.each(Object.keys(replacements))("a session stays forgotten when the database is %s", async (how) => {
  const forgetting = await forgetOne();
  await replacements[how](forgetting);
  await forgetting.expectForgotten();
});

test("a list that an editor has saved, with a damaged line, still holds", async () => {
  const { story, home, expectForgotten } = await forgetOne();
  story.write(home.forgotten, `\uFEFF${readFileSync(home.forgotten, "utf8")}{"id\n`.replaceAll("\n", "\r\n"));
  rmSync(home.database);
  await expectForgotten();
});

const firstUses = {
  "a command": ({ expectForgotten }) => expectForgotten(),
  "a purge": replacements.purged,
  "damage to the database"({ story, home }) {
    const file = openSync(home.database, "r+");
    writeSync(file, Buffer.alloc(16_384, 0xff), 0, 16_384, 3 * 16_384);
    closeSync(file);
    expect(() => openContext(story.env)).toThrow(/damaged/);
  },
};

test.each(Object.keys(firstUses))("what was forgotten before there was a list outlasts %s", async (use) => {
  const forgetting = await forgetOne();
  rmSync(forgetting.home.forgotten);
  await firstUses[use](forgetting);
  rmSync(forgetting.home.database, { force: true });
  await forgetting.expectForgotten();
});
