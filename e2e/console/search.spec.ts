import { expect, expectAccessible, open, test } from "@/e2e/support/console";

const HOSTILE = '<img src=x onerror="alert(1)"> lantern';

async function openConsole(world, page) {
  await world.install();
  const play = (session_id, hook_event_name, fields) =>
    world.play({ session_id, hook_event_name, ...fields });
  await play("shed", "UserPromptSubmit", { prompt: "Paint the shed" });
  for (let n = 0; n < 30; n++) {
    await play("shed", "PreToolUse", { tool_name: "Bash", tool_input: { command: `paint plank ${n}` } });
  }
  await play("porch", "UserPromptSubmit", { prompt: "Light the porch" });
  await play("porch", "PreToolUse", { tool_name: "Bash", tool_input: { command: HOSTILE } });
  await world.list("sessions");
  const server = await world.serve();
  await open(page, server.url);
  const box = page.getByRole("combobox", { name: "Search" });
  return { server, box, options: page.getByRole("listbox", { name: "Results" }).getByRole("option") };
}

test("finds pages, sessions and events from the keyboard", async ({ world, page }) => {
  const { server, box, options } = await openConsole(world, page);

  await page.keyboard.press("/");
  await expect(box).toBeFocused();
  await page.keyboard.type("lant");
  await expect(options).toHaveCount(1);
  await expect(options).toContainText([HOSTILE]);
  await expect(options.locator("mark")).toHaveText("lantern");
  await page.keyboard.press("Enter");
  const { events } = await (await server.fetch("/api/search?q=lantern")).json();
  await expect(page).toHaveURL(new RegExp(`/sessions/porch\\?event=${events[0].id}$`));
  await expect(box).toBeHidden();

  await page.keyboard.press("Control+k");
  await box.fill("paint");
  await expect(options).toHaveCount(32);
  await expectAccessible(page);
  await page.keyboard.press("ArrowUp");
  await expect(options.last()).toHaveAttribute("aria-selected", "true");
  await expect(options.last()).toBeInViewport();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/sessions\/shed$/);

  await page.getByRole("button", { name: "Search" }).click();
  await box.fill('NEAR("* -nothing:');
  await expect(page.getByRole("dialog")).toContainText("Nothing has all of these words.");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Search" })).toBeFocused();

  await page.keyboard.press("Meta+k");
  await box.fill("clean");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/cleanup$/);
});

test("a late answer never replaces a newer one", async ({ world, page }) => {
  const { box, options } = await openConsole(world, page);
  await page.keyboard.press("/");
  const held = new Promise((resolve) => page.route(/q=plank$/, resolve));
  await box.fill("plank");
  const late = await held;
  const dropped = page.waitForEvent("requestfailed", (request) => request === late.request());
  await box.fill("lantern");
  await expect(options).toContainText(["lantern"]);

  await late.continue();
  await dropped;
  await expect(options).toHaveCount(1);
});
