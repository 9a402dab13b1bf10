import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@/e2e/support/world";
import { bash, tool } from "@/lib/testing/script";

const group = (...hooks) => [
  {
    hooks: hooks.map((hook) => ({
      type: "command",
      ...(typeof hook === "string" ? { command: hook } : hook),
    })),
  },
];

const script = (world, path, text) => world.write(path, `#!/bin/bash\n${text}\n`, { mode: 0o755 });

const setHooks = (world, hooks, project = world.project) =>
  world.write(join(project, ".claude/settings.json"), JSON.stringify({ hooks }));

function plugin(world, root, name, hooks) {
  world.write(join(root, ".claude-plugin/plugin.json"), JSON.stringify({ name }));
  world.write(join(root, "hooks/hooks.json"), JSON.stringify({ hooks }));
  return root;
}

const run = async (world, options) => (await world.claude(options)).done;

/** A line for each open finding: its kind, its summary and its fixes. */
async function open(world, options = {}) {
  const findings = await world.list("findings", options);
  const fixesOf = ({ fixes }) => fixes.map(({ label, command }) => command ?? label).join("; ");
  return findings
    .filter(({ status }) => status === "open")
    .map((finding) => `${finding.kind}: ${finding.summary} => ${fixesOf(finding)}`)
    .sort();
}

function expectLines(lines, patterns) {
  expect(lines).toEqual(expect.arrayContaining(patterns.map((pattern) => expect.stringMatching(pattern))));
  expect(lines).toHaveLength(patterns.length);
}

/** On a busy machine any hook is slow. */
const faults = async (world, options?) =>
  (await open(world, options)).filter((line) => !line.startsWith("hook-slow"));

test("a guard that refuses with exit 1 stays open through harmless calls, until it is mended", async ({
  world,
}) => {
  await world.install();
  const guard = (code) =>
    script(
      world,
      join(world.project, "no-rm.sh"),
      `grep -q 'rm -rf' || exit 0\necho 'Never that' >&2\nexit ${code}`,
    );
  guard(1);
  setHooks(world, { PreToolUse: group("./no-rm.sh") });
  await run(world, { script: [bash("rm -rf build"), bash("ls")] });
  await run(world, { script: [bash("pwd")] });
  expectLines(await faults(world), [/`no-rm`.*Never that.*only exit 2 blocks.*ran unguarded.* => .*exit 2/]);
  expect(await world.hookscope("findings", "--check")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Judged 2 sessions"),
  });

  guard(2);
  expect(await faults(world)).toEqual([]);
});

test("each cause is found once, with its own fix, and a hook that only warns or refuses is left alone", async ({
  world,
}) => {
  await world.install();
  const cwd = join(world.root, "my shop");
  const file = (name, text) => script(world, join(cwd, name), text) && `./${name}`;
  file("fine.sh", "exit 0");
  const onPush = (answer) => `grep -q push || exit 0\n${answer}\nexit 2`;
  const lackingUv = Array.from({ length: 13 }, (_, index) => `uv-x run hook${index}.py`);
  const hooks = {
    SessionStart: group(...lackingUv.slice(0, 6)),
    PreToolUse: group(
      file("parse.sh", "command=$(jq-x -r .tool_input.command)\nexit 0"),
      "$CLAUDE_PROJECT_DIR/fine.sh",
      "node $CLAUDE_PROJECT_DIR/fine.js",
      `node -e 'require("left-pad")'`,
      `node -e 'JSON.parse("{}").tool.name'`,
      file("loud.sh", onPush("echo 'No pushing'")),
      "echo 'warning: config.json: not found, using defaults' >&2",
    ),
    PostToolUse: group(...lackingUv.slice(6), file("right.sh", "echo 'Lint failed' >&2\nexit 2"), "exit 2"),
    Stop: group("[ -e stopped ] || { touch stopped; echo 'Run the tests'; exit 2; }"),
  };
  setHooks(world, hooks, cwd);
  await run(world, { cwd, script: [bash("echo push"), bash("ls")] });

  const others = [
    /failed: 13 hooks .*uv-x was not found.* => Install uv-x$/,
    /failed: 2 hooks .*\$CLAUDE_PROJECT_DIR has no quotes.* => Quote the variable$/,
    /Node module left-pad was not found.* => Install the package that has left-pad$/,
    /crashed with “TypeError: Cannot read properties of undefined/,
    /ignored: .*`loud`.*The model was told “No stderr output”.* => Print the reason to standard error$/,
    /ignored: The Stop hook.*No stderr output/,
  ];
  expectLines(await faults(world), [
    /`parse` failed: jq-x was not found.*exited 0.* => Install jq-x$/,
    ...others,
  ]);

  const bin = join(world.root, "bin");
  script(world, join(bin, "jq-x"), "cat");
  expectLines(await faults(world, { env: { PATH: `${bin}:${world.env.PATH}` } }), others);
  expectLines(await faults(world), others);
});

test("a loop's hook that dies without a word is traced to its damaged state file", async ({ world }) => {
  await world.install();
  const root = plugin(world, join(world.root, "looper"), "looper", {
    Stop: group('"$CLAUDE_PLUGIN_ROOT"/stop.sh'),
  });
  script(world, join(root, "stop.sh"), "set -e\ncount=$(grep '^iteration:' .claude/ralph-loop.local.md)");
  setHooks(world, { Stop: group("exit 1") });
  const state = (fields) =>
    world.write(
      join(world.project, ".claude/ralph-loop.local.md"),
      `---\nactive: true\n${fields}---\nGo on\n`,
    );
  state("");
  await run(world, { plugins: [root] });

  const failed = async () => (await open(world)).filter((line) => line.startsWith("hook-failed"));
  const unrelated = /exited 1 and said nothing/;
  expectLines(await failed(), [
    /`looper › stop`.*\.claude\/ralph-loop\.local\.md, is damaged: it has no line for iteration/,
    unrelated,
  ]);
  state("iteration: 1\n");
  expectLines(await failed(), [unrelated]);
});

test("another's plugin is to be switched off, and one's own mended", async ({ world }) => {
  const broken = (name) => ({ PreToolUse: group(`echo ${name} >&2; exit 1`) });
  const installPath = plugin(world, join(world.claudeDir, "plugins/cache/market/theirs/1.0.0"), "theirs", {
    PreToolUse: group('"$CLAUDE_PLUGIN_ROOT"/gone.sh'),
  });
  world.write(
    join(world.claudeDir, "plugins/installed_plugins.json"),
    JSON.stringify({
      version: 2,
      plugins: { "theirs@market": [{ scope: "user", installPath, version: "1.0.0" }] },
    }),
  );
  const installLocation = join(world.claudeDir, "plugins/marketplaces/market");
  world.write(
    join(installLocation, ".claude-plugin/marketplace.json"),
    JSON.stringify({
      name: "market",
      owner: { name: "x" },
      plugins: [{ name: "theirs", source: "./theirs" }],
    }),
  );
  const market = {
    source: { source: "github", repo: "example/market" },
    installLocation,
    lastUpdated: new Date(),
  };
  world.write(join(world.claudeDir, "plugins/known_marketplaces.json"), JSON.stringify({ market }));
  const enable = (on) =>
    world.write(
      join(world.project, ".claude/settings.json"),
      JSON.stringify({ enabledPlugins: { "theirs@market": on } }),
    );
  enable(true);
  await world.install();
  await run(world, {
    plugins: [plugin(world, join(world.root, "mine"), "mine", broken("mine"))],
    script: [bash("ls")],
  });

  const mine = /`mine › .* => If it means to refuse, exit 2$/;
  expectLines(await faults(world), [
    /`theirs › gone`.* => claude plugin disable theirs@market; Or report/,
    mine,
  ]);
  enable(false);
  expectLines(await faults(world), [mine]);
});

test("a plugin's small hooks add up, and those that are not waited for do not", async ({ world }) => {
  await world.install();
  const small = (event) => group(...["a", "b", "c"].map((name) => `sleep 1; echo ${event} ${name}`));
  const events = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];
  const hooks = Object.fromEntries(events.map((event) => [event, small(event)]));
  const cwd = join(world.root, "background");
  setHooks(
    world,
    {
      SessionStart: group(
        { command: "sleep 5.1; echo 1", async: true },
        { command: "sleep 5.1; echo 2", asyncRewake: true },
        `echo '{"async":true}'; sleep 5.1`,
      ),
    },
    cwd,
  );
  const plugins = [plugin(world, join(world.root, "heavy"), "heavy", hooks)];
  await Promise.all([run(world, { plugins, script: [bash("ls"), bash("pwd")] }), run(world, { cwd })]);
  expectLines(await open(world), [/hook-slow: The 15 hooks of the plugin heavy together took.*in 21 runs/]);
});

test("the tap sees a SessionEnd hook killed, and an exit 2 that denied nothing", async ({ world }) => {
  await world.install({ args: ["--tap"] });
  const refusal = { PermissionRequest: group("echo No >&2; exit 2") };
  const done = join(world.root, "saved");
  const command = `sleep 4; touch ${done}`;
  setHooks(world, { ...refusal, SessionEnd: group(command) });
  const asks = tool("WebFetch", { url: "http://127.0.0.1:9/", prompt: "Read it" });
  await run(world, { args: ["--permission-mode", "default"], script: [asks] });

  const ignored = /hook-output-ignored: .*nothing was denied.* => Deny with JSON$/;
  await expect(async () =>
    expectLines(await faults(world), [/hook-timeout: .*limit of 1\.5 s.* => Set its "timeout"$/, ignored]),
  ).toPass();

  setHooks(world, { ...refusal, SessionEnd: group({ command, timeout: 60 }) });
  await run(world, {});
  expect(existsSync(done)).toBe(true);
  expectLines(await faults(world), [ignored]);
});
