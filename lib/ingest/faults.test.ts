import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { openLock } from "@/db/lock";
import { listEvents } from "@/db/queries/events";
import { damageTable } from "@/e2e/support/data/database";
import { createStory } from "@/e2e/support/story";
import { openContext } from "@/lib/runtime/open";

const promptsOf = (events) => events.flatMap(({ data }) => data.prompt ?? []);
const say = (session, prompt) => session.payload("UserPromptSubmit", { prompt });

async function promptsAfterRestart(story) {
  const { update, db } = openContext(story.env);
  await update("everything");
  return promptsOf(listEvents(db).items);
}

describe("the spool", () => {
  test("is drained around a pipe, a folder and a link", async () => {
    const story = createStory();
    const { spool } = story.context.home;
    execFileSync("mkfifo", [join(spool, "1")]);
    mkdirSync(join(spool, "2"));
    symlinkSync(join(spool, "1"), join(spool, "3"));
    say(story.session(), "one");
    expect(promptsOf(await story.events())).toEqual(["one"]);
    expect(story.spooled()).toEqual(["1", "2", "3"]);
  });

  test.skipIf(process.getuid() === 0)("keeps a file that cannot be read, and says so once", async () => {
    const story = createStory();
    story.write(join(story.context.home.spool, "1"), "{}", { mode: 0 });
    say(story.session(), "one");
    expect(promptsOf(await story.events())).toEqual(["one"]);
    expect(await story.events({ kinds: ["json.rejected"] })).toMatchObject([
      { data: { reason: expect.stringContaining("cannot be read (EACCES)") } },
    ]);
    expect(story.spooled()).toEqual(["1"]);
  });

  test("says what a full disk left empty or cut", async () => {
    const story = createStory();
    story.writeAt(join(story.context.home.spool, "4194304"), "");
    story.writeAt(join(story.context.home.spool, "4194305"), '{"session_id":"s","prompt":"ha');
    const data = { reason: "cut short: the disk was full, or its hook was killed" };
    expect(await story.events()).toMatchObject([
      { kind: "json.rejected", sessionId: null, data },
      { kind: "json.rejected", sessionId: "s", data },
    ]);
  });

  test("sets aside a payload that cannot be stored, and the rest of its batch goes on", async () => {
    const story = createStory();
    story.context.db.$client.exec(
      "create temp trigger fail before insert on events when new.label = 'two' begin select raise(abort, 'no'); end",
    );
    const session = story.session();
    for (const prompt of ["one", "two", "three"]) say(session, prompt);

    expect(promptsOf(await story.events())).toEqual(["one", "three"]);
    expect(await story.events({ kinds: ["json.rejected"] })).toMatchObject([
      { data: { reason: "hookscope could not store it (no)", text: expect.stringContaining('"two"') } },
    ]);
  });
});

describe("the database", () => {
  test("when locked or full says so, and then takes all that waited", async () => {
    const story = createStory();
    const { db, home } = story.context;
    const prompt = "long ".repeat(50_000);
    story.session().prompt(prompt);

    const foreign = new Database(home.database).exec("begin immediate");
    db.$client.pragma("busy_timeout = 1");
    await expect(story.events()).rejects.toThrow(/locked by another program/);
    foreign.close();

    db.$client.pragma("max_page_count = 1");
    await expect(story.events()).rejects.toThrow(/disk is full/);
    db.$client.pragma("max_page_count = 1000000");

    expect(promptsOf(await story.events())).toEqual([prompt]);
    expect(await story.events({ kinds: ["json.rejected", "detector.failed"] })).toEqual([]);
  });

  test.each([
    ["small, and checked as it opens", 10],
    ["large, and found out in use", 1_500_000],
  ])("with a damaged page (%s) is kept, and so is the spool", async (_, size) => {
    const story = createStory();
    const { db, home } = story.context;
    const session = story.session();
    for (const _ of [1, 2]) session.payload("Notification", { title: "x".repeat(size) });
    await story.events();
    db.$client.close();
    damageTable(home.database, "events");
    const bytes = readFileSync(home.database);
    say(session, "later");

    for (const _ of [1, 2])
      await expect(promptsAfterRestart(story)).rejects.toThrow(/damaged.*Move it aside/);
    expect(readFileSync(home.database).equals(bytes)).toBe(true);

    renameSync(home.database, join(story.root, "aside.db"));
    expect(await promptsAfterRestart(story)).toEqual(["later"]);
    expect(existsSync(`${home.database}.damaged`)).toBe(false);
  });

  test("once deleted is fed nothing more by a process that has it open", async () => {
    const story = createStory();
    const session = story.session();
    await story.events();
    rmSync(story.context.home.database);
    say(session, "later");

    await expect(story.events()).rejects.toThrow(/has been removed/);
    expect(await promptsAfterRestart(story)).toEqual(["later"]);
  });
});

test("nobody waits for ever for a lock", async () => {
  const path = join(createStory().root, "lock");
  const holder = openLock(path);
  holder.tryAcquire();
  await expect(openLock(path, 10).hold(() => {})).rejects.toThrow(/does not let go/);
  holder.release();
});

describe("a clock that is set back", () => {
  const HOUR = 3_600_000;

  test("loses and doubles nothing, and ids keep the order", async () => {
    const story = createStory({ start: Date.now() + HOUR });
    const session = story.session().prompt("go on").write("a").stop();
    const before = await story.events();
    story.tick(-HOUR);
    session.prompt("go on").write("a").stop();

    const events = (await story.events()).toSorted((a, b) => a.id - b.id);
    const steps = (all) => all.map(({ kind }) => kind).filter((kind) => /Prompt|Tool|Stop/.test(kind));
    expect(steps(events)).toEqual([...steps(before), ...steps(before)]);
    expect(await story.findings()).toEqual([]);
  });

  test("leaves a session live until it ends", async () => {
    const story = createStory({ start: Date.now() + HOUR });
    const session = story.session({ live: true });
    await story.sessions();
    story.tick(-HOUR);
    session.prompt("one");
    expect(await story.sessions()).toMatchObject([{ status: "live" }]);
    session.end();
    expect(await story.sessions()).toMatchObject([{ status: "ended" }]);
  });

  test("takes no file from a writer that runs, and strands none whose writer has gone", async () => {
    const story = createStory({ start: Date.now() + HOUR });
    const body = (prompt) => JSON.stringify({ session_id: "s", hook_event_name: "UserPromptSubmit", prompt });
    const path = story.writeAt(join(story.context.home.spool, String(process.pid)), body("slow").slice(0, 9));
    story.writeAt(join(story.context.home.spool, "4194304"), body("killed"));
    expect(promptsOf(await story.events())).toEqual(["killed"]);

    appendFileSync(path, `${body("slow").slice(9)}\0hookscope\0type=payload\0end\n`);
    expect(promptsOf(await story.events()).sort()).toEqual(["killed", "slow"]);
  });
});
