import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, goTo, open, test } from "@/e2e/support/console";

async function openHooks(world, page) {
  await open(page, (await world.serve()).url);
  await goTo(page, "Hooks");
  const dialog = page.getByRole("alertdialog");
  async function flip(name, direction, expected = "") {
    await page.getByRole("switch", { name }).click();
    await expect(dialog).toContainText(expected);
    await dialog.getByRole("button", { name: `Switch ${direction}` }).click();
    await expect(page.getByRole("switch", { name })).toBeChecked({ checked: direction === "on" });
  }
  return { dialog, flip };
}

test("with nothing installed, a switch that goes on and off leaves nothing", async ({ world, page }) => {
  const user = world.write(join(world.claudeDir, "settings.json"), '{"model":"opus"}');
  const { flip } = await openHooks(world, page);

  for (const name of ["Tap", "Loop guard"]) {
    await flip(name, "on", "Bash exits 127");
    await flip(name, "off");
    expect(readFileSync(user, "utf8")).toBe('{"model":"opus"}');
  }
  expect(readdirSync(world.claudeDir, { recursive: true }).sort()).toEqual([
    "hookscope",
    "hookscope/tap.sh",
    "settings.json",
  ]);
});

test("an install for one project stays one, and the console can take it out", async ({ world, page }) => {
  const [user, local] = [
    join(world.claudeDir, "settings.json"),
    join(world.project, ".claude/settings.local.json"),
  ];
  // The console, unlike this install, finds no client.
  await world.install({ args: ["--scope", "local"] });
  await world.play({ hook_event_name: "UserPromptSubmit", session_id: "s1", prompt: "Hello" });
  await world.list("sessions");
  const installed = readFileSync(local, "utf8");
  const { dialog, flip } = await openHooks(world, page);

  await flip("Tap", "on", "settings.local.json");
  await flip("Export session id", "on", "No settings file changes");
  expect(existsSync(user)).toBe(false);
  await flip("Tap", "off");
  expect(readFileSync(local, "utf8")).toBe(installed);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Uninstall" }).click();
  await expect(dialog).toContainText(local);
  await dialog.getByRole("button", { name: "Uninstall" }).click();
  await expect(page.getByText(`hooks are gone from ${local}`)).toBeVisible();
  expect([readdirSync(world.project), readdirSync(join(world.env.HOOKSCOPE_HOME, "spool"))]).toEqual([
    [],
    [],
  ]);
});
