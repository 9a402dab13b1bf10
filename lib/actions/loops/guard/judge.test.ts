import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { createStory, LOOP_HOOK, STATE } from "@/e2e/support/story";
import { pluginHookOf } from "@/lib/claude/loops/plugin-hook";
import { loopsDrivenBy } from "./judge";

const task = "Migrate the orders API";
let story: ReturnType<typeof createStory>;
let a: ReturnType<typeof story.session>;
let b: typeof a;

beforeEach(() => {
  story = createStory();
  [a, b] = [story.session(), story.session()];
  b.prompt("Fix the typo");
});

/** Ledger a plugin as the client does, in a folder named after its version. */
function rootOf(plugin) {
  const root = join(story.claudeDir, "plugins/cache/market", plugin, "1.2.0");
  story.write(join(root, ".claude-plugin/plugin.json"), JSON.stringify({ name: plugin }));
  return root;
}

async function foresee({ id }, { plugin = "looper", cwd = story.project, command = LOOP_HOOK } = {}) {
  await story.context.update("spool");
  const context = { ...story.context, env: { ...story.env, CLAUDE_PROJECT_DIR: story.project } };
  const hook = pluginHookOf(context.claude, rootOf(plugin), command);
  const loop = loopsDrivenBy(context, { sessionId: id, cwd, hook }).find(({ isForeign }) => isForeign);
  return (
    loop && { owner: loop.owner, plugin: hook.plugin, stateFile: loop.file.path, prompt: loop.file.prompt }
  );
}

function startLoop(session, prompt = task, file = {}) {
  session.prompt(`/looper:go ${prompt} --max-iterations 9`);
  return story.loopFile(prompt, file);
}

const leave = (path, text) => story.writeAt(join(story.project, path), text);

test("a bystander is spared the block of the loop's plugin, and the owner is not", async () => {
  const stateFile = startLoop(a);
  expect(await foresee(b)).toEqual({
    owner: a.id,
    plugin: "looper",
    stateFile,
    prompt: task,
  });
  expect(await foresee(a)).toBeUndefined();
});

test("the owner keeps its hook after a compaction, a resume and a cd, and its loop outlives it", async () => {
  startLoop(a);
  story.tick(1_800_000);
  a.blocked(task).payload("SessionStart", { source: "compact" });
  a.end();
  expect(await foresee(b, { cwd: join(story.project, "sub") })).toMatchObject({ owner: a.id });
  a.payload("SessionStart", { source: "resume" });
  expect(await foresee(a, { cwd: join(story.project, "sub") })).toBeUndefined();
  expect(await foresee(a)).toBeUndefined();
});

test.each([task, "Translate the guides"])(
  "a new loop in the same file is its starter's: %s",
  async (prompt) => {
    startLoop(a);
    story.tick(3000);
    startLoop(b, prompt);
    expect(await foresee(b)).toBeUndefined();
    expect(await foresee(a)).toMatchObject({ owner: b.id });
  },
);

test("of two sessions that gave one prompt at one moment, either may be the owner", async () => {
  startLoop(a);
  startLoop(b);
  expect([await foresee(a), await foresee(b)]).toEqual([undefined, undefined]);
  expect(await foresee(story.session())).toMatchObject({ plugin: "looper" });
});

describe("the command that started a loop", () => {
  const call = (command) => ({ tool_name: "Bash", tool_input: { command } });
  test.each([
    [
      "an expansion",
      () => a.payload("UserPromptExpansion", { command_name: "looper:go", prompt: `/go ${task}` }),
    ],
    [
      "a command's script",
      () => a.payload("PreSkillShellCommand", { command_name: "looper:go", ...call(`x "${task}"`) }),
    ],
    ["a skill", () => a.tool("Skill", { skill: "looper:go", args: task })],
    ["the plugin's script", () => a.payload("PreToolUse", call(`"${rootOf("looper")}/begin.sh" '${task}'`))],
  ])("may be %s", async (_, start) => {
    start();
    story.loopFile(task);
    expect(await foresee(b)).toMatchObject({ owner: a.id, plugin: "looper" });
  });

  test("may have a secret in it", async () => {
    startLoop(a, `Deploy with API_TOKEN=${"a1B2".repeat(8)} until it works`);
    expect((await foresee(b))?.prompt).toBe("Deploy with API_TOKEN=[redacted] until it works");
  });
});

describe("a plugin in no table", () => {
  test.each([
    [".claude/grind.local.md", `---\nround: 1\n---\n${task}\n`],
    [".claude/grind.local.md", `\uFEFF---\r\niteration: 1\r\nsession_id: null\r\n---\r\n\r\n${task}\r\n`],
    [".claude/grind.state.md", `---\nturns_left: 4\n---\nYour task: ${task}.\nDo not stop.`],
    [".claude/grind/state.json", JSON.stringify({ task, count: 0 })],
    [".grind/state/run.json", JSON.stringify({ goal: task, currentIteration: 2, sessionId: "" })],
    [".grind-loop.json", JSON.stringify({ prompt: task, remaining: 2 })],
  ])("is known by the shape of %s", async (path, text) => {
    a.prompt(`/looper:go ${task}`);
    const stateFile = leave(path, text);
    expect(await foresee(b)).toMatchObject({ owner: a.id, stateFile });

    story.tick(1_800_000);
    a.stop();
    leave(path, text);
    expect(await foresee(b), "once a Stop has rewritten it").toMatchObject({ owner: a.id });
    expect(await foresee(a)).toBeUndefined();
  });

  test("with no counter is known once it has blocked its owner", async () => {
    a.prompt(`/looper:go ${task}`);
    leave(".claude/grind.local.md", task);
    expect(await foresee(b)).toBeUndefined();
    a.blocked(task);
    await story.events();
    expect(await foresee(b)).toMatchObject({ owner: a.id });
  });

  test("does not pass to a session whose own start was refused", async () => {
    a.prompt(`/looper:go ${task}`);
    story.tick(1_800_000);
    b.prompt(`/looper:go ${task}`);
    a.stop();
    leave(".claude/grind.local.md", `---\nround: 7\n---\n${task}`);
    expect(await foresee(a)).toBeUndefined();
  });
});

describe("the block stands", () => {
  test.each([
    ["nobody gave the prompt", () => a.prompt("/looper:go Something else")],
    ["the prompt was only spoken of", () => a.prompt(task)],
    ["no plugin's command started it", () => a.prompt(`/loop ${task}`)],
    ["the command's turn was over", () => a.prompt(`/looper:go ${task}`).stop() && story.tick(5000)],
    ["the command was long before", () => a.prompt(`/looper:go ${task}`) && story.tick(1_200_000)],
  ])("when %s, whoever was blocked first", async (_, before) => {
    before();
    story.loopFile(task);
    a.blocked(task);
    await story.events();
    expect(await foresee(b)).toBeUndefined();
  });

  test.each([
    ["/looper:style", "enabled: true\nmax_iterations: 5"],
    ["/looper:configure", "count: 3"],
  ])("when the file is the settings that %s wrote", async (command, fields) => {
    a.prompt(`${command} Always run the tests`);
    leave(".claude/looper.local.md", `---\n${fields}\n---\nAlways run the tests`);
    expect(await foresee(b)).toBeUndefined();
  });

  test("when it is another plugin's or the user's", async () => {
    startLoop(a);
    expect(await foresee(b, { plugin: "notifier" })).toBeUndefined();
    expect(await foresee(b, { command: "npm test" }), "with an inherited root").toBeUndefined();
  });

  test("when it is the plugin's other Stop hook", async () => {
    startLoop(a);
    const chime = "$CLAUDE_PLUGIN_ROOT/chime.sh";
    const hooks = [LOOP_HOOK, chime].map((command) => ({ type: "command", command }));
    story.write(join(rootOf("looper"), "hooks/hooks.json"), JSON.stringify({ hooks: { Stop: [{ hooks }] } }));
    story.write(join(rootOf("looper"), "hooks/stop.sh"), `state=${STATE}`);
    expect(await foresee(b, { command: chime })).toBeUndefined();
    expect(await foresee(b)).toMatchObject({ owner: a.id });
  });

  test("when the file names its owner", async () => {
    startLoop(a, task, { session_id: a.id });
    expect(await foresee(b)).toBeUndefined();
  });

  test.each([
    ["is named after it", () => ({ path: `.claude/ralph-loop.${b.id}.local.md` })],
    ["names it", () => ({ path: ".claude/second.local.md", session_id: b.id })],
    ["names nobody", () => ({ path: ".claude/second.local.md" })],
  ])("in a session whose own loop's file %s", async (_, file) => {
    startLoop(a);
    startLoop(b, "Translate the guides", file());
    expect(await foresee(b)).toBeUndefined();
    expect(await foresee(story.session())).toMatchObject({ plugin: "looper" });
  });
});
