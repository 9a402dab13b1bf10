import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@/e2e/support/world";
import { jsonLines } from "@/lib/testing/process";

const problems = async (world) =>
  jsonLines((await world.hookscope("doctor", "--json")).stdout).flatMap((row) =>
    row.problems.map(({ code }) => code),
  );

test("the doctor passes a sound install, leaves no session, and names what is broken", async ({ world }) => {
  await world.hookscope("install");
  expect(await world.hookscope("doctor")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("No problems"),
  });
  expect(await world.list("sessions")).toEqual([]);

  world.write(join(world.project, "a b.sh"), "#!/bin/sh\r\n");
  const commands = [
    '"$CLAUDE_PROJECT_DIR/a b.sh"',
    "node ~/gone.js",
    "bash './a b.sh'",
    "$TOOL/x",
    "./gone || true",
  ];
  const hooks = commands.map((command) => ({ type: "command", command }));
  world.write(
    join(world.project, ".claude/settings.json"),
    JSON.stringify({ hooks: { Stop: [{ hooks }], stop: [{ hooks: [{ ...hooks[3], timeout: 2000 }] }] } }),
  );
  rmSync(join(world.claudeDir, "hookscope/node_modules"), { recursive: true });
  expect(await problems(world)).toEqual([
    "round-trip",
    "not-executable",
    "crlf-shebang",
    "script-missing",
    "unknown-event",
    "timeout-unit",
  ]);
});

test("recording-stopped follows the install, and says nothing after uninstall", async ({ world }) => {
  const file = join(world.claudeDir, "settings.json");
  const statuses = async () =>
    (await world.list("findings")).map(({ kind, status }) => `${kind} ${status}`).sort();
  await world.hookscope("install");
  world.write(file, "{}");
  expect(await statuses()).toEqual(["recording-stopped open"]);
  await world.hookscope("install");
  rmSync(join(world.claudeDir, "hookscope"), { recursive: true });
  expect(await statuses()).toEqual(["recording-stopped open", "recording-stopped resolved"]);
  await world.hookscope("uninstall");
  expect(await statuses()).toEqual([]);
});

test("neither of our entries on PreToolUse stands in for the other", async ({ world }) => {
  const file = join(world.claudeDir, "settings.json");
  await world.hookscope("install");
  const { hooks } = JSON.parse(readFileSync(file, "utf8"));
  const [recorder, beforeTask] = hooks.PreToolUse;
  const keep = (entry) => world.write(file, JSON.stringify({ hooks: { ...hooks, PreToolUse: [entry] } }));

  keep(recorder);
  expect(await problems(world)).toEqual(["entries-outdated"]);
  expect(await world.list("findings")).toEqual([]);
  keep(beforeTask);
  expect(await world.list("findings")).toMatchObject([
    { kind: "recording-stopped", summary: expect.stringContaining("Recording of PreToolUse") },
  ]);
});

test("findings --check fails in a fresh checkout whose settings are broken", async ({ world }) => {
  world.write(join(world.project, ".claude/settings.json"), '{"hooks": {},}');
  expect(await world.hookscope("findings", "--check")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("settings-invalid"),
  });
});

test("a plugin that is not installed is checked too, and its hooks are named", async ({ world }) => {
  const plugin = join(world.root, "my plugin");
  const hooks = [{ type: "command", command: '"$CLAUDE_PLUGIN_ROOT/guard.sh"' }];
  world.write(join(plugin, ".claude-plugin/plugin.json"), '{"name":"safety"}');
  world.write(
    join(plugin, "hooks/hooks.json"),
    JSON.stringify({ hooks: { PreToolUse: [{ matcher: "bash", hooks }] } }),
  );
  const { stdout } = await world.hookscope("doctor", "--plugin-dir", plugin);
  expect(stdout).toMatch(/safety › guard on PreToolUse .*guard\.sh does not exist/);
  expect(stdout).toMatch(/safety › guard on PreToolUse .*matcher/);
  expect(stdout).toContain("not checked: the values in the hooks of 1 plugin");
});
