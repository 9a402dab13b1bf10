import { expect, test } from "vitest";
import { createHistory, PROJECT } from "@/lib/findings/testing/history";
import { foreignBlock } from "./foreign-block";

const REASON = "Add the Summary section to queues.md";
const denial = (stderr: string) => [{ command: "./lock.sh", exitCode: 2, stderr }];

function twoSessions() {
  const history = createHistory();
  return { history, a: history.session(), b: history.session(), found: () => history.findings(foreignBlock) };
}

test("a marker ties a block to the session that wrote it, and the finding tells what the victim then did", () => {
  const { a, b, found } = twoSessions();
  a.prompt("/report").write("queues.md", "# Queues").write(".report.state", "queues.md\n");
  b.prompt("What time is it?")
    .write("before.md")
    .blocked(REASON)
    .write("queues.md", "## Summary")
    .blocked(REASON)
    .stop();
  b.prompt("Thanks").write("after.md").stop();
  expect(found()).toMatchObject([
    {
      kind: "foreign-block",
      status: "open",
      owner: a.id,
      victim: b.id,
      hook: expect.stringContaining("stop.sh"),
      words: "queues.md",
      carrier: `${PROJECT}/.report.state`,
      carrierIsState: true,
      changedFiles: [`${PROJECT}/queues.md`],
      count: 2,
    },
  ]);
});

test.each([
  "echo queues.md > .report.state",
  "mkdir -p .claude && cd .claude && printf '%s\\n' ./queues.md >> report.state",
  "echo queues.md > draft && mv draft .report.state",
  `python3 -c "import json; json.dump({'file': 'queues.md'}, open('.report.state', 'w'))"`,
  `node <<'EOF'\nrequire("fs").writeFileSync(".report.state", "queues.md")\nEOF`,
  "bash -lc 'echo queues.md > .report.state'",
  "cat > .report.state <<'EOF'\nreport: queues.md\nEOF",
  `echo '{"file":"${PROJECT}/queues.md"}' | tee "$CLAUDE_PROJECT_DIR/.claude/report.json" >/dev/null`,
])("Bash writes the marker: %s", (command) => {
  const { a, b, found } = twoSessions();
  a.bash(command);
  b.blocked(REASON);
  expect(found()).toMatchObject([
    { owner: a.id, source: "write", carrier: expect.stringMatching(/report\.(state|json)$/) },
  ]);
});

test("a marker that an ended session left behind still has its owner", () => {
  const { a, b, found } = twoSessions();
  a.write(".report.state", "queues.md").end();
  b.blocked(REASON).stop();
  expect(found()).toMatchObject([{ owner: a.id, status: "resolved" }]);
});

test("one line from the middle of a plan is enough", () => {
  const { a, b, found } = twoSessions();
  const filler = "- [ ] Something to be done later on\n".repeat(60);
  a.write("task_plan.md", `${filler}### Phase 2: Backfill the ledger partitions\n${filler}`);
  b.blocked(
    "Plan incomplete: phase 'Phase 2: Backfill the ledger partitions' is in_progress (1/5 complete).",
  );
  expect(found()).toMatchObject([{ owner: a.id, carrier: `${PROJECT}/task_plan.md`, carrierIsState: false }]);
});

test.each([
  ["Phase 1: Profile the exporter", 1],
  ["Phase 3: Implementation", 1],
  ["Measure quarterly heap", 1],
  ["Acceptance Criteria", 0],
  ["Run the tests", 0],
  ["Phase 4: Implementation", 0],
])("a block quotes the short item %s, of which a plan may have the like", (item, count) => {
  const { a, b, found } = twoSessions();
  const headings = ["Phase 1: Profile the exporter", "Phase 3: Implementation", "Acceptance Criteria"];
  const lines = [
    ...headings.map((line) => `### ${line}`),
    "- [ ] Measure quarterly heap",
    "- [ ] Run the tests",
  ];
  a.write("plan.md", lines.join("\r\nSee below.\r\n").replace("Measure quarterly heap", "$& "));
  b.blocked(`Don't stop: '${item}' isn't finished.`);
  expect(found()).toMatchObject(Array(count).fill({ owner: a.id, carrier: `${PROJECT}/plan.md` }));
});

test("a file that the victim writes with Bash counts as changed", () => {
  const { a, b, found } = twoSessions();
  a.write(".report.state", "queues.md");
  b.blocked(REASON).bash("mkdir -p out && echo '## Summary' >> queues.md; echo x > /tmp/scratch").stop();
  expect(found()).toMatchObject([{ changedFiles: [`${PROJECT}/queues.md`], editIds: [] }]);
});

test("joining a loop accepts its blocks, and not those of the owner's other state", () => {
  const { a, b, found } = twoSessions();
  const prompt = "Translate the gardening guides into German";
  a.write("goal.md", prompt).write(".report.state", "queues.md");
  b.event("loop.joined", { owner: a.id, plugin: "loop", stateFile: `${PROJECT}/.loop.state`, prompt });
  b.blocked(`Keep going: ${prompt}`).stop();
  b.prompt("More").blocked(REASON, "./report.sh");
  expect(found()).toMatchObject([{ hook: "./report.sh" }]);
});

test.each([(id: string) => id, (id: string) => id.slice(0, 8)])(
  "a denial names a lock's holder, while it lives",
  (spell) => {
    const { a, b, found } = twoSessions();
    a.prompt("Go").write("src/db.ts");
    b.bash("rm src/db.ts", denial(`src/db.ts is locked by session ${spell(a.id)}`));
    a.end();
    b.bash("rm src/old.ts", denial(`src/old.ts is locked by session ${spell(a.id)}`));
    expect(found()).toMatchObject([{ owner: a.id, said: "denial", tie: "session id", count: 1 }]);
  },
);

test("a denial names a lock file that another session made", () => {
  const { a, b, found } = twoSessions();
  a.bash("touch .claude/deploy.lock && sleep 60");
  b.bash("make deploy", denial("Wait until .claude/deploy.lock is gone."));
  expect(found()).toMatchObject([{ owner: a.id, carrier: `${PROJECT}/.claude/deploy.lock` }]);
});

test("a loop's capture is reported once, as a hijack", () => {
  const { history, a, b } = twoSessions();
  a.prompt("/ralph-loop Translate the gardening guides into German");
  history.loop("Translate the gardening guides into German");
  b.blocked("Translate the gardening guides into German");
  expect(history.findings().map(({ kind }) => kind)).toEqual(["loop-hijack"]);
});

test("an ordinary hook's text stays its own, whoever repeats it", () => {
  const { history, a, b, found } = twoSessions();
  const text = "Regenerate the protobuf stubs and bump the changelog before stopping";
  a.blocked(text).reply(text).write("notes.md", text).stop();
  history.session().prompt(text);
  b.blocked(text);
  expect(found()).toEqual([]);
});

test.each([
  "src/cart.ts:3:7 error 'discount' is never reassigned\n3 | let discount = loyaltyRate * basketTotal",
  "Fix the lint errors in src/cart.ts and notes.md",
  "Commit first:\n M src/cart.ts\n?? notes.md\n?? .claude/todo.state",
])("a tool's report on files that another session edited: %s", (reason) => {
  const { a, b, found } = twoSessions();
  a.prompt("/review notes.md src/cart.ts").write("src/cart.ts", "let discount = loyaltyRate * basketTotal");
  a.write("notes.md", "See src/cart.ts").write(".gitignore", "notes.md").write(".claude/todo.state", "1");
  b.blocked(reason, "./lint.sh");
  expect(found()).toEqual([]);
});

test("a session's own marker, a denial that echoes its own call, and its hook's own reviewer", () => {
  const { history, a, b, found } = twoSessions();
  a.write(".report.state", "queues.md").reply("terraform destroy staging cluster");
  b.write(".report.state", "queues.md").blocked(REASON);
  b.bash("terraform destroy staging cluster", denial("Refused: terraform destroy staging cluster"));
  const verdict = "The migration drops a column that billing still reads";
  history.session().event("session.nested", { by: b.id }).stop(verdict).end();
  b.blocked(verdict);
  expect(found()).toEqual([]);
});
