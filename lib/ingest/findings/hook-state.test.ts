import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { trashCarrier } from "@/lib/actions/findings/trash-carrier";

const NAG = "Do not stop yet.";

/** Two live sessions, under a Stop hook whose script is `code`. */
function twoSessions(code) {
  const story = createStory();
  const command = `python3 "${story.write(join(story.project, "stop.py"), code)}"`;
  const hooks = { Stop: [{ hooks: [{ type: "command", command }] }] };
  story.writeAt(join(story.project, ".claude/settings.json"), JSON.stringify({ hooks }));
  const [a, b] = [story.session({ live: true }), story.session({ live: true })];
  story.tick(60_000);
  return {
    story,
    a,
    b,
    /** Writes a file in the course of the last event, as a hook or a script would. */
    leave(path, text = "") {
      story.writeAt(path, text);
      story.tick(60_000);
      return path;
    },
    block(session, reason = NAG) {
      session.blocked(reason, command);
      story.tick(60_000);
      return story.findings("foreign-block");
    },
  };
}

const run = (session, command) =>
  session.payload("PreToolUse", { tool_name: "Bash", tool_input: { command }, tool_use_id: command });

test("one short value ties a block to a file in the home folder, which can go to the trash", async () => {
  const { story, a, b, leave, block } = twoSessions('load(Path.home() / ".focus" / "now.json")');
  a.prompt("Pick up PAY-4821");
  const carrier = leave(join(story.home, ".focus/now.json"), '{"ticket": "PAY-4821"}');
  const found = await block(b, "Close PAY-4821 first.");
  expect(found).toMatchObject([{ owner: a.id, source: "prompt", words: "PAY-4821", carrier }]);
  await trashCarrier(story.context, found[0].id);
  expect(existsSync(carrier)).toBe(false);
});

test("the words of a script that was saved a moment before a prompt had them are the script's", async () => {
  const words = "Regenerate the protobuf stubs and bump the changelog";
  const { story, a, b, block } = twoSessions("");
  story.writeAt(join(story.project, "stop.py"), `block("${words}")`);
  a.prompt(words);
  expect(await block(b, words)).toEqual([]);
});

test("a file in the temp folder is found by how its name begins", async () => {
  const { story, a, b, leave, block } = twoSessions('open(f"{gettempdir()}/edits-{digest}")');
  a.write("src/refunds.ts");
  const carrier = leave(join(story.tmp, "edits-9f3a"), "src/refunds.ts\n");
  expect(await block(b, "Review src/refunds.ts")).toMatchObject([{ owner: a.id, carrier }]);
});

test.each([
  ["a prompt that calls it by name", ".claude/ultrawork.json", (a) => a.prompt("ultrawork the importer")],
  ["a script of its name", ".tdd/phase", (a) => run(a, "bin/tdd red")],
  ["Bash", ".claude/on", (a) => run(a, "touch .claude/on")],
  ["Bash, through a variable", ".claude/on", (a) => run(a, 'touch "$STATE/on"')],
  ["a hook at an edit", ".claude/dirty", (a) => a.write("src/cart.ts")],
])("a hook's fixed text comes of a flag that was set by %s", async (_, flag, set) => {
  const { story, a, b, leave, block } = twoSessions(`exists("${flag}")`);
  set(a);
  const carrier = leave(join(story.project, flag));
  expect(await block(b)).toMatchObject([{ owner: a.id, victim: b.id, tie: "flag", carrier }]);
});

test.each([
  ["a note that a hook keeps", ({ a }) => run(a, "./build.sh")],
  ["the session's own", ({ b }) => run(b, "touch .claude/dirty")],
  ["one that the hook does not read", ({ a }) => run(a, "touch .claude/other"), ".claude/other"],
  [
    "one of edits, where the session has made its own",
    ({ story, a, b }) => {
      b.write("src/tax.ts");
      story.tick(60_000);
      a.write("src/cart.ts");
    },
  ],
  [
    "one without which the hook said the same",
    async ({ a, block }) => {
      await block(a);
      run(a, "touch .claude/dirty");
    },
  ],
])("no flag: %s", async (_, act, flag = ".claude/dirty") => {
  const scene = twoSessions('exists(".claude/dirty")');
  await act(scene);
  scene.leave(join(scene.story.project, flag));
  expect(await scene.block(scene.b)).toEqual([]);
});

test.each([
  ["only logs by it", `if exists(".claude/on"):\n  log(call)\nprint("${NAG}")`],
  ["is let off by it", `if not exists(".claude/on") or is_stale():\n  print("${NAG}")`],
])("a file is no flag where the hook %s", async (_, code) => {
  const { story, a, b, leave, block } = twoSessions(code);
  run(a, "touch .claude/on");
  leave(join(story.project, ".claude/on"));
  expect(await block(b)).toEqual([]);
});

test.each([
  [".claude/guard.local.json", '{"blocked": ["rm -rf"], "notify": true}', []],
  [".claude/last-lint", "1798700000", []],
  [".gate/reviewed", "1234abcd", []],
  ["pnpm-lock.yaml", "lockfileVersion: 9", []],
  [".tdd/phase.json", '{"phase": "red"}', [{ tie: "flag" }]],
])("saving %s again sets a flag only if it is one", async (name, content, expected) => {
  const { story, a, b, leave, block } = twoSessions(`load("${name}")`);
  const file_path = join(story.project, name);
  const edit = { tool_input: { file_path, content }, tool_response: { originalFile: "{}" } };
  a.payload("PostToolUse", { tool_name: "Write", tool_use_id: name, ...edit });
  b.write("src/cart.ts");
  leave(file_path, content);
  expect(await block(b)).toMatchObject(expected);
});

test.each([
  ["the session gave it too", "PAY-4821", ({ b }) => b.prompt("Look at PAY-4821")],
  ["it is the project's version", "2.14.7", () => {}],
  [
    "it is the branch",
    "fix/cart",
    ({ b }) => b.row("user", { gitBranch: "fix/cart", message: { content: "Hi" } }),
  ],
])("a value is nobody's where %s", async (_, value, act) => {
  const scene = twoSessions('load(".claude/now.json"); load("package.json")');
  const { story, a, b, leave, block } = scene;
  act(scene);
  leave(join(story.project, "package.json"), '{"version": "2.14.7"}');
  a.prompt(`Pick up ${value}`);
  leave(join(story.project, ".claude/now.json"), JSON.stringify({ value }));
  expect(await block(b, `Close ${value} first.`)).toEqual([]);
});

test.each([
  ["its name", "Show me the guard stats", NAG],
  ["its value", "Pick up PAY-4821", "Close PAY-4821 first."],
])(
  "what the hook notes as it blocks is not of a session that has just said %s",
  async (_, prompt, reason) => {
    const { story, a, b, block } = twoSessions('load(".claude/guard-stats.json")');
    a.prompt(prompt);
    // The reply, the Stop and the block follow, 100 ms apart.
    const asItRuns = new Date(+story.tick(1000) + 250);
    story.writeAt(join(story.project, ".claude/guard-stats.json"), '{"last": "PAY-4821"}', asItRuns);
    expect(await block(b, reason)).toEqual([]);
  },
);

const TASK = "Backfill the ledger partitions quarterly";

test.each([
  [
    "notes that the session wrote",
    ".notes/todo.md",
    (a, file_path) => a.tool("Write", { file_path, content: TASK }),
  ],
  ["a hook's long record", ".memo/prompts.txt", (a) => a.prompt(TASK), "An earlier prompt\n".repeat(100)],
  ["options", ".config/helper/prefs.json", (a) => a.prompt(TASK)],
])("the trash is not offered for %s", async (_, name, act, older = "") => {
  const { story, a, b, leave, block } = twoSessions(`open(home / "${name}")`);
  const carrier = join(story.home, name);
  act(a, carrier);
  leave(carrier, older + TASK);
  const found = await block(b, TASK);
  expect(found).toMatchObject([{ owner: a.id, carrier }]);
  await expect(trashCarrier(story.context, found[0].id)).rejects.toThrow("names no state file");
});

test("a path that a hook only guards is no flag", async () => {
  const { story, a, b, leave, block } = twoSessions('deny(".claude/on" in command)');
  run(a, "touch .claude/on");
  leave(join(story.project, ".claude/on"));
  expect(await block(b)).toEqual([]);
});

test("a switch that a module of the hook reads was set from another project", async () => {
  const { story, b, leave, block } = twoSessions("from lib.modes import is_on");
  story.write(join(story.project, "lib/modes.py"), 'exists(home / ".terse-active")');
  const a = story.session({ project: story.tmp, live: true }).prompt("Be terse from now on");
  const carrier = leave(join(story.home, ".terse-active"));
  expect(await block(b)).toMatchObject([{ owner: a.id, source: "prompt", tie: "flag", carrier }]);
});

test("the client's own files are neither taken for a lock nor offered for the trash", async () => {
  const { story, a, b, leave, block } = twoSessions('glob(".claude/sessions"); open(".claude/plans/now.md")');
  const plan = join(story.claudeDir, "plans/now.md");
  const words = "Backfill the ledger partitions quarterly";
  a.tool("Write", { file_path: plan, content: words });
  leave(plan, words);
  leave(join(story.claudeDir, "sessions/4194304.json"), JSON.stringify({ sessionId: a.id }));
  expect(await block(b, `Locked by ${a.id}`)).toMatchObject([{ carrier: null }]);

  const found = await block(story.session({ live: true }), words);
  const { id } = found.find(({ carrier }) => carrier === plan);
  await expect(trashCarrier(story.context, id)).rejects.toThrow("names no state file that can be moved");
});
