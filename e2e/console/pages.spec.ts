import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  connection,
  eventRows,
  expect,
  expectAccessible,
  goTo,
  open,
  rowsOf,
  test,
} from "@/e2e/support/console";
import { errand, startOwner, startVictim, task } from "@/e2e/support/loops/hijack";
import { loopStateFile } from "@/e2e/support/loops/plugin";
import { test as unwatched } from "@/e2e/support/world";
import { bash } from "@/lib/testing/script";

const pages = ["Findings", "Sessions", "Interference", "Loops", "Cleanup", "Overview"];

test("the first screen shows history and the settings change, and its button makes it", async ({
  world,
  page,
}) => {
  const settings = world.write(join(world.claudeDir, "settings.json"), '{\n  "model": "opus"\n}\n');
  await (await world.claude({ prompt: errand })).done;
  await open(page, (await world.serve()).url);

  await expect(rowsOf(page, "Recently ended sessions")).toContainText([errand]);
  const diff = page.getByRole("region", { name: "Settings change" });
  const shown = await diff.locator("pre").allTextContents();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Install hooks" }).click();
  await expect(page.getByText("Nothing needs attention")).toBeVisible();
  const after = shown.filter((line) => !line.startsWith("-")).map((line) => `${line.slice(2)}\n`);
  expect(readFileSync(settings, "utf8")).toBe(after.join(""));
  expect(JSON.parse(after.join(""))).toMatchObject({ model: "opus", hooks: { Stop: [{}] } });
});

test("settings that do not parse are refused by line, and left as they are", async ({ world, page }) => {
  const settings = join(world.claudeDir, "settings.json");
  const broken = '{\n  "model": "opus",\n}\n';
  await open(page, (await world.serve()).url);
  await expect(page.getByRole("button", { name: "Install hooks" })).toBeVisible();

  world.write(settings, broken);
  await page.reload();
  await expect(page.getByRole("region", { name: "not installed" })).toContainText("trailing comma at line 2");
  await expect(page.getByRole("button", { name: "Install hooks" })).toHaveCount(0);
  expect(readFileSync(settings, "utf8")).toBe(broken);
});

test("every page says what it waits for when it is empty", async ({ world, page }) => {
  await world.install();
  await open(page, (await world.serve()).url);
  const notices = [
    "Nothing has been found",
    "No sessions yet",
    "No session is interfering",
    "No loop",
    "Nothing to reap",
    "No session is",
  ];
  for (const [index, name] of pages.entries()) {
    await goTo(page, name);
    await expect(page.getByRole("main")).toContainText(notices[index]);
    await expectAccessible(page);
  }
});

test("every page is accessible during a hijack, and hydrates from a direct link", async ({ world, page }) => {
  await world.install();
  await (await world.claude({ script: [bash("exit 3")] })).done;
  await startOwner(world);
  await startVictim(world);
  await open(page, (await world.serve()).url);
  await expect(page.getByRole("article")).toBeVisible();

  for (const name of pages) {
    await goTo(page, name);
    await open(page, page.url());
    await expectAccessible(page);
  }
  await page.getByRole("link", { name: "first foreign block" }).click();
  await expect(page.getByRole("complementary")).toBeVisible();
  await open(page, page.url());
  await expectAccessible(page);

  await page.getByRole("link", { name: "Full story" }).click();
  await page
    .getByRole("article")
    .getByRole("button", { name: /^Cancel/ })
    .click();
  await expect(page.getByRole("alertdialog")).toBeVisible();
  await expectAccessible(page);
});

test("a cancelled loop comes back by undo, but never over a newer one", async ({ world, page }) => {
  const stateFile = join(world.project, loopStateFile);
  await world.install();
  await open(page, (await world.serve()).url);
  await goTo(page, "Loops");
  const owner = await startOwner(world);
  const state = readFileSync(stateFile, "utf8");

  async function cancel() {
    await expect(rowsOf(page, "Active loops")).toHaveText([new RegExp(`${task}.*${owner.id.slice(0, 8)}`)]);
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.getByRole("button", { name: "End the loop" }).click();
    await expect(rowsOf(page, "Loops that are over")).toContainText(["Cancelled"]);
    expect(existsSync(stateFile)).toBe(false);
  }

  await cancel();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("Restored 1 item")).toBeVisible();
  expect(readFileSync(stateFile, "utf8")).toBe(state);

  await cancel();
  world.write(
    stateFile,
    state.replace(task, "Another task").replace(/started_at: "\d{4}/, 'started_at: "2999'),
  );
  await goTo(page, "Cleanup");
  await rowsOf(page, "Trash").getByRole("button", { name: "Restore" }).click();
  await expect(page.getByText("a restore never overwrites")).toBeVisible();
  expect(readFileSync(stateFile, "utf8")).toContain("Another task");
  await expectAccessible(page);
});

test("one leftover is reaped alone, and restored from the trash", async ({ world, page }) => {
  await world.install();
  const sessions = await Promise.all([world.claude(), world.claude()]);
  await Promise.all(sessions.map(({ done }) => done));
  const folders = sessions.map(({ id }) => join(world.env.HOOKSCOPE_SESSIONS_DIR, id));
  await open(page, (await world.serve()).url);
  await goTo(page, "Cleanup");

  await page.getByRole("button", { name: `Reap ${folders[0]}` }).click();
  await expect(rowsOf(page, "Trash")).toHaveCount(1);
  expect(folders.map(existsSync)).toEqual([false, true]);

  await page.getByRole("button", { name: `Restore ${folders[0]}` }).click();
  await expect(rowsOf(page, "Leftovers").filter({ hasText: "session folder" })).toHaveCount(2);
  expect(folders.map(existsSync)).toEqual([true, true]);
});

test("markup in recorded text stays text, and a tool call is one row", async ({ world, page }) => {
  const markup = "</script><img src=x onerror=alert(1)><b id=injected>bold</b>";
  await world.install();
  await (await world.claude({ prompt: markup, script: [bash(`echo '${markup}'`)] })).done;
  await open(page, (await world.serve()).url);

  await page.getByRole("link", { name: markup }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await eventRows(page)
    .filter({ hasText: `echo '${markup}'` })
    .click();
  const panel = page.getByRole("complementary");
  await expect(panel.locator("pre")).toHaveText([`echo '${markup}'`, markup]);

  await expect(page).toHaveURL(/event=/);
  await open(page, page.url());
  await panel.getByRole("tab", { name: "JSON" }).click();
  await expect(panel.getByRole("heading", { level: 3 })).toHaveText(["PreToolUse", "PostToolUse"]);
  await expect(panel).toContainText(`stdout:"${markup}`);
  await expect(page).toHaveTitle(`${markup} · hookscope`);
  await expect(page.locator("#injected, img[src=x]")).toHaveCount(0);
});

unwatched(
  "an unknown session is not found, and a console that has gone is shown as gone",
  async ({ world, page }) => {
    const server = await world.serve();
    await open(page, server.url);
    await open(page, `${server.origin}/sessions/no-such-session?event=x`);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Not found");
    await expectAccessible(page);

    await server.kill();
    await expect(connection(page)).toHaveText("Disconnected");
    await world.serve({ args: ["serve", "--port", String(server.port), "--no-open"] });
    await expect(connection(page)).toHaveText("Live");
  },
);
