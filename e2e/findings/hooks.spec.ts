import { join } from "node:path";
import { CURRENT_CLIENT } from "@/e2e/support/client/program";
import { expect, expectAccessible, goTo, open, rowsOf, test } from "@/e2e/support/console";
import { bash } from "@/lib/testing/script";

const deny = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}';
const noisy = `echo Shell ready; echo '${deny}'`;
const nameless = `echo '{"hookSpecificOutput":{"permissionDecision":"deny"}}'`;

/** A project whose hooks go wrong in every way. Returns the script that has CRLF. */
function sabotage(world) {
  const group = (...hooks) => [{ hooks: hooks.map((hook) => ({ type: "command", ...hook })) }];
  const hooks = {
    PreToolUse: group(
      { command: noisy },
      { command: nameless },
      { command: "./crlf.sh" },
      { command: "echo '<b>{ok}</b>'" },
    ),
    PostToolUse: group({ command: "sleep 9", timeout: 1 }),
    Stop: group({ command: "sleep 8", timeout: 1 }),
  };
  world.write(join(world.project, ".claude/settings.json"), JSON.stringify({ hooks }, null, 2));
  return world.write(join(world.project, "crlf.sh"), "#!/bin/sh\r\nexit 0\r\n", { mode: 0o755 });
}

for (const version of ["2.1.100", CURRENT_CLIENT]) {
  test(`hooks that fail without a sign are found on ${version}`, async ({ world }) => {
    const script = sabotage(world);
    await (await world.claude({ version, script: [bash("echo ran")] })).done;

    const open = async () => (await world.list("findings")).filter(({ status }) => status === "open");
    const found = await open();
    expect(found.map(({ kind, hook }) => `${kind} ${hook}`).sort()).toEqual([
      "hook-failed ./crlf.sh",
      `hook-output-ignored ${nameless}`,
      `hook-output-ignored ${noisy}`,
      "hook-timeout sleep 8",
      "hook-timeout sleep 9",
    ]);
    expect(found.find(({ kind }) => kind === "hook-failed").summary).toMatch(/CRLF.*ran unguarded/);
    expect(await world.list("events", "--kind", "json.rejected")).toHaveLength(2);
    expect(await world.list("hooks")).toMatchObject(
      [1, 1, 1, 0, 1, 1].map((failures) => ({
        source: "project",
        line: expect.any(Number),
        runs: 1,
        failures,
      })),
    );

    world.write(script, "#!/bin/sh\nexit 0\n");
    expect((await open()).map(({ kind }) => kind)).not.toContain("hook-failed");
  });
}

test("the page lists every hook, and links to each failure", async ({ world, page }) => {
  await world.install();
  sabotage(world);
  await (await world.claude({ script: [bash("echo ran")] })).done;
  expect((await world.hookscope("hooks")).stdout.match(/hookscope's recorder/g)).toHaveLength(1);

  await open(page, (await world.serve()).url);
  await goTo(page, "Hooks");
  const hooks = rowsOf(page, "Hooks");
  await expect(hooks).toHaveText([
    /^Project settings6 hooks/,
    /PreToolUse.*settings\.json:8/,
    /PreToolUse/,
    /^crlf.*1 problem/,
    /PreToolUse/,
    /^sleep.*PostToolUse/,
    /^sleep.*Stop/,
    /^User settings/,
    /^hookscope's recorder.*\d+ events/,
    /^hookscope-mod/,
    /^hookscope.*Stop/,
  ]);
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("CRLF");
  await expect(rowsOf(page, "Failures")).toHaveCount(5);
  await expectAccessible(page);

  await hooks.nth(1).getByRole("link", { name: "1 failure" }).click();
  await expect(rowsOf(page, "Failures")).toHaveCount(1);
  await page.getByRole("link", { name: "Its output has text before the JSON" }).click();
  await expect(page).toHaveURL(/\/sessions\/.*event=\d+/);
});
