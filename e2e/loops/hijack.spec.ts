import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventRows, expect, goTo, open, rowsOf, test } from "@/e2e/support/console";
import { errand, startOwner, startVictim, task } from "@/e2e/support/loops/hijack";
import { loopStateFile } from "@/e2e/support/loops/plugin";

test("a real hijack is shown live, traced, cancelled and cleaned up", async ({ world, page }) => {
  const folderOf = ({ id }) => join(world.env.HOOKSCOPE_SESSIONS_DIR, id);
  const card = page.getByRole("article", { name: "Loop hijack" });
  let loads = 0;
  page.on("load", () => loads++);

  await world.install();
  await open(page, (await world.serve()).url);

  const owner = await test.step("A starts a loop, which is no finding", async () => {
    const owner = await startOwner(world);
    await expect(rowsOf(page, "Live sessions")).toContainText([owner.id.slice(0, 8)]);
    await expect(card).toHaveCount(0);
    return owner;
  });

  const victim = await startVictim(world);

  await test.step("the open console names owner, victim and hook", async () => {
    const party = (name) => card.getByRole("group", { name });
    await expect(party("Owner")).toContainText(owner.id.slice(0, 8));
    await expect(party("Victim")).toContainText(`${errand} ${victim.id.slice(0, 8)}`);
    await expect(party("Stop hook")).toContainText("scripts/stop.sh");
    await expect(card.getByRole("definition")).toHaveText(["2", /^[1-9]/, /^2.*schema\.ts/]);
  });

  await test.step("B's timeline opens at the first foreign block", async () => {
    await card.getByRole("link", { name: "first foreign block" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(errand);
    const blocks = eventRows(page).filter({ hasText: "Foreign block" });
    await expect(blocks).toHaveCount(2);
    await expect(blocks.first()).toHaveAttribute("aria-current", "true");
    await expect(blocks.first()).toBeInViewport();
    await expect(page.getByRole("complementary")).toContainText(task);
  });

  await test.step("cancelling the loop lets B stop", async () => {
    await page.getByRole("button", { name: /^Cancel/ }).click();
    await expect(page.getByRole("alertdialog")).toContainText("ends it for its owner");
    await page.getByRole("button", { name: "End the loop" }).click();
    await expect(page.getByText(`Cancelled the loop “${task}” in shop.`)).toBeVisible();
    expect(existsSync(join(world.project, loopStateFile))).toBe(false);

    const asked = victim.requests.length;
    victim.working.release();
    expect(await victim.done).toMatchObject({ code: 0 });
    expect(victim.requests).toHaveLength(asked);
    await expect(page.getByRole("list", { name: "Findings" })).toContainText("Resolved");
  });

  await test.step("B's folder is reaped and brought back, and live A's is left alone", async () => {
    const setupLog = join(folderOf(victim), "setup.log");
    const before = readFileSync(setupLog, "utf8");

    await goTo(page, "Cleanup");
    const foldersIn = (table) => rowsOf(page, table).filter({ hasText: "session folder" });
    await expect(foldersIn("Leftovers")).toHaveText([new RegExp(victim.id)]);
    await expect(foldersIn("Kept")).toHaveText([new RegExp(owner.id)]);

    await page.getByRole("button", { name: "Reap all" }).click();
    await expect(foldersIn("Trash")).toHaveText([new RegExp(victim.id)]);
    expect([folderOf(owner), folderOf(victim)].map(existsSync)).toEqual([true, false]);

    await page
      .getByRole("dialog", { name: /Moved \d leftovers/ })
      .getByRole("button", { name: "Undo" })
      .click();
    await expect(foldersIn("Leftovers")).toHaveText([new RegExp(victim.id)]);
    expect(readFileSync(setupLog, "utf8")).toBe(before);
  });

  expect(loads, "the page was never reloaded").toBe(1);
});
