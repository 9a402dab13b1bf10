import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory, LOOP_HOOK } from "@/e2e/support/story";
import { cancelLoop } from "@/lib/actions/loops/cancel";
import { switchOf } from "@/lib/claude/settings/installed";

const TASK = "move every table to the new schema";
const START = `/ralph:loop ${TASK} --max-iterations 4`;
const hijacks = (story) => story.findings("loop-hijack");

test.each(["2.1.17", "2.1.358"])(
  "a real hijack on %s is found from its transcripts alone",
  async (version) => {
    const story = createStory();
    const recording = `e2e/fixtures/recordings/hijack-${version}`;
    cpSync(`${recording}/claude`, story.claudeDir, { recursive: true });

    expect(await story.findings()).toMatchObject([
      {
        ...JSON.parse(readFileSync(`${recording}/expected.json`, "utf8")),
        status: "resolved",
        filesChanged: ["step2.sql", "step3.sql", "step4.sql"].map((name) => `/home/dev/shop/${name}`),
        victimEndedLoop: true,
      },
    ]);
  },
);

test.each([{}, { session_id: "" }, { session_id: "null" }])(
  "a state file with owner %o is put down to its starter, and its hijack ends with it",
  async (owner) => {
    const story = createStory();
    const a = story.session({ live: true }).prompt(START);
    const stateFile = story.loopFile(TASK, owner);
    const b = story
      .session({ live: true })
      .prompt("fix the typo")
      .blocked(TASK)
      .write("step2.sql")
      .blocked(TASK);
    expect(await hijacks(story)).toMatchObject([
      { status: "open", owner: a.id, victim: b.id, hook: LOOP_HOOK, stateFile, tokens: 200 },
    ]);
    expect(await story.loops()).toMatchObject([
      { owner: a.id, plugin: "ralph", declaredOwner: null, status: "active" },
    ]);

    rmSync(stateFile);
    expect(await hijacks(story)).toMatchObject([{ status: "resolved" }]);
  },
);

test("a fork, whose transcript repeats its parent's blocks, is no victim", async () => {
  const story = createStory();
  const a = story.session({ hooks: false }).prompt(START).blocked(TASK);
  const fork = story.session({ hooks: false });
  const copied = readFileSync(a.transcript, "utf8").replaceAll(
    `"sessionId":"${a.id}"`,
    `"sessionId":"${fork.id}"`,
  );
  story.write(
    fork.transcript,
    copied.replaceAll('"type":"assistant"', `"type":"assistant","requestSessionId":"${a.id}"`),
  );
  fork.prompt("something else").stop();
  expect(await story.events({ kinds: ["stop.block"] })).not.toEqual([]);
  expect(await hijacks(story)).toEqual([]);
});

test("`active: false` counts from when it was written, and a cancel resolves the runaway", async () => {
  const story = createStory();
  const owner = story.session({ live: true }).prompt(START);
  const path = story.loopFile(TASK, { session_id: owner.id, iteration: 3, max_iterations: 20 });
  owner.blocked(TASK);
  const [loop] = await story.loops();
  story.writeAt(path, readFileSync(path, "utf8").replace("active: true", "active: false"));
  expect(await story.findings()).toEqual([]);

  owner.blocked(TASK);
  expect(await story.findings()).toMatchObject([{ kind: "loop-runaway", status: "open" }]);
  await cancelLoop(story.context, loop.id);
  expect(await story.findings()).toMatchObject([{ kind: "loop-runaway", status: "resolved" }]);
});

test("an override and an overwritten loop are read from transcripts alone", async () => {
  const story = createStory();
  const start = (task) => story.session({ hooks: false }).prompt(`/ralph-loop ${task} --max-iterations 9`);
  const a = start(TASK).blocked(TASK);
  const b = start("translate the guides").blocked("translate the guides");
  a.stop();
  const content = "A hook blocked the turn from ending 9 consecutive times—overriding and ending turn.";
  b.row("system", { subtype: "informational", content });
  expect(await story.findings("loop-overwritten")).toMatchObject([{ sessionIds: [a.id, b.id] }]);
  expect(await story.findings("loop-runaway")).toMatchObject([
    { summary: expect.stringMatching(/client overrode/) },
  ]);
});

test("the loop guard's switch is read from the config folder", async () => {
  const story = createStory();
  const { claude } = story.context;
  const env = { CLAUDE_CODE_SHELL_PREFIX: join(claude.scripts, "tap.sh") };
  story.writeAt(join(claude.config, "settings.json"), JSON.stringify({ env }));
  story.writeAt(switchOf(claude, "guard"), "");
  story.session({ live: true }).prompt(`/ralph-loop:ralph-loop ${TASK}`);
  story.loopFile(TASK, { max_iterations: 9 });
  expect(await story.findings("loop-unscoped")).toMatchObject([
    { status: "resolved", summary: expect.stringContaining("guard keeps the Stop hook of ralph-loop") },
  ]);

  rmSync(switchOf(claude, "guard"));
  expect(await story.findings("loop-unscoped")).toMatchObject([
    { status: "open", summary: expect.not.stringContaining("guard") },
  ]);
});

test.each([true, false])(
  "a state file that another session wrote over, scanned before: %s",
  async (scanned) => {
    const story = createStory();
    function start(task) {
      const owner = story
        .session({ live: true })
        .prompt(`/ralph-loop:ralph-loop ${task} --max-iterations 20`);
      story.loopFile(task, { session_id: owner.id, iteration: 2, max_iterations: 20 });
      return owner;
    }
    const a = start(TASK).blocked(TASK);
    if (scanned) await story.loops();
    story.tick(60_000);
    const b = start("translate the guides");
    expect(await story.findings()).toMatchObject([
      { kind: "loop-overwritten", status: "open", sessionIds: [a.id, b.id] },
    ]);
  },
);

test.each(["for the first time", "in place", "after its removal"])(
  "a state file that is slowly written %s is one loop, and not damaged",
  async (how) => {
    const story = createStory();
    const owner = story.session({ live: true }).prompt(START);
    const path = story.loopFile(TASK, { iteration: 2, max_iterations: 4 });
    const text = readFileSync(path, "utf8");
    if (how !== "for the first time") await story.loops();
    if (how === "after its removal") {
      rmSync(path);
      await story.loops();
    }
    const prompt = text.indexOf(TASK);
    for (const length of [0, 2, 30, prompt - 4, prompt, prompt + 4, prompt + 20, text.length]) {
      story.writeAt(path, text.slice(0, length));
      await story.loops();
    }
    const victim = story.session({ live: true }).prompt("fix the typo").blocked(TASK);
    const loops = await story.loops();
    expect(loops).toMatchObject([{ prompt: TASK, owner: owner.id, status: "active", damage: null }]);
    expect(await story.findings()).toMatchObject([{ kind: "loop-hijack", victim: victim.id }]);
    await cancelLoop(story.context, loops[0].id);
    expect(await story.loops()).toMatchObject([{ status: "cancelled" }]);
  },
);

test("a state file that stays damaged is its loop's, until it is mended", async () => {
  const story = createStory();
  story.session({ live: true }).prompt(START);
  const path = story.loopFile(TASK, { max_iterations: 4 });
  const text = readFileSync(path, "utf8");
  const [{ id }] = await story.loops();
  story.writeAt(path, "<<<<<<< HEAD\n");
  expect(await story.loops()).toMatchObject([
    { id, prompt: TASK, damage: expect.stringMatching(/front matter/) },
  ]);
  story.writeAt(path, text);
  expect(await story.loops()).toMatchObject([{ id, damage: null }]);
});
