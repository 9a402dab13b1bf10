import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { listEvents } from "@/db/queries/events";
import { createStory } from "@/e2e/support/story";
import { createScheduler } from "@/lib/runtime/scheduler";
import { createIngest } from "./ingest";
import { readHere } from "./reading/readers";

const kindsOf = (events) => events.map(({ kind }) => kind);

describe("the spool", () => {
  test("identical payloads are an event each, and unknown kinds and fields are kept", async () => {
    const story = createStory();
    const stop = { session_id: "s", hook_event_name: "Stop" };
    const novel = { session_id: "s", hook_event_name: "Daydream", depth: { of: [3] }, prompt: 7 };
    for (const payload of [stop, stop, stop, novel]) story.spool(JSON.stringify(payload));

    expect((await story.events()).map(({ data }) => data)).toEqual([stop, stop, stop, novel]);
    expect(story.spooled()).toEqual([]);
  });

  test("a file that a killed drain did not remove is not logged again", async () => {
    const story = createStory();
    const [path, at] = [join(story.context.home.spool, "12"), story.tick()];
    const content = '{"session_id":"s","hook_event_name":"Stop"}\0hookscope\0type=payload\0end\n';
    for (const _ of [1, 2]) {
      story.writeAt(path, content, at);
      expect(kindsOf(await story.events())).toEqual(["Stop"]);
    }
  });

  test("a file is left to its writer until it is complete, or the writer has gone", async () => {
    const story = createStory();
    const body = '{"session_id":"s","hook_event_name":"Stop"}';
    story.writeAt(join(story.context.home.spool, String(process.pid)), body.slice(0, 9), new Date());
    story.writeAt(join(story.context.home.spool, "4194304"), body);

    expect(kindsOf(await story.events())).toEqual(["Stop"]);
    expect(story.spooled()).toEqual([String(process.pid)]);
  });

  test.each([
    ["", "empty input"],
    ['{"session_id":"s",\n"a":}', "a missing value"],
    ["[1]", "not a JSON object"],
    ['{"session_id":"s"}', "hook_event_name is missing or invalid"],
    ['{"session_id":"s","hook_event_name":"stop.block"}', "hook_event_name is missing or invalid"],
    [`{"session_id":"s","a":${"[".repeat(9000)}${"]".repeat(9000)}}`, "nested more than 200 levels deep"],
  ])("malformed input %# is kept as json.rejected", async (text, reason) => {
    const story = createStory();
    story.spool(text, { type: "payload", event: "Stop", session: "s" });
    expect(await story.events()).toMatchObject([
      { kind: "json.rejected", sessionId: "s", data: { text, reason, place: "Stop" } },
    ]);
  });
});

describe("a transcript", () => {
  test("is followed from where it was left, whole lines only", async () => {
    const story = createStory();
    const session = story.session({ hooks: false }).prompt("one");
    const row = JSON.stringify({
      type: "user",
      uuid: "u",
      timestamp: story.tick(),
      message: { content: "twö" },
    });
    appendFileSync(session.transcript, row.slice(0, 40));
    const [first, ...others] = await story.events();
    expect(others).toEqual([]);

    appendFileSync(session.transcript, `${row.slice(40)}\n`);
    expect(await story.events()).toMatchObject([first, { data: { prompt: "twö" } }]);
  });

  test("that is rewritten, cut short or deleted loses and doubles nothing", async () => {
    const story = createStory();
    const session = story.session({ hooks: false }).prompt("one").write("a").blocked("more").stop();
    const events = await story.events();
    const text = readFileSync(session.transcript, "utf8");

    for (const changed of [`\uFEFF${text.replaceAll("\n", "\r\n\r\n")}`, text.slice(0, 300), text]) {
      writeFileSync(session.transcript, changed);
      expect(await story.events()).toEqual(events);
    }
    rmSync(session.transcript);
    expect(await story.events()).toEqual(events);
  });

  test("with rows that we have never seen is read around them", async () => {
    const story = createStory();
    const session = story.session({ hooks: false });
    session.row("hologram", { message: 4, attachment: { type: "hook_dream" } });
    appendFileSync(session.transcript, "not json\nnull\n");
    session.prompt("one");
    expect(kindsOf(await story.events())).toEqual(["UserPromptSubmit"]);
  });

  test("that an import has begun is left to it, and is read on after an import that failed", async () => {
    const story = createStory();
    const session = story.session({ hooks: false });
    for (let nth = 0; nth < 40; nth++) session.prompt(`${nth} `.repeat(100_000));
    const ingest = createIngest(story.context, function* (name, job) {
      yield readHere(name, job).next().value;
      yield undefined;
    });
    const { update } = createScheduler(ingest);
    const logged = () => listEvents(story.context.db).items.length;

    async function pollAndFail() {
      const before = logged();
      await update("running");
      expect(logged()).toBe(before);
      throw new Error("the disk is full");
    }
    await expect(update("everything", { onProgress: pollAndFail })).rejects.toThrow("the disk is full");
    const begun = logged();
    await update("everything");
    expect(begun).toBeGreaterThan(0);
    expect(logged()).toBeGreaterThan(begun);
  });
});

test("secrets reach no file of the database, whichever way they come", async () => {
  const story = createStory();
  const secret = ["ghp", "a1B2".repeat(9)].join("_");
  const session = story.session().prompt(`/x:loop use ${secret}`).blocked(secret, `check --key ${secret}`);
  session.row("assistant", {
    message: { content: [{ type: "tool_use", id: "t", name: "Bash", input: { secret } }] },
  });
  story.loopFile(`use ${secret}`);
  story.spool(`{"broken": ${secret}`);

  expect(await story.loops()).toHaveLength(1);
  const { database } = story.context.home;
  expect(readFileSync(database, "latin1") + readFileSync(`${database}-wal`, "latin1")).not.toContain(secret);
});

describe("two sources", () => {
  const TASK = "move every table to the new schema";
  function play(story) {
    const a = story.session({ id: "a" }).prompt(`/ralph:loop ${TASK} --max-iterations 4`).write("one.sql");
    const b = story.session({ id: "b" }).prompt("fix the typo").write("README.md");
    b.blocked(TASK).blocked(TASK).write("two.sql").blocked(TASK).stop().prompt("fix the typo").stop().end();
    a.stop().end();
  }

  /** Ids say which source came first, so events are named by their place in the list. */
  async function outcome(story) {
    const events = await story.events();
    const place = (id) => events.findIndex((event) => event.id === id);
    const findings = JSON.parse(JSON.stringify(await story.findings()), (key, value) => {
      if (key === "evidence") return value.map(place);
      if (["eventId", "firstBlockId", "freedAtId"].includes(key)) return place(value);
      return key === "id" ? undefined : value;
    });
    const all = {
      events: events.map(({ id: _, ...event }) => event),
      findings,
      sessions: await story.sessions(),
    };
    return JSON.parse(JSON.stringify(all).replaceAll(story.root.slice(-6), "ROOT"));
  }

  test("make one event of each fact, which keeps its id as it is enriched", async () => {
    const story = createStory({ deferred: true });
    play(story);
    for (const write of story.pending.rows) write();
    const early = await story.events({ sessionId: "b", kinds: ["Stop", "PreToolUse", "UserPromptSubmit"] });
    for (const write of story.pending.payloads) write();
    const late = await story.events({ sessionId: "b", kinds: ["Stop", "PreToolUse", "UserPromptSubmit"] });

    expect(late.map(({ id }) => id)).toEqual(early.map(({ id }) => id));
    expect(kindsOf(late).filter((kind) => kind === "Stop")).toHaveLength(5);
    expect(late.every(({ data }) => data.transcript_path)).toBe(true);
  });

  test("tell the same story in any order and any batches, and so does a rebuild", async () => {
    const start = Date.now() - 3_600_000;
    const reference = createStory({ start });
    play(reference);
    const expected = await outcome(reference);
    expect(expected.findings).toHaveLength(1);

    const batches = fc.array(fc.tuple(fc.constantFrom("payloads", "rows"), fc.integer({ min: 1, max: 12 })));
    await fc.assert(
      fc.asyncProperty(batches, async (plan) => {
        const story = createStory({ start, deferred: true });
        play(story);
        for (const [source, count] of [...plan, ["rows", 999], ["payloads", 999]]) {
          for (const write of story.pending[source].splice(0, count)) write();
          await story.context.update("everything");
        }
        expect(await outcome(story)).toEqual(expected);

        const before = [await story.events(), await story.findings(), await story.sessions()];
        await story.context.ingest.rebuild();
        expect([await story.events(), await story.findings(), await story.sessions()]).toEqual(before);
      }),
      { numRuns: 15 },
    );
  });
});

test("a session that our own loop has blocked is working, before its next tool call", async () => {
  const story = createStory();
  const session = story.session({ live: true }).prompt("go");
  session.payload("Stop");
  expect(await story.sessions()).toMatchObject([{ activity: "idle" }]);
  session.fact("stop.block", { reason: "go" });
  expect(await story.sessions()).toMatchObject([{ activity: "working" }]);
});
