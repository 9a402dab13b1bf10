import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { cancelLoop } from "@/lib/actions/loops/cancel";
import { makeSessionFolder, writeSetupLog } from "@/lib/claude/sessions/folder";
import { callReaper } from "@/lib/home/reaping";
import { writeSpoolRecord } from "@/lib/home/spool";
import { listTrash } from "@/lib/home/trash";
import { bringBack } from "./bring-back";
import { reapOwn } from "./reap-own";

const HOUR = 3_600_000;

function setUp() {
  const story = createStory({ start: Date.now() - 25 * HOUR });
  const { home, claude } = story.context;
  function leave({ live = false } = {}) {
    const session = story.session({ live }).prompt("Work");
    const folder = makeSessionFolder(claude.sessionFolders, session.id);
    writeSetupLog(folder, { trigger: "startup", cwd: story.project });
    const log = join(folder, "setup.log");
    const loop = story.loopFile("Go on", { path: `.claude/hookscope-loop.${session.id}.local.md` });
    if (!live) session.end();
    return { id: session.id, folder, log, loop };
  }
  const reaped = async () => (await reapOwn(story.context)).map(({ path }) => path).sort();
  return { story, home, claude, leave, reaped };
}

test("only what hookscope made goes, and only a day after its session", async () => {
  const { story, claude, leave, reaped } = setUp();
  const old = leave();
  leave({ live: true });
  const other = story.session().end();
  story.write(join(claude.sessionFolders, other.id, "made by another tool"), "");
  makeSessionFolder(claude.sessionFolders, other.id);
  story.loopFile("Theirs", { path: `.claude/ralph-loop.${other.id}.local.md` });
  story.tick(2 * HOUR);
  leave();

  expect(await reaped()).toEqual([old.folder, old.loop].sort());
});

test.each([
  ["a file", (folder) => writeFileSync(join(folder, "results.csv"), "a,b\n")],
  ["a hidden, empty file", (folder) => writeFileSync(join(folder, ".done"), "")],
  ["an empty folder", (folder) => mkdirSync(join(folder, "out"))],
  ["a line in our setup.log", (folder) => appendFileSync(join(folder, "setup.log"), "database: test_7\n")],
  ["text in our mark", (folder) => appendFileSync(join(folder, ".hookscope"), "note")],
  [
    "a symlink under our name",
    (folder) => {
      rmSync(join(folder, "setup.log"));
      symlinkSync(".hookscope", join(folder, "setup.log"));
    },
  ],
])("a folder stays if somebody has added %s", async (_, add) => {
  const { leave, reaped } = setUp();
  const { folder, loop } = leave();
  add(folder);
  expect(await reaped()).toEqual([loop]);
});

test.each(['{ "autoReap": false }', '{ "autoReap": true,, }'])(
  "with the settings %s nothing goes",
  async (text) => {
    const { story, home, leave, reaped } = setUp();
    leave();
    story.write(home.settings, text);
    expect(await reaped()).toEqual([]);
  },
);

test("a resume brings back its own files, even into a folder that another hook has made anew", async () => {
  const { story, home, claude, leave, reaped } = setUp();
  const [resumed, other] = [leave(), leave()];
  await reaped();
  story.write(join(makeSessionFolder(claude.sessionFolders, resumed.id), "new.txt"), "");

  await bringBack(home, resumed.id);
  expect(readdirSync(resumed.folder).sort()).toEqual([".hookscope", "new.txt", "setup.log"]);
  expect(existsSync(resumed.loop)).toBe(true);
  expect((await listTrash(home)).map(({ sessionId }) => sessionId)).toEqual([other.id, other.id]);
});

test("a cancelled loop does not come back", async () => {
  const { story, home, leave, reaped } = setUp();
  const { id, loop, log } = leave();
  await cancelLoop(story.context, (await story.loops())[0].id);
  await reaped();
  await bringBack(home, id);
  expect([log, loop].map(existsSync)).toEqual([true, false]);
});

test.each([1, 2, 3])(
  "a session resumed just after the reaper's look number %i keeps its files",
  async (nth) => {
    const { story, home, leave } = setUp();
    const { id, log, loop } = leave();
    let looks = 0;
    let resumed: Promise<void>;
    async function refresh() {
      await story.context.refresh();
      if (++looks !== nth) return;
      const payload = { session_id: id, hook_event_name: "SessionStart", source: "resume" };
      writeSpoolRecord(home, JSON.stringify(payload), { type: "payload" });
      resumed = bringBack(home, id);
    }

    const moved = await reapOwn({ ...story.context, refresh });
    await resumed;
    expect(moved).toHaveLength(nth === 1 ? 0 : 2);
    expect(existsSync(log)).toBe(true);
    expect(existsSync(loop)).toBe(true);
  },
);

test("a reaper that was killed holds up neither a resume nor the next reaper", async () => {
  const { story, home, leave, reaped } = setUp();
  const { id, log } = leave();
  await reaped();
  story.write(home.reaping, id);
  await bringBack(home, id);
  expect(existsSync(log)).toBe(true);

  expect([callReaper(home), callReaper(home)]).toEqual([true, false]);
  utimesSync(home.reaperCall, 1, 1);
  expect(callReaper(home)).toBe(true);
});
