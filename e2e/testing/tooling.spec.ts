import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { clientProgram } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { bash, tool } from "@/lib/testing/script";

const checkout = fileURLToPath(new URL("../..", import.meta.url));

test.describe.configure({ timeout: 300_000 });

function addPackages(world) {
  mkdirSync(join(world.project, "node_modules"));
  symlinkSync(checkout, join(world.project, "node_modules/hookscope"));
  symlinkSync(join(checkout, "node_modules/vitest"), join(world.project, "node_modules/vitest"));
}

const on = (command, matcher?) => [{ matcher, hooks: [{ type: "command", command }] }];

test("tests written from an edit, a failed command and a Stop pass in Vitest", async ({ world }) => {
  addPackages(world);
  world.write(join(world.claudeDir, "no-edits.sh"), "echo Frozen >&2; exit 2");
  const own = { PreToolUse: on("sh ~/.claude/no-edits.sh", "Edit") };
  world.write(join(world.claudeDir, "settings.json"), JSON.stringify({ hooks: own }));
  const hooks = {
    PostToolUseFailure: on("if grep -q 'no 42'; then echo Look again >&2; exit 2; fi"),
    Stop: on(`if grep -q Goodbye; then echo '{"systemMessage":"Bye"}'; fi`),
  };
  world.write(join(world.project, ".claude/settings.json"), JSON.stringify({ hooks }));
  const file_path = world.write(join(world.project, "src/a.ts"), "old");
  await world.install();
  const edit = tool("Edit", { file_path, old_string: "old", new_string: "new" });
  const script = [tool("Read", { file_path }), edit, bash("echo no $((6 * 7)); exit 3"), "Goodbye."];
  await (await world.claude({ script })).done;

  const events = await world.list("events");
  for (const [event, effect, name] of [
    ["PreToolUse", "denied", "Edit"],
    ["PostToolUseFailure", "blocked", "Bash"],
    ["Stop", "message"],
  ]) {
    const { id } = events.find(({ kind, data }) => kind === event && data.tool_name === name);
    const { stdout, stderr } = await world.hookscope("why", String(id), "--test");
    expect(stdout, stderr).toContain(`assertEffect(firing, "${effect}");`);
    world.write(join(world.project, `${event}.test.mjs`), stdout.replace('"node:test"', '"vitest"'));
  }
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "--maxWorkers=1"];
  const env = { HOOKSCOPE_CLAUDE: clientProgram(), NO_COLOR: "1" };
  const { code, stdout, stderr } = await world.start("node", vitest, { env }).done;
  expect([code, stdout], stderr).toEqual([0, expect.stringContaining("3 passed")]);
});

test("the types stand alone, and catch an effect that does not exist", async ({ world }) => {
  addPackages(world);
  const file = world.write(
    join(world.project, "typed.mts"),
    `import { assertEffect, bash, withWorld } from "hookscope/test";
    const session = await withWorld({}, (world) => world.run({ script: [bash("ls"), ({ text }) => text] }));
    assertEffect(session.firing("Stop"), "blocked");
    // @ts-expect-error
    assertEffect(session.firing("Stop"), "refused");`,
  );
  const flags = ["--ignoreConfig", "--strict", "--noEmit", "--module", "nodenext", "--lib", "es2022"];
  const tsc = world.start(join(checkout, "node_modules/.bin/tsc"), [...flags, file]);
  expect(await tsc.done).toMatchObject({ code: 0, stdout: "" });
});
