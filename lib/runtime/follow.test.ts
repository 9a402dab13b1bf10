import { once } from "node:events";
import { readdirSync, statSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openDb } from "@/db/open";
import { listEvents } from "@/db/queries/events";
import { createStory } from "@/e2e/support/story";
import { follow } from "./follow";

const realTimeout = setTimeout;
const moment = () => new Promise((resolve) => realTimeout(resolve, 5));

/** Changes to files are reported in order, so every earlier one has been once this one is. */
async function changesReported(story) {
  const watcher = watch(story.tmp);
  story.write(join(story.tmp, "marker"), "");
  await once(watcher, "change");
  watcher.close();
}

/** A follower past its first sweep, whose timers run only when the test moves the clock. */
async function following({ watched }) {
  const story = createStory();
  const { db } = story.context;
  const session = story.session();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const reports = [];
  const follower = follow(story.context, story.context, (status) => reports.push({ ...status }));
  onTestFinished(() => {
    follower.stop();
    vi.useRealTimers();
  });
  follower.setWatched(watched);

  /** Lets the watchers and a pass that is under way do all that they will. */
  const until = async (isDone) => {
    while (!isDone()) await moment();
  };
  vi.advanceTimersByTime(15);
  await until(() => reports.length > 0 && vi.getTimerCount() > 0);
  const prompts = () => listEvents(db).items.flatMap(({ data }) => data.prompt ?? []);
  const say = (prompt) => session.payload("UserPromptSubmit", { prompt });
  /** Moves the clock by less than any poll, however long the watchers take. */
  async function soon(isDone) {
    for (let ms = 0; !isDone(); await moment()) if (++ms < 900) vi.advanceTimersByTime(1);
  }
  return { story, follower, prompts, say, soon, reports };
}

test("while somebody is watching, a payload does not wait for a poll", async () => {
  const { prompts, say, soon } = await following({ watched: true });
  say("one");
  await soon(() => prompts().length > 0);
  expect(prompts()).toEqual(["one"]);
});

test("a payload takes one pass, and its removal from the spool none", async () => {
  const { story, reports, say, soon } = await following({ watched: true });
  const passes = reports.length;
  say("one");
  await soon(() => reports.length > passes);
  expect(readdirSync(story.context.home.spool)).toEqual([]);

  await changesReported(story);
  await vi.advanceTimersByTimeAsync(500);
  // This waits for its turn behind any pass that has begun.
  await story.context.update("running");
  expect(reports).toHaveLength(passes + 1);
});

const occasions = {
  "a request": ({ follower }) => void follower.hurry(),
  "a stream": ({ follower }) => follower.setWatched(true),
  "the end of a turn": ({ story }) => writeFileSync(story.context.home.turnEnded, ""),
  "the next poll": () => void vi.advanceTimersByTime(3100),
};

test.each(Object.keys(occasions))("while nobody is, it waits for %s", async (occasion) => {
  const given = await following({ watched: false });
  const { story, prompts, say, soon } = given;
  say("one");
  await changesReported(story);
  await vi.advanceTimersByTimeAsync(1500);
  expect(prompts()).toEqual([]);

  occasions[occasion](given);
  await soon(() => prompts().length > 0);
  expect(prompts()).toEqual(["one"]);
});

test("an idle pass empties a large WAL, and does not wait for a reader that still needs it", async () => {
  const { story, follower } = await following({ watched: true });
  const { db, home } = story.context;
  const walBytes = () => statSync(`${home.database}-wal`).size;
  async function pass() {
    const served = follower.hurry();
    vi.advanceTimersByTime(0);
    await served;
    while (vi.getTimerCount() === 0) await moment();
  }
  await pass();

  const reader = openDb(home.database).$client;
  onTestFinished(() => void reader.close());
  reader.exec("begin; select count(*) from events");
  db.$client.exec("create table ballast as select randomblob(3000000)");
  // Longer than the test may take.
  db.$client.pragma("busy_timeout = 600000");
  await pass();
  expect(walBytes()).toBeGreaterThan(3_000_000);
  expect(db.$client.pragma("busy_timeout", { simple: true })).toBe(600_000);

  reader.exec("commit");
  await pass();
  expect(walBytes()).toBe(0);
});
