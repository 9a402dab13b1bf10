import { join } from "node:path";
import { expect, test } from "vitest";
import { groupHooks, totalsOf } from "@/domain/hooks/report";
import { countHooks } from "@/domain/hooks/tally";
import { createStory } from "@/e2e/support/story";
import { listFailures, reportHooks } from "./report";

const entry = (command, fields = {}) => ({ hooks: [{ type: "command", command, ...fields }] });

const settle = (story, folder, hooks) =>
  story.write(join(folder, ".claude/settings.json"), JSON.stringify({ hooks }));

function plugin(story, name, hooks) {
  story.write(join(story.root, name, "hooks/hooks.json"), JSON.stringify({ hooks }));
  return join(story.root, name);
}

let firings = 0;
const note = (session, attachment) =>
  session.row("attachment", {
    attachment: { hookEvent: "Stop", toolUseID: `firing-${++firings}`, ...attachment },
  });
const fail = (session, command) => note(session, { type: "hook_non_blocking_error", command, exitCode: 1 });

async function report(story, project = story.project, options = {}) {
  await story.context.update("everything");
  return reportHooks(story.context, project, options).hooks;
}

const totals = (hooks, figure) =>
  Object.fromEntries(groupHooks(hooks).map(({ title, hooks }) => [title, totalsOf(hooks)[figure]]));

test("pages of failures neither skip nor repeat, while sessions interleave and go on failing", async () => {
  const story = createStory();
  settle(story, story.project, { Stop: [entry("./a.sh"), entry("./b.sh")] });
  const sessions = [story.session(), story.session(), story.session()];
  for (let nth = 0; nth < 23; nth++) fail(sessions[nth % 3], nth % 4 ? "./a.sh" : "./b.sh");
  const runs = await story.events({ kinds: ["hook.run"] });

  const listed = [];
  let cursor: string;
  do {
    const { items, next } = listFailures(await report(story), { cursor, limit: 5 });
    listed.push(...items.map(({ id }) => id));
    cursor = next;
    fail(sessions[0], "./a.sh");
  } while (cursor);
  expect(listed).toHaveLength(23);
  expect(listed).toEqual(runs.map(({ id }) => id).reverse());
});

test("one command of two plugins is two scripts, and neither is blamed without the tap", async () => {
  const story = createStory();
  const command = "$CLAUDE_PLUGIN_ROOT/stop.sh";
  const pluginDirs = ["one", "two"].map((name) => plugin(story, name, { Stop: [entry(command)] }));
  const session = story.session();
  fail(session, command);
  story.tick(60_000);
  session.fact("hook.run", { event: "Stop", command, plugin: "two", outcome: "error", exitCode: 3 });

  const hooks = await report(story, story.project, { pluginDirs });
  expect(totals(hooks, "failures")).toEqual({ one: 0, two: 1, "Not told apart": 1 });
});

test("context that the client does not name counts for the one plugin that can have given it", async () => {
  const story = createStory();
  const pluginDirs = [plugin(story, "coach", { UserPromptSubmit: [entry("./a.sh"), entry("./b.sh")] })];
  const session = story.session().prompt("Hello");
  note(session, { type: "hook_additional_context", hookEvent: "UserPromptSubmit", content: ["Be brief."] });
  expect(totals(await report(story, story.project, { pluginDirs }), "contextChars")).toEqual({ coach: 9 });
  expect(countHooks(await report(story, story.project, { pluginDirs }))).toBe(2);
});

test("context that the client does not name goes to the hook whose script has its words", async () => {
  const story = createStory();
  settle(story, story.project, { UserPromptSubmit: [entry("sh a.sh"), entry("sh b.sh")] });
  story.write(join(story.project, "b.sh"), 'tell "Answer in one short line."');
  const content = ["Answer in one short line."];
  note(story.session().prompt("Hello"), {
    type: "hook_additional_context",
    hookEvent: "UserPromptSubmit",
    content,
  });
  expect(await report(story)).toMatchObject([{ contextChars: 0 }, { contextChars: 25 }]);
});

test("a refusal with no name goes to the one hook that gave that call no other answer", async () => {
  const story = createStory();
  settle(story, story.project, { PreToolUse: [entry("./gate.sh"), entry("./audit.sh")] });
  const session = story.session();
  const call = { type: "tool_use", id: "call", name: "Bash", input: { command: "ls" } };
  session.row("assistant", { message: { id: "reply", content: [call] } });
  const firing = { hookEvent: "PreToolUse", hookName: "PreToolUse:Bash", toolUseID: call.id };
  note(session, { type: "hook_success", ...firing, command: "./audit.sh", exitCode: 0, stdout: "{}" });
  const content = "PreToolUse:Bash hook error: Not now";
  session.row("user", {
    message: { content: [{ type: "tool_result", tool_use_id: call.id, is_error: true, content }] },
  });
  expect(await report(story)).toMatchObject([
    { name: "gate", blocks: 1 },
    { name: "audit", blocks: 0 },
  ]);
});

test("a background hook that a Stop lists, and that answers later, has run once", async () => {
  const story = createStory();
  settle(story, story.project, { Stop: [entry("./review.sh", { async: true })] });
  const session = story.session().stop({ command: "./review.sh" });
  note(session, { type: "async_hook_response", hookName: "Stop", exitCode: 1, stderr: "No reviewer" });
  expect(await report(story)).toMatchObject([{ runs: 1, failures: 1 }]);
});

test("a goal is listed as the client's own Stop hook", async () => {
  const story = createStory();
  story.session({ live: true }).prompt("/goal the tests pass").stop({ command: "the tests pass" });
  expect(groupHooks(await report(story))).toMatchObject([
    { title: "Claude Code", hooks: [{ name: "/goal the tests pass", runs: 1 }] },
  ]);
});

test("over all projects a hook is one row, and a project inside another counts once", async () => {
  const story = createStory();
  settle(story, story.home, { Stop: [entry("./a.sh")] });
  const inner = join(story.project, "vendor");
  story.write(join(inner, ".git/HEAD"), "ref: refs/heads/main\n");
  for (const project of [story.project, inner]) fail(story.session({ project }), "./a.sh");
  expect(await report(story, null, { asLaunched: true })).toMatchObject([{ command: "./a.sh", runs: 2 }]);
});

test("an async hook's time is measured, and is not waiting", async () => {
  const story = createStory();
  settle(story, story.project, { Stop: [entry("./later.sh", { async: true }), entry("./now.sh")] });
  story.session().stop({ command: "./later.sh" }).stop({ command: "./now.sh" });
  expect(await report(story)).toMatchObject([
    { waitedMs: 0, timings: { totalMs: 5 } },
    { waitedMs: 5, timings: { totalMs: 5 } },
  ]);
});
