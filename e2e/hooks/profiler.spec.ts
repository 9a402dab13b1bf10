import { existsSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { clientProgram } from "@/e2e/support/client/program";
import { expect, expectAccessible, goTo, open, rowsOf, test } from "@/e2e/support/console";
import { createWorld } from "@/e2e/support/world";
import { bash } from "@/lib/testing/script";

const failing = String.raw`cat >seen; printf '\033[31mno' >&2; exit 1`;

async function tappedSession(world) {
  await world.install({ args: ["--tap"] });
  const hooks = ["true", failing, "sleep 0.4"].map((command) => ({ type: "command", command }));
  world.write(
    join(world.project, ".claude/settings.json"),
    JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }),
  );
  await (await world.claude({ script: [bash("echo ran")] })).done;
  const runs = await world.list("events", "--kind", "hook.run");
  return runs.find(({ data }) => data.command === failing && data.input);
}

test("a replay gives a hook the bytes that the client gave it", async ({ world, page }) => {
  const run = await tappedSession(world);
  const seen = join(world.project, "seen");
  renameSync(seen, `${seen}.first`);

  const { code, stdout } = await world.hookscope("hooks", "replay", String(run.id), { cwd: world.home });
  expect(readFileSync(seen, "utf8")).toBe(readFileSync(`${seen}.first`, "utf8"));
  expect(code).toBe(0);
  expect(stdout).toMatch(/Exit 1 after.*\\u001b\[31mno.*run the tool all the same.*It is the same/s);
  const edited = await world.hookscope("hooks", "replay", String(run.id), "--command", "exit 2", "--json");
  expect(JSON.parse(edited.stdout)).toMatchObject({ verdict: "blocked", recorded: { verdict: "failed" } });
  expect((await world.hookscope("hooks", "replay", "latest")).code).toBe(2);

  const other = createWorld();
  world.defer(other.close);
  const incident = (await world.hookscope("export", run.sessionId)).stdout;
  await other.hookscope("import", other.write(join(other.root, "incident.jsonl"), incident));
  const [{ id }] = await other.list("events", "--kind", "hook.run");
  const refused = await other.hookscope("hooks", "replay", String(id));
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("another machine") });
  const own = await other.hookscope("hooks", "replay", String(id), "--command", "pwd", "--json");
  expect(JSON.parse(own.stdout).stdout).toBe(`${other.project}\n`);

  const { url, origin } = await other.serve();
  await open(page, url);
  await open(page, `${origin}/sessions/${run.sessionId}?event=${id}`);
  const waterfall = page.getByRole("list", { name: "Hooks on PreToolUse" }).getByRole("link");
  await expect(waterfall).toHaveText([/\+\d/, /\+\d/, /\+\d/]);
  await page.goto("about:blank");
});

test("the page ranks hooks, and a run shows its input and its neighbours", async ({
  world,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const run = await tappedSession(world);
  await open(page, (await world.serve()).url);
  await goTo(page, "Hooks");
  await page.getByRole("link", { name: "Waited" }).click();
  await expect(rowsOf(page, "Hooks").nth(1)).toContainText("sleep");
  await expect(rowsOf(page, "Waiting on hooks")).toHaveText([/\d%$/]);
  await page.getByRole("button", { name: `Copy hookscope hooks replay ${run.id}` }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`hookscope hooks replay ${run.id}`);
  await expectAccessible(page);

  await rowsOf(page, "Failures")
    .getByRole("link", { name: /Exit 1/ })
    .click();
  const panel = page.getByRole("complementary", { name: "Selected event" });
  const waterfall = panel.getByRole("list", { name: "Hooks on PreToolUse" }).getByRole("link");
  await expect(waterfall).toHaveCount(3);
  await expect(panel).toContainText(`hookscope hooks replay ${run.id}`);
  await expect(panel).toContainText('"command": "echo ran"');
  await expectAccessible(page);
  await waterfall.filter({ hasText: "sleep" }).click();
  await expect(panel.locator("[aria-current]")).toContainText("sleep");
});

test("a switch shows its change or its refusal first, and goes off again", async ({ world, page }) => {
  await world.install();
  await (await world.claude({ script: [] })).done;
  const [user, shared] = [join(world.claudeDir, "settings.json"), join(world.home, "dotfiles.json")];
  const local = join(world.project, ".claude/settings.local.json");
  const original = readFileSync(user, "utf8");
  await open(page, (await world.serve({ env: { HOOKSCOPE_CLAUDE: clientProgram() } })).url);
  await goTo(page, "Hooks");
  const [tap, guard] = ["Tap", "Loop guard"].map((name) => page.getByRole("switch", { name }));
  const dialog = page.getByRole("alertdialog");
  const press = (name) => dialog.getByRole("button", { name }).click();

  await guard.click();
  await expect(dialog).toContainText("CLAUDE_CODE_SHELL_PREFIX");
  expect(readFileSync(user, "utf8")).not.toContain("SHELL_PREFIX");
  await expectAccessible(page);
  await press("Switch on");
  await expect(guard).toBeChecked();
  await guard.click();
  await press("Switch off");
  await expect(guard).not.toBeChecked();
  await expect(tap).not.toBeChecked();
  expect(readFileSync(user, "utf8")).not.toContain("SHELL_PREFIX");

  renameSync(user, shared);
  symlinkSync(shared, user);
  await tap.click();
  await expect(dialog).toContainText("is a symlink");
  await press("Only in this project");
  await expect(dialog).toContainText("settings.local.json");
  expect(existsSync(local)).toBe(false);
  await press("Switch on");
  await expect(tap).toBeChecked();
  expect(readFileSync(local, "utf8")).toContain("tap.sh");
  expect(readFileSync(shared, "utf8")).toBe(original);
});
