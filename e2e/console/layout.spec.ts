import { readdirSync } from "node:fs";
import { join } from "node:path";
import { eventRows, expect, goTo, open, rowsOf, test } from "@/e2e/support/console";
import { pastSession } from "@/e2e/support/data/history";

/** Every page there is, so that a new one is tested too. */
const routes = readdirSync("app", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith("page.tsx"))
  .map((file) => `/${file.replace(/\/?page\.tsx$/, "")}`);

/** What scrolls sideways, and the controls that lie beyond an edge, where a panel would cut them off. */
const overflowOf = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, body *")]
      .filter((element) => {
        const scrolls =
          element === document.documentElement || /auto|scroll/.test(getComputedStyle(element).overflowX);
        if (scrolls) return element.scrollWidth > element.clientWidth;
        if (!element.matches("button, input, select, td, [role$=dialog]")) return false;
        const { left, right, width } = element.getBoundingClientRect();
        return width > 1 && (left < 0 || right > innerWidth);
      })
      .map((element) => element.outerHTML.slice(0, 200)),
  );

test("nothing scrolls sideways at 400 pixels, and a hook's place shows at 960", async ({ world, page }) => {
  test.setTimeout(900_000);
  const demo = await world.serve({ args: ["demo", "--port", "0", "--no-open"] });
  const { items } = await (await demo.fetch("/api/findings?status=open")).json();
  const hijack = items.find(({ victim }) => victim);
  await page.setViewportSize({ width: 400, height: 800 });
  await open(page, demo.url);
  const expectToFit = async (what) => expect.soft(await overflowOf(page), what).toEqual([]);

  const withMore = ["/hooks?all=true", "/hooks/context?all=true", "/search?q=test"];
  for (const route of [...routes, ...withMore]) {
    await open(
      page,
      demo.origin + route.replace("[id]", route.startsWith("/sessions") ? hijack.victim : hijack.id),
    );
    await expectToFit(route);
  }

  await open(page, `${demo.origin}/sessions/${hijack.victim}?errors=1`);
  await page.getByRole("button", { name: "Pause" }).click();
  await expectToFit("the rows");
  await eventRows(page).first().click();
  for (const name of ["JSON", "Related", "Details"]) {
    await page.getByRole("tab", { name }).click();
    await expect(page.getByRole("tabpanel")).not.toBeEmpty();
    await expectToFit(name);
  }
  for (const key of ["?", "/"]) {
    await page.keyboard.press(key);
    await expect(page.getByRole("dialog")).toBeVisible();
    await expectToFit(key);
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toHaveCount(0);
  }

  await page.setViewportSize({ width: 960, height: 800 });
  await open(page, `${demo.origin}/hooks`);
  await expect(page.getByRole("columnheader", { name: "Defined in" })).toBeVisible();
});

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
