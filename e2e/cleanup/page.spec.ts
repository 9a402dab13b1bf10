import { randomUUID } from "node:crypto";
import { existsSync, linkSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { connection, expect, expectAccessible, goTo, open, rowsOf, test } from "@/e2e/support/console";
import { hold } from "@/lib/testing/script";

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
  await expect(page.getByText("Page 1 of 3")).toBeVisible();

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

/** A session that hookscope never saw, with a temp folder. */
function leaveFolder(world, id = randomUUID()) {
  const folder = dirname(world.write(join(world.tmp, `claude-${process.getuid()}`, "-shop", id, "out"), "x"));
  return { id, folder };
}

async function openCleanup(world, page) {
  await open(page, (await world.serve()).url);
  await goTo(page, "Cleanup");
  return page.getByRole("alertdialog");
}

const toast = (page, name) => page.getByRole("dialog", { name });

test("a dialog deletes only what it named, and only if that is as it was", async ({ world, page }) => {
  await world.install();
  const working = hold();
  const late = await world.claude({ script: [working] });
  await working.reached;
  const [named, grown] = [leaveFolder(world), leaveFolder(world)];
  const dialog = await openCleanup(world, page);

  await page.getByRole("button", { name: /^Free .* now/ }).click();
  await expect(dialog).toContainText(`session ${named.id.slice(0, 8)}`);
  const question = await dialog.textContent();
  world.write(join(grown.folder, "new"), "x");
  working.release();
  await late.done;
  await expect(page.locator('table[aria-label="Leftovers"]')).toContainText(late.id);
  await expect(dialog).toHaveText(question);

  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(toast(page, /Deleted 1 leftover/)).toContainText(named.folder);
  await expect(toast(page, /Deleted 1 leftover/)).toContainText("changed since you were asked");
  const lateFolder = join(world.env.HOOKSCOPE_SESSIONS_DIR, late.id);
  expect([named.folder, grown.folder, lateFolder].map(existsSync)).toEqual([false, true, true]);
});

test("emptying the trash spares what came after the question", async ({ world, page }) => {
  const first = leaveFolder(world);
  await world.list("reap", "--apply");
  const dialog = await openCleanup(world, page);
  await page.getByRole("button", { name: "Empty the trash" }).click();
  await expect(dialog).toContainText(first.folder);

  const second = leaveFolder(world);
  await world.list("reap", "--apply");
  await expect(page.locator('table[aria-label="Trash"]')).toContainText(second.id);
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(toast(page, /Deleted 1 leftover/)).toContainText(first.folder);
  expect(await world.list("trash")).toMatchObject([{ path: second.folder }]);
});

test("Delete measures when it asks, and counts only what it frees", async ({ world, page }) => {
  const { folder } = leaveFolder(world);
  const dialog = await openCleanup(world, page);
  await expect(rowsOf(page, "Leftovers").last()).toContainText(/\d KB/);
  world.write(join(folder, "grown"), Buffer.alloc(8e6, 1));
  linkSync(world.write(join(world.project, "model.bin"), Buffer.alloc(4e6, 1)), join(folder, "twin"));

  await page.getByRole("button", { name: `Delete ${folder}` }).click();
  await dialog.getByRole("button", { name: "Delete 8.0 MB" }).click();
  await expect(toast(page, /Deleted 1 leftover \(8.0 MB\)/)).toBeVisible();
});

test("Reap all holds back open tasks, which their own button takes", async ({ world, page }) => {
  const { id, folder } = leaveFolder(world);
  const tasks = dirname(world.write(join(world.claudeDir, "tasks", id, "1.json"), '{"status":"pending"}'));
  await openCleanup(world, page);

  await page.getByRole("button", { name: "Reap all" }).click();
  await expect(toast(page, /Moved 1 leftover/)).toContainText("Held back 1 leftover");
  expect([folder, tasks].map(existsSync)).toEqual([false, true]);

  await page.getByRole("button", { name: `Reap ${tasks}` }).click();
  await expect(rowsOf(page, "Trash")).toHaveCount(2);
  expect(existsSync(tasks)).toBe(false);
});

test("a row keeps its place while the pointer rests on its button", async ({ world, page }) => {
  const { folder } = leaveFolder(world);
  await openCleanup(world, page);
  const button = page.getByRole("button", { name: `Reap ${folder}` });
  await button.hover();
  const place = await button.boundingBox();

  const larger = leaveFolder(world);
  world.write(join(larger.folder, "big"), Buffer.alloc(1e6, 1));
  await (await world.claude()).done;
  await expect(page.getByRole("img", { name: "Waiting for the pointer" })).toBeVisible();
  expect(await button.boundingBox()).toEqual(place);

  await page.mouse.move(0, 0);
  await page.getByRole("button", { name: "Measure again" }).click();
  await expect(rowsOf(page, "Leftovers").nth(1)).toContainText(larger.id);
});

test("a long reap shows its progress, and comes back whole by the page or by the command", async ({
  world,
  page,
}) => {
  const temp = join(world.tmp, `claude-${process.getuid()}`, "-shop");
  const leave = () => world.write(join(temp, randomUUID(), "out"), "x");
  leave();
  await world.hookscope("reap", "--apply");
  for (let count = 0; count < 60; count++) leave();
  await open(page, (await world.serve()).url);
  await goTo(page, "Cleanup");

  // However fast the machine, the reap lasts until the page has shown how far it is.
  await page.route("/api/work?*", (route) =>
    route.fulfill({ json: { verb: "Reaping", done: 12, total: 60 } }),
  );
  const progress = page.getByText("Reaping: 12 of 60 items").first();
  await page.route("/cleanup", async (route) => {
    if (route.request().method() === "POST") await progress.waitFor();
    await route.continue();
  });
  await page.getByRole("button", { name: "Reap all" }).click();
  await expect(page.getByText(/Moved 60 leftovers/).first()).toBeVisible();
  await expect(progress).toBeHidden();
  await page.unrouteAll();

  await page.reload();
  await expect(connection(page)).toHaveText("Live");
  await page.getByRole("button", { name: "Restore all 60 leftovers" }).click();
  await expect(page.getByText("Restored 60 items").first()).toBeVisible();
  expect(readdirSync(temp)).toHaveLength(60);

  const [, reapId] = /hookscope restore (\w+)/.exec((await world.hookscope("reap", "--apply")).stdout);
  expect(readdirSync(temp)).toHaveLength(0);
  expect(await world.hookscope("restore", reapId)).toMatchObject({ code: 0 });
  expect(readdirSync(temp)).toHaveLength(60);
  expect(await world.list("trash")).toHaveLength(1);
});
