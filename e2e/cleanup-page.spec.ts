import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, expectAccessible, goTo, open, rowsOf, test } from "./support/console";

test("a long list is paged, freed only on confirmation, and an unknown session goes by name", async ({
  world,
  page,
}) => {
  const temp = join(world.tmp, `claude-${process.getuid()}`, "-shop");
  const leave = (id, size = 1) => dirname(world.write(join(temp, id, "out"), Buffer.alloc(size, 1)));
  const [largest, unknown] = [randomUUID(), randomUUID()];
  for (let count = 0; count < 120; count++) leave(randomUUID());
  leave(largest, 2e6);
  const unseen = leave(unknown);
  world.write(join(world.claudeDir, "tasks", largest, "1.json"), '{"status":"pending"}');
  const client = { pid: 7, sessionId: unknown, pidDomain: "another container" };
  world.write(join(world.claudeDir, "sessions", "7.json"), JSON.stringify(client));

  await open(page, (await world.serve()).url);
  await goTo(page, "Cleanup");
  const rows = rowsOf(page, "Leftovers");
  await expect(rows.first()).toContainText(largest.slice(0, 8));
  await expect(rows.filter({ hasText: "A resume would miss 1 open task" })).toHaveCount(1);
  await expect(page.getByText("1 of 3 pages")).toBeVisible();

  await page.getByRole("link", { name: "temp folder" }).click();
  await expect(page.getByRole("button", { name: "Reap these" })).toBeVisible();
  await page.getByRole("button", { name: /^Free .* now/ }).click();
  expect(readdirSync(temp)).toHaveLength(122);
  await page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText(/Deleted 121 leftovers/).first()).toBeVisible();
  expect(readdirSync(temp)).toEqual([unknown]);

  await page.getByRole("button", { name: "Reap anyway" }).click();
  await page.getByRole("button", { name: "Reap it" }).click();
  await expect(rowsOf(page, "Trash")).toContainText(["in 7 days"]);
  expect(existsSync(unseen)).toBe(false);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Empty the trash" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
  await expect(rowsOf(page, "Trash")).toHaveCount(0);
  expect(await world.list("trash")).toEqual([]);
});
