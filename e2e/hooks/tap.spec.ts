import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hashId } from "@/domain/text/hash";
import { CURRENT_CLIENT, clientProgram } from "@/e2e/support/client/program";
import { startOwner, startVictim } from "@/e2e/support/loops/hijack";
import { expect, test } from "@/e2e/support/world";
import { firstClientWith } from "@/lib/claude/versions";
import { readProcess } from "@/lib/platform/processes";
import { bash, tool } from "@/lib/testing/script";
import { blockingHooks, variedHooks } from "./varied-hooks";

const TAP_SINCE = firstClientWith("pid-variable");

const server = fileURLToPath(new URL("../fixtures/mcp-server.mjs", import.meta.url));
const withServer = (...args) => [
  ...["--mcp-config", JSON.stringify({ mcpServers: { args: { command: "node", args: [server, ...args] } } })],
  ...["--allowedTools", "mcp__args__list"],
];
const script = [
  bash('[[ -n $BASH_VERSION ]] && echo "in bash: $CLAUDE_CODE_SHELL_PREFIX"'),
  tool("mcp__args__list", {}),
];
const on = (...commands) => [
  {
    hooks: commands.map((hook) =>
      hook.command ? { type: "command", ...hook } : { type: "command", command: hook },
    ),
  },
];
const configure = (world, settings) =>
  world.write(join(world.claudeDir, "settings.json"), JSON.stringify(settings));
const runsOf = async (world, { id }) =>
  (await world.list("events", "--kind", "hook.run", "--session", id)).map(({ data }) => data);

async function run(world, options) {
  const session = await world.claude(options);
  expect((await session.done).code).toBe(0);
  const hooks = session
    .hookRuns()
    .map(({ hook_name, exit_code, outcome, stdout, stderr }) => [
      hook_name,
      exit_code,
      outcome,
      stdout,
      stderr,
    ])
    .map((result) => JSON.stringify(result))
    .map((text) => `${text.slice(0, 200)} ${hashId(text)}`)
    .sort();
  const tools = session.messages().flatMap(({ tool_use_result }) => tool_use_result ?? []);
  return { id: session.id, seen: { hooks, tools } };
}

test("the client sees no difference in any hook, Bash command or MCP server, and each run is recorded once", async ({
  world,
}) => {
  configure(world, {
    hooks: {
      PreToolUse: [
        { matcher: "Bash", hooks: variedHooks },
        { matcher: "Read", hooks: blockingHooks },
      ],
    },
  });
  const options = {
    script: [...script, tool("Read", { file_path: server })],
    args: withServer("a b", "$HOME&'"),
    env: { payload: "mine", command: "mine too" },
  };
  // With the tap, a notice of these hooks' failures knows more.
  await world.install({ args: ["--no-notices"] });
  const without = await run(world, options);
  await world.install({ args: ["--guard", "--no-notices"] });
  const tapped = await run(world, options);

  expect(tapped.seen.hooks).toEqual(without.seen.hooks);
  // Of several refusals, the client passes on whichever came last.
  expect(tapped.seen.tools.slice(0, 2)).toEqual(without.seen.tools.slice(0, 2));
  expect(JSON.stringify(tapped.seen.tools)).toMatch(/in bash:".*a b.*\$HOME&'/);
  const runs = await runsOf(world, tapped);
  expect(runs.map(({ command }) => command).sort()).toEqual(
    [...variedHooks, ...blockingHooks].map(({ command }) => command).sort(),
  );
  expect(runs.filter(({ outcome }) => outcome === "timeout")).toHaveLength(1);
  for (const { input } of runs) expect(JSON.parse(input).session_id).toBe(tapped.id);
  expect(JSON.stringify(runs.map(({ env }) => env))).not.toMatch(/KEY|TOKEN/);
});

test("blocks, repeats and twins in two plugins are one run each", async ({ world }) => {
  const twin = 'cat "$CLAUDE_PLUGIN_ROOT/says"';
  const plugins = Object.entries({ quiet: "", loud: "hello" }).map(([name, says]) => {
    const root = join(world.root, `${name}-1.0`);
    world.write(join(root, "says"), says);
    world.write(join(root, ".claude-plugin/plugin.json"), JSON.stringify({ name }));
    world.write(
      join(root, "hooks/hooks.json"),
      JSON.stringify({ hooks: { Stop: on(twin), PreToolUse: on(twin) } }),
    );
    return root;
  });
  const deny = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Not \\"that\\""}}'`;
  const again = `echo >>stops; [ $(wc -l <stops) -gt 2 ] || echo '{"decision":"block","reason":"Again"}'`;
  const once = "[ -e once ] || { touch once; echo Once more >&2; exit 2; }";
  configure(world, {
    hooks: {
      PreToolUse: on(deny),
      Stop: on(again, once),
      SessionStart: on("echo hi"),
      UserPromptSubmit: on("echo ho"),
    },
  });
  await world.install({ args: ["--tap"] });
  const session = await run(world, { script: [bash("true")], plugins });

  const times = (count, ...lines) => lines.flatMap((line) => Array(count).fill(line));
  const told = (await runsOf(world, session)).map(({ event, plugin, command, outcome, stdout }) =>
    plugin ? `${event} ${plugin} ${stdout}` : `${command} ${outcome}`,
  );
  expect(told.sort()).toEqual(
    [
      ...["echo hi success", "echo ho success", "PreToolUse quiet ", "PreToolUse loud hello"],
      ...[`${deny} blocked`, `${again} success`, `${once} blocked`],
      ...times(2, `${again} blocked`, `${once} success`),
      ...times(3, "Stop quiet ", "Stop loud hello"),
    ].sort(),
  );
});

test("a timeout leaves no process behind, even of a hook that ignores it", async ({ world }) => {
  const command = "trap 'touch signalled' TERM; (trap '' TERM; sleep 60) & echo $$ $! >pids; wait; wait";
  configure(world, { hooks: { PreToolUse: on({ command, timeout: 1 }) } });
  await world.install({ args: ["--tap"] });
  const session = await run(world, { script: [bash("sleep 2")] });

  const pids = readFileSync(join(world.project, "pids"), "utf8").split(" ").map(Number);
  expect(existsSync(join(world.project, "signalled"))).toBe(true);
  await expect.poll(() => pids.filter((pid) => readProcess(pid))).toEqual([]);
  expect(await runsOf(world, session)).toMatchObject([{ command, outcome: "timeout", cwd: world.project }]);
});

test("the user's own prefix still runs everything, under a tap in the local scope", async ({ world }) => {
  const log = join(world.root, "prefix.log");
  const prefix = world.write(
    join(world.root, "my prefix"),
    `#!/bin/sh\necho "$1" >>${log}\nexec bash -c "$1"\n`,
    { mode: 0o755 },
  );
  configure(world, { env: { CLAUDE_CODE_SHELL_PREFIX: prefix }, hooks: { Stop: on("echo $0") } });
  await world.install({ args: ["--tap", "--scope", "local"] });
  const session = await run(world, { script, args: withServer("x") });

  for (const part of ["echo $0", "in bash", "mcp-server.mjs"])
    expect(readFileSync(log, "utf8")).toContain(part);
  expect(await runsOf(world, session)).toMatchObject([
    { command: "echo $0", stdout: "bash\n", cwd: world.project },
  ]);
});

test("an MCP server is not taken for a hook when its client was started from one", async ({ world }) => {
  await world.install({ args: ["--tap"] });
  const env = { CLAUDE_PID: String(process.pid), CLAUDE_PROJECT_DIR: world.project };
  const { seen } = await run(world, { script, args: withServer("x"), env });
  expect(JSON.stringify(seen.tools)).toMatch(/in bash.*\\"x\\"/);
});

for (const version of ["2.1.17", TAP_SINCE, CURRENT_CLIENT]) {
  test(`under ${version}, a server and the Bash tool keep a variable that dash cannot name`, async ({
    world,
  }) => {
    await world.install({ version, args: ["--tap"] });
    const servers = { args: { command: "node", args: [server, "x"], env: { "API-KEY": "the server's" } } };
    const session = await world.claude({
      version,
      script: [bash("printenv app.mode"), tool("mcp__args__list", {})],
      args: ["--mcp-config", JSON.stringify({ mcpServers: servers }), "--allowedTools", "mcp__args__list"],
      env: { "app.mode": "staging" },
    });
    await session.done;
    expect(session.output.stdout).toMatch(/"stdout":"staging".*the server's/s);
  });
}

for (const version of ["2.1.17", "2.1.100"]) {
  test(`${version} gets everything passed through`, async ({ world }) => {
    configure(world, { hooks: { Stop: on("echo $PPID >parent") } });
    await world.install({ version, args: ["--tap"] });
    const session = await world.claude({ version, script, args: withServer("http://localhost/?a&b") });
    await session.done;

    expect(session.output.stdout).toMatch(/"stdout":"in bash:".*\[\\"http:\/\/localhost\/\?a&b\\"\]/s);
    expect(Number(readFileSync(join(world.project, "parent"), "utf8"))).toBe(session.pid);
    expect((await runsOf(world, session)).filter(({ input }) => input)).toEqual([]);
    const doctor = await world.hookscope("doctor", { env: { HOOKSCOPE_CLAUDE: clientProgram(version) } });
    expect(doctor.stdout).toContain("the tap passes everything through");
  });
}

test("a hijack's story shows which hook moved the counter", async ({ world }) => {
  await world.install({ args: ["--tap"] });
  await startOwner(world);
  await startVictim(world);

  const story = async () => (await world.list("findings")).find(({ kind }) => kind === "loop-hijack")?.story;
  await expect
    .poll(async () => JSON.stringify(await story()))
    .toMatch(/'s Stop hook, run in \w+, moved the counter from 1 to 2/);
});
