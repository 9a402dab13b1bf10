import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, open, test } from "@/e2e/support/console";
import { loopPlugin, loopStateFile, startLoop } from "@/e2e/support/loops/plugin";
import { hold } from "@/lib/testing/script";

const plugins = [loopPlugin];

/** A live hijack in a project of its own. `recur` has its victim blocked once more. */
async function hijackIn(world, name) {
  const cwd = join(world.root, name);
  mkdirSync(cwd);
  const working = hold();
  await world.claude({ cwd, plugins, prompt: startLoop(`Rewrite the ${name}`, 1000), script: [working] });
  await working.reached;
  const turns = [hold(), hold(), hold()];
  await world.claude({ cwd, plugins, script: ["Done.", ...turns] });
  await turns[0].reached;
  return {
    stateFile: join(cwd, loopStateFile),
    loop: async () => (await world.list("loops", "--project", cwd)).at(-1),
    async recur() {
      turns.shift().release();
      await turns[0].reached;
    },
  };
}

async function twoHijacks(world, page) {
  await world.install();
  const [older, newer] = [await hijackIn(world, "billing"), await hijackIn(world, "search")];
  await open(page, (await world.serve()).url);
  const card = page.getByRole("article", { name: "Loop hijack" });
  await expect(card).toContainText("Rewrite the search");
  return { older, newer, card, others: page.getByRole("list", { name: "Other open findings" }) };
}

test("a finding that recurs keeps its place", async ({ world, page }) => {
  const { older, card, others } = await twoHijacks(world, page);
  await older.recur();
  await expect(others).toContainText(/blocked it 2 times with "Rewrite the billing"/);
  await expect(card).toContainText("Rewrite the search");
});

test("nothing takes the place of the button under the pointer", async ({ world, page }) => {
  const { older, newer, card } = await twoHijacks(world, page);
  await card.getByRole("button", { name: /^Free/ }).hover();
  await world.hookscope("loop", "cancel", (await newer.loop()).id);
  await expect(page.getByRole("img", { name: "Waiting for the pointer" })).toBeVisible();

  await page.mouse.down();
  await page.mouse.up();
  await expect(page.getByText(/^Loop \w+ is over/)).toBeVisible();
  await expect(card).toContainText("Rewrite the billing");

  // The second click of a double click finds the other hijack's button here.
  await card.getByRole("button", { name: /^Free/ }).dispatchEvent("click", { detail: 2 });
  await card.getByRole("button", { name: /stop once$/ }).click();
  await expect(page.getByText("will stop at its next Stop")).toBeVisible();
  expect(existsSync(older.stateFile)).toBe(true);
});

test("a dialog names its subject, and keeps it when the page behind changes", async ({ world, page }) => {
  const { newer, card } = await twoHijacks(world, page);
  await card.getByRole("button", { name: "Cancel the loop" }).click();
  const dialog = page.getByRole("alertdialog", { name: "Cancel the loop “Rewrite the search” in search?" });
  await expect(dialog).toBeVisible();

  const newest = await hijackIn(world, "checkout");
  await expect(page.locator("article")).toContainText("Rewrite the checkout");
  await dialog.getByRole("button", { name: "End the loop" }).click();
  await expect(page.getByText("Cancelled the loop “Rewrite the search” in search.")).toBeVisible();
  expect([existsSync(newer.stateFile), existsSync(newest.stateFile)]).toEqual([false, true]);
});
