import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { install, TASK } from "@/lib/findings/testing/fixtures";
import { createHistory, PROJECT } from "@/lib/findings/testing/history";
import { historyOf } from "@/lib/findings/testing/past";
import { LOOP_HOOK } from "@/lib/findings/testing/session";
import { loopHijack } from "./loop-hijack";

const START = `/ralph:loop ${TASK} --max-iterations 4`;
const hijacks = (history) => history.findings(loopHijack);

describe("a hijack", () => {
  test("through a state file that names no owner", () => {
    const history = createHistory();
    install(history);
    const a = history.session().prompt(START);
    const loop = history.loop(TASK);
    a.blocked(TASK);
    const b = history.session().prompt("fix the typo").write("README.md");
    b.blocked(TASK).write("step2.sql").blocked(TASK);

    const [finding, ...others] = hijacks(history);
    expect(others).toEqual([]);
    expect(finding).toMatchObject({
      status: "open",
      owner: a.id,
      victim: b.id,
      hook: LOOP_HOOK,
      stateFile: loop.path,
      blocksInVictim: 2,
      blocksInOwner: 1,
      filesChanged: [join(PROJECT, "step2.sql")],
      tokens: 200,
      victimEndedLoop: false,
      fixes: [{ action: "isolate-loop" }, { action: "cancel-loop" }, { action: "release", sessionId: b.id }],
    });
    const blocks = history.past.events.filter(
      ({ kind, sessionId }) => kind === "stop.block" && sessionId === b.id,
    );
    expect(finding.evidence).toEqual(expect.arrayContaining(blocks.map(({ id }) => id)));

    history.endLoop(loop, "removed");
    expect(hijacks(history)).toMatchObject([{ id: finding.id, status: "resolved", fixes: [] }]);
  });

  test("counts the files that the victim changed with Bash while it was held", () => {
    const history = createHistory();
    history.session().prompt(START);
    history.loop(TASK);
    const b = history.session().prompt("hello").bash("echo 1 > before.sql").blocked(TASK);
    b.bash("cat a.sql > b.sql; sed -i s/x/y/ c.sql; ls > /tmp/list").stop();
    b.prompt("thanks").bash("rm after.sql");
    expect(hijacks(history)).toMatchObject([{ filesChanged: [`${PROJECT}/b.sql`, `${PROJECT}/c.sql`] }]);
  });

  test("after the owner has exited", () => {
    const history = createHistory();
    const a = history.session().prompt(START);
    history.loop(TASK);
    a.end();
    history.wait(900_000);
    const b = history.session().prompt("hello").blocked(TASK);
    expect(hijacks(history)).toMatchObject([{ owner: a.id, victim: b.id, status: "open" }]);
  });

  test.each([
    ["a plugin's command", (a) => a.prompt(`/grinder:go "${TASK}" --rounds 9`), `Round 2.\n\nTask: ${TASK}`],
    ["a skill", (a) => a.prompt("go on").tool("Skill", { skill: "ralph-loop", args: TASK }), TASK],
    ["a script", (a) => a.prompt("go on").bash(`./bin/start-loop.sh '${TASK}'`), TASK],
    ["a written file", (a) => a.prompt("go on").write(".claude/grind.local.md", `---\n---\n${TASK}`), TASK],
  ])("from %s whose state file is unknown", (_, start, reason) => {
    const history = createHistory();
    const a = start(history.session());
    const b = history.session().prompt("hello").blocked(reason);
    expect(hijacks(history)).toMatchObject([
      {
        owner: a.id,
        victim: b.id,
        status: "open",
        loopId: null,
        ownerEvidence: expect.stringMatching(/^It ran/),
      },
    ]);

    b.stop();
    expect(hijacks(history)).toMatchObject([{ status: "resolved" }]);
  });

  test("of two bystanders is two findings, and leaves their own work out", () => {
    const history = createHistory();
    history.session().prompt(START);
    const b = history.session().prompt("one").blocked(TASK).write("theirs.sql").stop();
    const c = history.session().prompt("two").blocked(TASK);
    b.prompt("three").write("mine.md").blocked(TASK).write("theirs-too.sql");

    const found = hijacks(history);
    expect(found.map(({ victim }) => victim).sort()).toEqual([b.id, c.id].sort());
    expect(found.find(({ victim }) => victim === b.id).filesChanged).toEqual(
      ["theirs.sql", "theirs-too.sql"].map((name) => join(PROJECT, name)),
    );
  });

  test("of a session whose own loop with that prompt had ended", () => {
    const history = createHistory();
    const b = history.session().prompt(START).blocked(TASK).stop();
    const a = history.session().prompt(START);
    b.prompt("hello").blocked(TASK);
    expect(hijacks(history)).toMatchObject([{ owner: a.id, victim: b.id, blocksInVictim: 1 }]);
  });

  test("whose victim keeps the promise has ended the loop", () => {
    const history = createHistory();
    history.session().prompt(`/ralph:loop ${TASK} --completion-promise "ALL DONE"`);
    history.session().prompt("hello").blocked(TASK).stop("<promise>ALL DONE</promise>").end();
    expect(hijacks(history)).toMatchObject([{ victimEndedLoop: true, prompt: TASK }]);
  });

  test("by a loop that nobody was seen to start takes its first session for the owner", () => {
    const history = createHistory();
    history.loop(TASK);
    const a = history.session().prompt("go").blocked(TASK);
    expect(hijacks(history)).toEqual([]);

    const b = history.session().prompt("hello").blocked(TASK);
    expect(hijacks(history)).toMatchObject([{ owner: a.id, victim: b.id }]);
  });
});

describe("no hijack", () => {
  const RULE = "run the tests first";
  const cases = {
    "a loop that blocks only its owner": (history) => {
      const a = history.session().prompt(START);
      history.loop(TASK);
      a.blocked(TASK).blocked(TASK);
      history.session().prompt("hello").stop();
    },
    "two isolated loops with one prompt in one project": (history) => {
      const both = [history.session().prompt(START), history.session().prompt(START)];
      for (const { id } of both)
        history.loop(TASK, { path: `${PROJECT}/.claude/ralph-loop.${id}.local.md`, declaredOwner: id });
      for (const session of [...both, ...both]) session.blocked(TASK);
    },
    "the same, with no state file seen": (history) => {
      const both = [0, 1].map(() => history.session().prompt(START));
      for (const session of [...both, ...both, ...both]) session.blocked(TASK);
    },
    "the same prompt looping in two projects": (history) => {
      for (const project of [PROJECT, "/home/dev/blog"]) {
        const owner = history.session({ project }).prompt(START);
        history.loop(TASK, { folder: project });
        owner.blocked(TASK);
      }
    },
    "an ordinary hook that blocks several sessions": (history) => {
      for (const prompt of [RULE, "hello", `/review ${RULE}`, "again"]) {
        history.session().prompt(prompt).blocked(RULE, "./check.sh").stop();
      }
    },
    "an ordinary hook whose words a command had first": (history) => {
      history.session().prompt(`/review ${RULE}`).blocked(RULE, "./check.sh").stop();
      history.session().prompt("hello").blocked(RULE, "./check.sh").stop();
    },
    "an ordinary hook that a session searched for": (history) => {
      history.session().prompt("why?").bash(`grep "${RULE}" .claude/hooks/loop.sh`);
      history.session().prompt("hello").blocked(RULE);
    },
    "an ordinary hook beside somebody's loop": (history) => {
      history.session().prompt("/ralph:loop tests");
      history.loop("tests");
      history.session().prompt("hello").blocked(RULE);
    },
    "a loop that goes on after a resume and a compaction": (history) => {
      const a = history.session().prompt(START);
      history.loop(TASK);
      a.blocked(TASK).end();
      for (const source of ["resume", "compact"]) {
        a.event("SessionStart", { source });
        a.prompt("go on").blocked(TASK);
      }
    },
  };

  test.each(Object.entries(cases))("%s", (_, play) => {
    const history = createHistory();
    play(history);
    expect(history.past.events.map(({ kind }) => kind)).toContain("stop.block");
    expect(hijacks(history)).toEqual([]);
  });
});

test.each([
  [2, true],
  [3, false],
])("a slow notice still comes, and knows the last Stop of an unseen loop of %i", (limit, isLast) => {
  const history = createHistory();
  history.session().prompt(`/ralph:loop ${TASK} --max-iterations ${limit}`);
  const b = history.session().prompt("fix the typo").blocked(TASK).stop();
  const past = historyOf(history.past, PROJECT, history.past.events.at(-1).at);
  const news = loopHijack.notice(hijacks(history)[0], past.session(b.id), past);
  expect(news).toContain("was captured");
  expect(news.includes("ended that loop")).toBe(isLast);
});
