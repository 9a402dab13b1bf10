import { join } from "node:path";
import { expect, goTo, open, rowsOf, test } from "@/e2e/support/console";
import { pastSession } from "@/e2e/support/data/history";

test("titles have room at 1,280 pixels, and two projects of one name are told apart", async ({
  world,
  page,
}) => {
  const title = "Move the invoice totals out of the controller and test them";
  for (const owner of ["acme", "globex"])
    pastSession(world, [title], { cwd: join(world.root, owner, "api") });
  const names = ["globex/api", "acme/api"];
  const { stdout } = await world.hookscope("sessions");
  for (const name of names) expect(stdout).toContain(name);

  await page.setViewportSize({ width: 1280, height: 800 });
  await open(page, (await world.serve()).url);
  for (const name of ["Overview", "Sessions", "Hooks"]) {
    await goTo(page, name);
    for (const name of names)
      await expect(page.getByRole("main").getByText(name, { exact: true })).toBeVisible();
    if (name === "Hooks") continue;
    const isCut = (text) => text.scrollWidth > text.clientWidth;
    expect(await page.getByText(title).first().evaluate(isCut), name).toBe(false);
  }

  await page.keyboard.press("/");
  await page.getByRole("combobox").fill("invoice");
  await page.getByRole("option", { name: "globex/api" }).first().click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
  await expect(page.getByRole("main").getByText("globex/api")).toBeVisible();
});

test("a double click acts once: on a toggle, a menu, a dialog's opener, and what leaves the page", async ({
  world,
  page,
}) => {
  const id = pastSession(world, ["Plan the work"]);
  pastSession(world, ["Stay"]);
  await world.list("sessions");
  const { url, origin } = await world.serve();
  await open(page, url);
  await open(page, `${origin}/sessions/${id}`);
  const twice = (name) => page.getByRole("button", { name }).dblclick({ delay: 100 });

  await twice("Errors");
  await expect(page).toHaveURL(/errors=1/);
  await twice("Kind:");
  await page.getByRole("menuitemcheckbox", { name: "Prompt" }).dblclick();
  await expect(page).toHaveURL(/kind=UserPromptSubmit/);
  await page.keyboard.press("Escape");

  await twice("Search");
  await page.getByRole("combobox").fill("plan");
  await page.keyboard.press("Escape");

  await twice("Forget");
  await twice("Forget it");
  await expect(rowsOf(page, "Sessions").last()).toContainText("Stay");
  await expect(page.getByRole("button", { name: "Dismiss" })).toHaveCount(1);
});
