import { join } from "node:path";
import { expect, test } from "@/e2e/support/world";
import { bash, hold, tool } from "@/lib/testing/script";

const findings = async (world, kind) => (await world.list("findings")).filter((found) => found.kind === kind);

test("a session overwrites a file and changes branch while another is at work", async ({ world }) => {
  await world.install();
  await world.start("git", ["init", "-q"]).done;
  const file_path = join(world.project, "app.js");
  const pause = hold();
  const a = await world.claude({ script: [tool("Write", { file_path, content: "retry(3);\n" }), pause] });
  await pause.reached;
  const script = [
    tool("Read", { file_path }),
    tool("Write", { file_path, content: "start();\n" }),
    bash("mkdir sub && cd sub && git switch --orphan other"),
  ];
  const b = await world.claude({ script });
  await b.done;

  const both = { status: "open", sessionIds: [a.id, b.id] };
  expect(await findings(world, "file-race")).toMatchObject([{ ...both, facts: [{ value: "retry(3);" }] }]);
  expect(await findings(world, "git-clash")).toMatchObject([both]);
  pause.release();
  await a.done;
  expect(await world.list("findings")).toMatchObject([{ status: "resolved" }, { status: "resolved" }]);
});

test("a commit of all that was staged takes another's file, and look-alikes do not", async ({ world }) => {
  await world.install();
  const setUp = "git init -q && git config user.name Dev && git config user.email dev@example.com";
  await world.start("sh", ["-c", `${setUp} && git commit -q --allow-empty -m first`]).done;
  const [pause, between] = [hold(), hold(bash("(cd / && ls); git add -A"))];
  const write = tool("Write", { file_path: join(world.project, "app.js"), content: "retry(3);\n" });
  await world.claude({ script: [write, pause] });
  await pause.reached;

  const harmless = [
    "git checkout -b mine",
    "git clean -nd",
    "git switch nowhere",
    "git checkout nowhere || true",
  ];
  const script = [...harmless.map(bash), between, bash("git commit -m wip && false")];
  const b = await world.claude({ script });
  await between.reached;
  expect(await findings(world, "git-clash")).toEqual([]);
  between.release();
  await b.done;
  expect(await findings(world, "git-clash")).toMatchObject([
    { count: 1, summary: expect.stringMatching(/`git add -A` and `git commit -m wip`.*app\.js/) },
  ]);
});

test("a resume is a duplicate only while the first process runs", async ({ world }) => {
  await world.install();
  const first = await world.claude();
  await first.done;
  const [one, other] = [hold(), hold()];
  const a = await world.claude({ resume: first.id, script: one });
  await one.reached;
  expect(await world.list("findings")).toEqual([]);

  const b = await world.claude({ resume: first.id, script: other });
  await other.reached;
  const summary = expect.stringContaining(`${a.pid} and ${b.pid}`);
  expect(await world.list("findings")).toMatchObject([
    { kind: "session-duplicate", status: "open", summary },
  ]);
  other.release();
  await b.done;
  expect(await world.list("findings")).toMatchObject([{ status: "resolved", summary }]);
});

/** Runs a session whose SessionStart hooks are these, and gives what its Bash tool printed. */
async function printStage(world, ...commands) {
  const hooks = commands.map((command) => ({ type: "command", command: `${command} >> "$CLAUDE_ENV_FILE"` }));
  world.write(
    join(world.project, ".claude/settings.json"),
    JSON.stringify({ hooks: { SessionStart: [{ hooks }] } }),
  );
  await world.install();
  const session = await world.claude({ script: [bash('echo "stage is $STAGE"')] });
  await session.done;
  return JSON.stringify(session.requests.at(-1).toolResults);
}

test("the export that is said to win is the one that Bash gets", async ({ world }) => {
  expect(await printStage(world, "echo export STAGE=test", "echo export STAGE=dev")).toContain(
    "stage is dev",
  );
  expect(await findings(world, "env-conflict")).toMatchObject([
    { summary: expect.stringMatching(/"dev" in \S+ wins/) },
  ]);
});

for (const [bytes, severity, printed] of [
  [125_800, "warning", "stage is dev"],
  [132_600, "error", "E2BIG"],
]) {
  test(`an env file of ${bytes} bytes gives ${printed}`, async ({ world }) => {
    test.skip(process.platform !== "linux", "The limit on one argument is Linux's.");
    expect(await printStage(world, `yes export STAGE=dev | head -c ${bytes}`)).toContain(printed);
    expect(await findings(world, "env-bloat")).toMatchObject([{ severity }]);
  });
}
