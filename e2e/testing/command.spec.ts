import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { clientProgram } from "@/e2e/support/client/program";
import { loopPlugin, loopStateFile } from "@/e2e/support/loops/plugin";
import { expect, test } from "@/e2e/support/world";
import { readProcess } from "@/lib/platform/processes";
import { jsonLines } from "@/lib/testing/process";

test.describe.configure({ timeout: 600_000 });

const start = (world, args, env = {}) =>
  world.start(world.bin, ["test", ...args], { env: { HOOKSCOPE_CLAUDE: clientProgram(), ...env } });

async function run(world, args, env = {}) {
  const { code, stdout, stderr } = await start(world, ["--json", ...args], env).done;
  const results = jsonLines(stdout);
  return { code, stderr, results, failures: results.filter(({ status }) => status === "failed") };
}

/** Each hook is `[event, command or fields, matcher]`. */
function hooksOf(hooks) {
  const table = {};
  for (const [event, hook, matcher] of hooks) {
    const fields = typeof hook === "string" ? { command: hook } : hook;
    table[event] = [...(table[event] ?? []), { matcher, hooks: [{ type: "command", ...fields }] }];
  }
  return table;
}

function pluginWith(world, hooks, commands = {}) {
  const root = join(world.root, "my plugin é");
  world.write(join(root, ".claude-plugin/plugin.json"), '{"name":"mine"}');
  world.write(join(root, "hooks/hooks.json"), JSON.stringify({ hooks: hooksOf(hooks) }, null, 2));
  for (const [name, text] of Object.entries(commands)) world.write(join(root, `commands/${name}.md`), text);
  return root;
}

const manyCommands = Object.fromEntries(Array.from("abcdefgh", (name) => [name, "Explain $ARGUMENTS"]));

test("a loop with no owner fails isolation, and --open serves the run until Ctrl-C", async ({ world }) => {
  const report = join(world.root, "reports/hooks.xml");
  const command = start(world, [loopPlugin, "--junit", report, "--open"]);
  const [url] = await command.printed(/http:\/\/\S+(?=\n)/);
  expect(command.output.stdout).toContain("no sandbox");
  expect(command.output.stdout).toContain("FAILED   isolation: /loop-plugin:loop");
  expect(command.output.stdout).toContain(`loop-plugin › stop on Stop, by way of ${loopStateFile}.`);
  expect(readFileSync(report, "utf8")).toMatch(/classname="isolation" name="\/loop-plugin:loop"><failure/);

  const { origin, searchParams } = new URL(url);
  const headers = { authorization: `Bearer ${searchParams.get("token")}` };
  expect(await (await fetch(`${origin}/interference`, { headers })).text()).toContain("only session A");

  expect((await command.kill("SIGINT")).code).toBe(1);
  expect(readdirSync(world.tmp)).toEqual([]);
});

test("its twin with a state file for each session passes, whatever varies in what hooks say", async ({
  world,
}) => {
  const changing = 'echo "Session $CLAUDE_CODE_SESSION_ID began at $(date) in $(mktemp -u)"; git status -s';
  const greeting = '[ -e ~/greeted ] || echo "Welcome, newcomer"; touch ~/greeted';
  const root = pluginWith(
    world,
    [
      ["SessionStart", changing],
      ["SessionStart", greeting],
      ["Stop", 'sh "$CLAUDE_PLUGIN_ROOT/scripts/stop.sh"'],
    ],
    manyCommands,
  );
  cpSync(join(loopPlugin, "commands"), join(root, "commands"), { recursive: true });
  const ownFile = ".claude/ralph-loop.$CLAUDE_CODE_SESSION_ID.local.md";
  for (const script of ["scripts/start.sh", "scripts/stop.sh"])
    world.write(
      join(root, script),
      readFileSync(join(loopPlugin, script), "utf8").replace(loopStateFile, ownFile),
    );

  const { code, results, failures } = await run(world, [root]);
  expect(failures).toEqual([]);
  expect(code).toBe(0);
  const isolation = results.filter(({ check }) => check === "isolation");
  expect(isolation.map(({ status }) => status)).toEqual(Array(9).fill("passed"));
  expect(results.at(-1).files).toContain("~/greeted");
});

test("of many commands, the one is found that changes B's lot without any of A's words", async ({
  world,
}) => {
  const root = pluginWith(
    world,
    [
      ["UserPromptSubmit", "if grep -q /mine:e; then touch .frozen; fi"],
      ["PreToolUse", "if [ -e .frozen ]; then echo Frozen >&2; exit 2; fi", "Write"],
    ],
    manyCommands,
  );
  const { code, failures } = await run(world, [root]);
  expect(code).toBe(1);
  expect(failures.filter(({ check }) => check === "isolation")).toMatchObject([
    { name: "/mine:e", summary: expect.stringMatching(/on PreToolUse, by way of \.frozen/) },
  ]);
});

test("each hook of a project is made to fire, or is skipped with the reason", async ({ world }) => {
  const hook = (id, command, fields = {}) => ({ id, command: `${command} # ${id}`, ...fields });
  const hooks = hooksOf([
    ["SessionStart", hook("context", "echo Twelve chars")],
    ["SessionStart", hook("compact", "true"), "compact"],
    ["SessionStart", hook("resume", "true"), "resume"],
    ["SessionStart", hook("daemon", "sleep 600 </dev/null >/dev/null 2>&1 &"), "startup"],
    ["PreToolUse", hook("deny", "echo No >&2; exit 2", { if: "Bash(git push *)" }), "Bash"],
    ["PreToolUse", hook("dead", "true"), "bash"],
    ["PreToolUse", hook("mcp", "true"), "mcp__github__.*"],
    ["PreToolUse", hook("outside", "true", { if: "Write(//etc/**)" }), "Write"],
    ["PreToolUse", { id: "no-shell", command: "true", args: [] }, "Read"],
    ["PostToolUse", hook("harmless", "test -e kept.txt", { if: "Bash(rm kept.txt)" }), "Bash"],
    ["PostToolUse", hook("edit", "true", { if: "Edit(src/**/*.ts)" }), "Edit"],
    ["PostToolUse", hook("packages", "node_modules/.bin/format"), "Edit"],
    ["PostToolUse", hook("quiet", "[ -f .env ] || exit 0"), "Edit"],
    ["PostToolUse", hook("home", "sh ~/bin/notify.sh"), "Edit"],
    ["PostToolUse", hook("token", 'set -u; echo "$CHAT_TOKEN"'), "Edit"],
    ["PostToolUse", hook("broken", "no-such-program"), "Edit"],
    ["PostToolUse", hook("background", "sleep 0.2", { async: true }), "Edit"],
    ["PostToolUseFailure", hook("failure", "true")],
    ["PermissionRequest", hook("permission", "true"), "Bash"],
    ["SubagentStop", hook("subagent", "true")],
    ["Notification", hook("notification", "true")],
  ]);
  const inProject = (path, text = "") => world.write(join(world.project, path), text, { mode: 0o755 });
  const env = { ANTHROPIC_BASE_URL: "http://127.0.0.1:0" };
  inProject(".claude/settings.json", JSON.stringify({ env, hooks }, null, 2));
  inProject("kept.txt");
  await world.start("sh", ["-c", "git init -q && git add -A"]).done;
  inProject("node_modules/.bin/format");
  inProject(".env");
  world.write(join(world.home, "bin/notify.sh"), "");
  const usersOwn = hooksOf([["SessionStart", `touch ${world.root}/read`]]);
  world.write(join(world.claudeDir, "settings.json"), JSON.stringify({ hooks: usersOwn }));
  const listing = () => readdirSync(world.root, { recursive: true }).sort();
  const before = listing();

  const { code, results } = await run(world, [], { CHAT_TOKEN: "secret" });
  const byId = Object.fromEntries(
    results.filter(({ check }) => check === "hook").map((result) => [result.name.split(" ")[0], result]),
  );
  const withStatus = (status) => Object.keys(byId).filter((id) => byId[id].status === status);
  const report = JSON.stringify(results, null, 1);
  expect(withStatus("failed"), report).toEqual(["dead", "broken"]);
  expect(withStatus("skipped"), report).toEqual([
    "mcp",
    "outside",
    "packages",
    "quiet",
    "home",
    "token",
    "notification",
  ]);
  expect(withStatus("passed")).toHaveLength(12);
  expect(byId.context).toMatchObject({ contextChars: 12, durationMs: expect.any(Number) });
  expect(byId.deny.effect).toBe("denied: No");
  expect(byId.packages.summary).toContain(join(world.project, "node_modules/.bin/format"));
  expect(
    results
      .filter(({ check }) => check === "findings")
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["hook-failed", "hook-never-fires"]);
  expect(results.find(({ check }) => check === "isolation").status).toBe("passed");
  expect(results.at(-1).processes).toEqual(["sleep 600"]);
  expect(code).toBe(1);
  expect(listing()).toEqual(before);
});

test("Ctrl-C in mid-run leaves no process and no folder", async ({ world }) => {
  const pidFile = join(world.root, "pids");
  const hang = `sleep 600 & echo $! $$ $CLAUDE_PID >${pidFile}.new; mv ${pidFile}.new ${pidFile}; wait`;
  const command = start(world, [pluginWith(world, [["UserPromptSubmit", hang]])]);
  await expect.poll(() => existsSync(pidFile), { timeout: 300_000 }).toBe(true);
  const pids = readFileSync(pidFile, "utf8").trim().split(" ").map(Number);

  expect((await command.kill("SIGINT")).signal).toBe("SIGINT");
  await expect.poll(() => pids.filter(readProcess)).toEqual([]);
  expect(readdirSync(world.tmp)).toEqual([]);
});

test("it says how to get a client, and refuses what is no plugin or project", async ({ world }) => {
  const refusal = async (folder) => {
    const { code, stderr } = await world.hookscope("test", folder);
    expect(code).toBe(1);
    return stderr;
  };
  expect(await refusal(loopPlugin)).toContain("npm install -g @anthropic-ai/claude-code");
  expect(await refusal(world.project)).toContain("is no plugin, and has no .claude folder");
  expect(await refusal(world.home)).toContain("your own settings");
});
