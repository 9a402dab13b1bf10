import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, goTo, open, rowsOf, test } from "@/e2e/support/console";
import { bash, tool } from "@/lib/testing/script";

const MARKUP = '<img src=x id="injected"> Keep it short.';
const RULES = "Rule. ".repeat(2000).trim();

const on = (matcher, ...hooks) => ({ matcher, hooks: hooks.map((hook) => ({ type: "command", ...hook })) });
const ofPlugin = (name) => ({ command: `sh "$CLAUDE_PLUGIN_ROOT/${name}.sh"` });

/** A project and a plugin with hooks of many sorts, and one session of theirs. */
async function record(world) {
  const plugin = join(world.root, "my plugins", "coach");
  const script = (folder, name, text) =>
    world.write(join(folder, `${name}.sh`), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  const hint = { hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: MARKUP } };
  script(plugin, "rules", `echo '${RULES}'`);
  script(plugin, "hint", `echo '${JSON.stringify(hint)}'`);
  script(plugin, "later", "sleep 0.2");
  world.write(join(plugin, ".claude-plugin/plugin.json"), '{"name":"coach"}');
  const pluginHooks = {
    SessionStart: [on("startup", ofPlugin("rules")), on("compact", ofPlugin("rules"))],
    PostToolUse: [on("Bash", ofPlugin("hint"))],
    Stop: [on("", { ...ofPlugin("later"), async: true })],
  };
  world.write(join(plugin, "hooks/hooks.json"), JSON.stringify({ hooks: pluginHooks }, null, 2));

  for (const name of ["audit", "check", "typo", "notebook", "lost"])
    script(world.project, name, `touch ${name}.ran; echo fine`);
  const check = (rule) => ({ command: "./check.sh", if: rule });
  const PreToolUse = [
    on("Bash", { command: "./audit.sh" }),
    on("Read", { command: "./audit.sh" }),
    on("Bash", check("Bash(echo *)"), check("Bash(ls *)"), check("Bash(rm *)")),
    on("bash", { command: "./typo.sh" }),
    on("NotebookEdit", { command: "./notebook.sh" }),
  ];
  world.write(
    join(world.project, ".claude/settings.json"),
    JSON.stringify({ hooks: { PreToolUse } }, null, 2),
  );
  const lost = { hooks: { Stop: [on("", { command: "./lost.sh" })] } };
  world.write(join(world.project, ".claude/hooks.json"), JSON.stringify(lost));

  const read = tool("Read", { file_path: join(world.project, "audit.sh") });
  const session = await world.claude({
    plugins: [plugin],
    script: [bash("echo one"), bash("echo two"), bash("ls ."), read],
  });
  await session.done;
  return { plugin, session };
}

async function expectNoSideways(page, width) {
  await page.setViewportSize({ width, height: 800 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
}

test("each run is credited to the one hook that made it", async ({ world }) => {
  await world.install();
  const { plugin, session } = await record(world);
  const hooks = (await world.list("hooks", "--plugin-dir", plugin)).filter(({ ours }) => !ours);
  const of = (name) => hooks.filter(({ command }) => command?.includes(name));

  expect(of("audit").map(({ matcher, runs }) => [matcher, runs])).toEqual([
    ["Bash", 3],
    ["Read", 1],
  ]);
  expect(of("check").map(({ runs, unmatched }) => [runs, unmatched])).toEqual([
    [2, false],
    [1, false],
    [0, true],
  ]);
  expect(session.hookRuns("PreToolUse").filter(({ stdout }) => stdout.includes("fine"))).toHaveLength(7);
  expect(of("typo")).toMatchObject([{ unmatched: false, neverFires: { corrected: '"matcher": "Bash"' } }]);
  expect(of("notebook")).toMatchObject([{ unmatched: true, neverFires: null }]);
  expect(of("rules").map(({ contextChars }) => contextChars)).toEqual([RULES.length, 0]);
  expect(of("hint")).toMatchObject([
    { name: "coach › hint", plugin: { root: plugin }, runs: 3, contextChars: 3 * MARKUP.length },
  ]);
  expect(of("later")).toMatchObject([{ waitedMs: 0 }]);
  expect(hooks.filter(({ source }) => source === null)).toEqual([]);

  const { stdout } = await world.hookscope("hooks", "--plugin-dir", plugin);
  expect(stdout).toMatch(/^coach +4 +\d+ +12K/m);
  expect(stdout).toContain('Write "matcher": "Bash"');
  expect((await world.hookscope("hooks", "--plugin-dir", "nowhere")).code).toBe(2);
});

test("the page groups hooks, tries a call, and shows what they told the model", async ({ world, page }) => {
  await world.install();
  const { session } = await record(world);
  const { url, origin } = await world.serve();
  await open(page, url);
  await goTo(page, "Hooks");
  const row = (text) => rowsOf(page, "Hooks").filter({ hasText: text });

  await expect(row("typo")).toContainText("never fires");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText(/typo: .*"matcher": "Bash"/);
  await expect(row("notebook")).toContainText("no match yet");
  await expect(row(/^hooks\.json/)).toContainText("Off:");
  await expect(row("later")).toContainText("async");
  await expect(row(/^coach/)).toContainText(/4 hooks.*12K/);
  await row("hint").getByRole("button").click();
  await expect(page.getByRole("dialog")).toContainText('sh "$CLAUDE_PLUGIN_ROOT/hint.sh"');
  await page.keyboard.press("Escape");

  const trial = page.getByRole("region", { name: "Try a call" });
  const input = trial.getByRole("textbox", { name: "Input" });
  await input.fill("{rm");
  await input.press("Enter");
  await expect(trial.getByRole("alert")).toContainText("Give it as JSON");
  await input.fill('{"command": "rm -rf build"}');
  await input.press("Enter");
  await expect(trial.getByRole("listitem").filter({ hasText: "would run" })).toHaveCount(2);
  await open(page, page.url());
  await expect(input).toHaveValue('{"command": "rm -rf build"}');
  await expect(trial.getByRole("listitem").filter({ hasText: "would run" })).toHaveCount(2);
  expect(existsSync(join(world.project, "typo.ran"))).toBe(false);
  await expectAccessible(page);

  await expectNoSideways(page, 400);
  await expectNoSideways(page, 960);
  const place = row("typo").getByText("settings.json", { exact: true });
  await expect(place).toBeVisible();
  expect(await place.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);

  await page.getByRole("link", { name: "All", exact: true }).click();
  await expect(trial).toHaveCount(0);
  await page.getByRole("link", { name: "Totals" }).click();
  await expect(row("hint")).toHaveCount(0);
  await row(/^coach/)
    .getByRole("link", { name: "12K" })
    .click();
  const coach = page.getByRole("region", { name: "coach" });
  await expect(coach).toContainText(/rules.*1 cut.*hint.*3 times2 repeats/);

  await open(page, `${origin}/sessions/${session.id}`);
  await page.getByRole("link", { name: "Told the model", exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Told the model");
  const hint = page.getByRole("group").filter({ hasText: "Keep it short" });
  await hint.locator("summary").click();
  await expect(hint.locator("pre")).toHaveText(MARKUP);
  await expect(page.locator("#injected")).toHaveCount(0);
  await expectAccessible(page);
  await expectNoSideways(page, 400);
  await expect(hint.getByRole("link")).toHaveCount(3);
  await hint.getByRole("link").first().click();
  await expect(page).toHaveURL(new RegExp(`/sessions/${session.id}\\?event=\\d+`));
});

test("in metadata-only mode, what hooks told the model has sizes and no text", async ({ world, page }) => {
  await world.install();
  world.write(join(world.env.HOOKSCOPE_HOME, "settings.json"), '{ "metadataOnly": true }');
  const { session } = await record(world);
  const { url, origin } = await world.serve();
  await open(page, url);
  await open(page, `${origin}/hooks/context?session=${session.id}`);
  const main = page.getByRole("main");
  await expect(main).toContainText(`The text was not recorded3 × ${MARKUP.length}`);
  await expect(main).toContainText(RULES.length.toLocaleString("en-US"));
  await expect(main).not.toContainText(/Keep it short|Rule\./);
});
