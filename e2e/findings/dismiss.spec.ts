import AxeBuilder from "@axe-core/playwright";
import { loopPlugin, startLoop } from "@/e2e/support/loops/plugin";
import { expect, test } from "@/e2e/support/world";
import { hold } from "@/lib/testing/script";

test("a finding is dismissed and muted from its menu and from the command line", async ({ world, page }) => {
  await world.install();
  const [working, captured] = [hold(), hold()];
  await world.claude({ prompt: startLoop("tidy the tables", 9), script: [working], plugins: [loopPlugin] });
  await working.reached;
  await world.claude({ script: ["Done.", captured], plugins: [loopPlugin] });
  const check = async () => (await world.hookscope("findings", "--check")).code;
  await expect
    .poll(async () => (await world.list("findings")).map(({ kind }) => kind))
    .toEqual(["loop-hijack"]);
  expect(await check()).toBe(1);

  const [{ id }] = await world.list("findings");
  const server = await world.serve();
  await page.goto(server.url);
  await page.goto(`${server.origin}/interference?finding=${id}`);
  const card = page.getByRole("article");

  for (const [choice, status, code] of [
    ["Dismiss", "Dismissed", 0],
    ["Reopen", "Open", 1],
    ["Mute this hook", "Dismissed", 0],
    ["Unmute this hook", "Open", 1],
  ]) {
    await card.getByRole("button", { name: "Dismiss or mute" }).click();
    await expect(page.getByRole("menu")).toBeVisible();
    expect((await new AxeBuilder({ page }).include("[role=menu]").analyze()).violations).toEqual([]);
    await page.getByRole("menuitem", { name: choice, exact: true }).click();
    await expect(card.getByText(status, { exact: true })).toBeVisible();
    expect(await check()).toBe(code);
  }

  expect((await world.hookscope("findings", "dismiss", id.slice(0, 8))).stdout).toMatch(/^Dismissed/);
  await expect(card.getByText("Dismissed", { exact: true })).toBeVisible();
  expect((await world.hookscope("findings", "mute", "colour", "red")).code).toBe(2);
});
