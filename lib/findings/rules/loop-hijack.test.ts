import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createStory, LOOP_HOOK } from "@/e2e/support/story";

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

describe("a hijack", () => {
  test.each([{}, { session_id: "" }, { session_id: "null" }])(
    "through a state file with owner %o",
    async (owner) => {
      const story = createStory();
      story.install();
      const a = story.session({ live: true }).prompt(START);
      const stateFile = story.loopFile(TASK, owner);
      a.blocked(TASK);
      const b = story.session({ live: true }).prompt("fix the typo").write("README.md");
      b.blocked(TASK).write("step2.sql").blocked(TASK);

      const [finding, ...others] = await hijacks(story);
      expect(others).toEqual([]);
      expect(finding).toMatchObject({
        status: "open",
        owner: a.id,
        victim: b.id,
        hook: LOOP_HOOK,
        stateFile,
        blocksInVictim: 2,
        blocksInOwner: 1,
        filesChanged: [join(story.project, "step2.sql")],
        tokens: 200,
        victimEndedLoop: false,
        fixes: [
          { action: "isolate-loop" },
          { action: "cancel-loop" },
          { action: "release", sessionId: b.id },
        ],
      });
      const blocks = await story.events({ sessionId: b.id, kinds: ["stop.block"] });
      expect(finding.evidence).toEqual(expect.arrayContaining(blocks.map(({ id }) => id)));
      expect(await story.loops()).toMatchObject([{ owner: a.id, declaredOwner: null, status: "active" }]);

      rmSync(stateFile);
      expect(await hijacks(story)).toMatchObject([{ id: finding.id, status: "resolved", fixes: [] }]);
    },
  );

  test("after the owner has exited", async () => {
    const story = createStory();
    const a = story.session().prompt(START);
    story.loopFile(TASK);
    a.end();
    story.tick(900_000);
    const b = story.session({ live: true }).prompt("hello").blocked(TASK);
    expect(await hijacks(story)).toMatchObject([{ owner: a.id, victim: b.id, status: "open" }]);
  });

  test.each([
    ["a plugin's command", (a) => a.prompt(`/grinder:go "${TASK}" --rounds 9`), `Round 2.\n\nTask: ${TASK}`],
    ["a skill", (a) => a.prompt("go on").tool("Skill", { skill: "ralph-loop", args: TASK }), TASK],
    ["a script", (a) => a.prompt("go on").tool("Bash", { command: `./bin/start-loop.sh '${TASK}'` }), TASK],
    ["a written file", (a) => a.prompt("go on").write(".claude/grind.local.md", `---\n---\n${TASK}`), TASK],
  ])("from %s whose state file is unknown", async (_, start, reason) => {
    const story = createStory();
    const a = start(story.session());
    const b = story.session({ live: true }).prompt("hello").blocked(reason);
    expect(await hijacks(story)).toMatchObject([
      {
        owner: a.id,
        victim: b.id,
        status: "open",
        loopId: null,
        ownerEvidence: expect.stringMatching(/^It ran/),
      },
    ]);

    b.stop();
    expect(await hijacks(story)).toMatchObject([{ status: "resolved" }]);
  });

  test("of two bystanders is two findings, and leaves their own work out", async () => {
    const story = createStory();
    story.session().prompt(START);
    const b = story.session().prompt("one").blocked(TASK).write("theirs.sql").stop();
    const c = story.session().prompt("two").blocked(TASK);
    b.prompt("three").write("mine.md").blocked(TASK).write("theirs-too.sql");

    const found = await hijacks(story);
    expect(found.map(({ victim }) => victim).sort()).toEqual([b.id, c.id].sort());
    expect(found.find(({ victim }) => victim === b.id).filesChanged).toEqual(
      ["theirs.sql", "theirs-too.sql"].map((name) => join(story.project, name)),
    );
  });

  test("of a session whose own loop with that prompt had ended", async () => {
    const story = createStory();
    const b = story.session().prompt(START).blocked(TASK).stop();
    const a = story.session().prompt(START);
    b.prompt("hello").blocked(TASK);
    expect(await hijacks(story)).toMatchObject([{ owner: a.id, victim: b.id, blocksInVictim: 1 }]);
  });

  test("whose victim keeps the promise has ended the loop", async () => {
    const story = createStory();
    story.session().prompt(`/ralph:loop ${TASK} --completion-promise "ALL DONE"`);
    story.session().prompt("hello").blocked(TASK).stop({ reply: "<promise>ALL DONE</promise>" }).end();
    expect(await hijacks(story)).toMatchObject([{ victimEndedLoop: true, prompt: TASK }]);
  });

  test("by a loop that nobody was seen to start takes its first session for the owner", async () => {
    const story = createStory();
    story.loopFile(TASK);
    const a = story.session().prompt("go").blocked(TASK);
    expect(await hijacks(story)).toEqual([]);

    const b = story.session().prompt("hello").blocked(TASK);
    expect(await hijacks(story)).toMatchObject([{ owner: a.id, victim: b.id }]);
  });
});

describe("no hijack", () => {
  const RULE = "run the tests first";
  const cases = {
    "a loop that blocks only its owner": (story) => {
      const a = story.session().prompt(START);
      story.loopFile(TASK);
      a.blocked(TASK).blocked(TASK);
      story.session().prompt("hello").stop();
    },
    "two isolated loops with one prompt in one project": (story) => {
      const both = [story.session().prompt(START), story.session().prompt(START)];
      for (const { id } of both) story.loopFile(TASK, { path: `.claude/ralph-loop.${id}.local.md` });
      for (const session of [...both, ...both]) session.blocked(TASK);
    },
    "the same, known only from transcripts": (story) => {
      const both = [0, 1].map(() => story.session({ hooks: false }).prompt(START));
      for (const session of [...both, ...both, ...both]) session.blocked(TASK);
    },
    "the same prompt looping in two projects": (story) => {
      for (const project of [story.project, join(story.root, "blog")]) {
        const owner = story.session({ project }).prompt(START);
        story.loopFile(TASK, { project });
        owner.blocked(TASK);
      }
    },
    "an ordinary hook that blocks several sessions": (story) => {
      for (const prompt of [RULE, "hello", `/review ${RULE}`, "again"]) {
        story.session().prompt(prompt).blocked(RULE, "./check.sh").stop();
      }
    },
    "an ordinary hook whose words a command had first": (story) => {
      story.session().prompt(`/review ${RULE}`).blocked(RULE, "./check.sh").stop();
      story.session().prompt("hello").blocked(RULE, "./check.sh").stop();
    },
    "an ordinary hook that a session searched for": (story) => {
      story
        .session()
        .prompt("why?")
        .tool("Bash", { command: `grep "${RULE}" .claude/hooks/loop.sh` });
      story.session().prompt("hello").blocked(RULE);
    },
    "an ordinary hook beside somebody's loop": (story) => {
      story.session().prompt("/ralph:loop tests");
      story.loopFile("tests");
      story.session().prompt("hello").blocked(RULE);
    },
    "a loop that goes on after a resume and a compaction": (story) => {
      const a = story.session().prompt(START);
      story.loopFile(TASK);
      a.blocked(TASK).end();
      for (const source of ["resume", "compact"]) {
        a.payload("SessionStart", { source });
        a.prompt("go on").blocked(TASK);
      }
    },
    "a fork, whose transcript repeats its parent's blocks": (story) => {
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
    },
  };

  test.each(Object.entries(cases))("%s", async (_, play) => {
    const story = createStory();
    play(story);
    expect(await story.events({ kinds: ["stop.block"] })).not.toEqual([]);
    expect(await hijacks(story)).toEqual([]);
  });
});
