import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { clientProgram } from "@/e2e/support/client/program";
import { expect, open, test } from "@/e2e/support/console";
import { loopPlugin } from "@/e2e/support/loops/plugin";
import { environmentOf, findProcesses } from "@/lib/platform/processes";
import { bash } from "@/lib/testing/script";

const checkout = fileURLToPath(new URL("../..", import.meta.url));

test.describe.configure({ timeout: 300_000 });

const GUARD = 'if grep -q "rm -rf"; then echo "Too dangerous" >&2; exit 2; fi';

/** A project with a guard on Bash, and hookscope among its packages. */
function addGuard(world) {
  const hooks = [{ type: "command", command: 'sh "$CLAUDE_PROJECT_DIR/scripts/guard.sh"' }];
  const settings = { hooks: { PreToolUse: [{ matcher: "Bash", hooks }] } };
  world.write(join(world.project, ".claude/settings.json"), JSON.stringify(settings));
  mkdirSync(join(world.project, "node_modules"));
  symlinkSync(checkout, join(world.project, "node_modules/hookscope"));
  return world.write(join(world.project, "scripts/guard.sh"), GUARD);
}

function start(world, code) {
  const file = world.write(join(world.project, "its.test.mjs"), code);
  return world.start("node", [file], { env: { HOOKSCOPE_CLAUDE: clientProgram() } });
}

const examples = [
  ...readFileSync(join(checkout, "docs/testing.md"), "utf8").matchAll(/^```js\n(.*?)^```/gms),
].map(([, code]) => code);

const worldsLeft = (world) => readdirSync(world.tmp).filter((name) => name.startsWith("hookscope-test-"));

test("the manual's test of a guard passes as printed", async ({ world }) => {
  addGuard(world);
  const { code, stdout } = await start(world, examples[0]).done;
  expect(code, stdout).toBe(0);
  expect([worldsLeft(world), readdirSync(world.claudeDir)]).toEqual([[], []]);
});

test("the manual's test of isolation fails on a loop that has no owner, and says why", async ({ world }) => {
  addGuard(world);
  cpSync(loopPlugin, join(world.project, "my-plugin"), { recursive: true });
  world.write(join(world.project, "my-plugin/.claude-plugin/plugin.json"), '{"name":"my-plugin"}');
  const script = join(world.project, "my-plugin/scripts/start.sh");
  world.write(script, readFileSync(script, "utf8").replace("limit=0", "limit=2"));
  const captured = await start(world, examples[1]).done;
  expect(captured).toMatchObject({ code: 1, stdout: expect.stringMatching(/Blocked by .*move every table/) });

  world.write(join(world.project, "my-plugin/scripts/stop.sh"), "cat >/dev/null");
  world.write(script, "echo Started.");
  const { code, stdout } = await start(world, examples[1]).done;
  expect(code, stdout).toBe(0);
});

test("a call that a hook allows does no harm, and every other hook of it still fires", async ({ world }) => {
  addGuard(world);
  const precious = world.write(join(world.root, "precious"), "kept");
  const stray = join(world.root, "stray");
  const { code, stderr } = await start(
    world,
    `import assert from "node:assert/strict";
    import { readFileSync } from "node:fs";
    import { assertEffect, assertNoEffect, bash, tool, withWorld } from "hookscope/test";
    const allow = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } };
    const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "echo '" + JSON.stringify(allow) + "'" }] }] };
    await withWorld({ settings: { hooks } }, async (world) => {
      const script = [
        bash("rm ${precious}", { output: "removed" }),
        bash("make", { exitCode: 3 }),
        tool("Write", { file_path: "${stray}", content: "x" }),
        tool("Write", { file_path: world.project + "/notes", content: "x" }),
        tool("mcp__github__delete_repo", { name: "shop" }),
      ];
      const session = await world.run({ script });
      for (const call of script) {
        assertEffect(session.firing("PreToolUse", call), "allowed");
        assertNoEffect(session.firing("PreToolUse", call), "denied");
      }
      assert.match(session.requests[1].toolResults[0].text, /removed/);
      assert.equal(session.firing("PostToolUseFailure").label, "make");
      assert.equal(readFileSync(world.project + "/notes", "utf8"), "x");
      assert.throws(() => session.firing("PostToolUse", script[2]), /keeps this call from running/);
      assert.throws(() => assertEffect(session.firing("PreToolUse"), "denied"), /PreToolUse for Bash: rm .*Allowed by/s);
      assert.deepEqual(await world.findings(), []);
    });`,
  ).done;
  expect(code, stderr).toBe(0);
  expect([existsSync(precious), existsSync(stray)]).toEqual([true, false]);
});

test("an interrupt leaves no folder, and no process, not even a hook's daemon", async ({ world }) => {
  addGuard(world);
  const running = start(
    world,
    `import { createWorld, hold } from "hookscope/test";
    const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: "sleep 600 >/dev/null 2>&1 &" }] }] };
    const world = await createWorld({ settings: { hooks } });
    const pause = hold();
    world.run({ script: [pause] });
    await pause.reached;
    console.log("held");`,
  );
  const programsLeft = () =>
    findProcesses(() => true).flatMap(({ pid, args }) =>
      environmentOf(pid)?.HOME.startsWith(world.tmp) ? args[0] : [],
    );
  await running.printed(/held/);
  await expect.poll(programsLeft).toContain("sleep");

  expect(await running.kill("SIGINT")).toMatchObject({ signal: "SIGINT" });
  expect([worldsLeft(world), programsLeft()]).toEqual([[], []]);
});

test("with no client, the error says how to get one", async ({ world }) => {
  addGuard(world);
  const file = world.write(join(world.project, "its.test.mjs"), examples[0]);
  const { code, stdout } = await world.start("node", [file]).done;
  expect([code, stdout]).toEqual([1, expect.stringContaining("npm install -g @anthropic-ai/claude-code")]);
});

test("a recorded firing becomes a test that passes until its hook breaks", async ({ world, page }) => {
  const guard = addGuard(world);
  await world.install();
  const command = `rm -rf ${world.project}/build # \`a\` \${process.exit(7)} "b" \\ */\nls`;
  await (await world.claude({ script: [bash(command)] })).done;
  const [{ id, sessionId }] = await world.list("events", "--kind", "PreToolUse");

  const { stdout: written } = await world.hookscope("why", String(id), "--test");
  expect(written).toContain('assertEffect(firing, "denied");');
  expect(written).not.toContain(world.project);
  const passed = await start(world, written).done;
  expect(passed.code, passed.stdout).toBe(0);

  world.write(guard, "cat >/dev/null");
  const failed = await start(world, written).done;
  expect(failed.code).toBe(1);
  expect(failed.stdout).toMatch(/Expected the effect "denied".*PreToolUse for Bash: rm -rf .*guard/s);

  const server = await world.serve();
  await open(page, server.url);
  await open(page, `${server.origin}/sessions/${sessionId}?event=${id}`);
  await page.getByRole("button", { name: "Show code" }).click();
  await expect(page.locator("pre", { hasText: "withWorld" })).toHaveText(written);
});
