import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, expectAccessible, goTo, open, rowsOf, test, tick } from "@/e2e/support/console";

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
  await expect(options).toHaveText([/<img src=x onerror="alert\(1\)"> lantern/, "All results"]);
  await expect(options.locator("mark")).toHaveText("lantern");
  await page.keyboard.press("Enter");
  const { events } = await (await server.fetch("/api/search?q=lantern")).json();
  await expect(page).toHaveURL(new RegExp(`/sessions/porch\\?event=${events[0].id}$`));
  await expect(box).toBeHidden();

  await page.keyboard.press("Control+k");
  await box.fill("paint");
  await expect(options).toHaveCount(15);
  await expect(options.nth(13)).toHaveText("19 more in this session");
  await expect(options.nth(2)).toHaveText(/^Bashpaint plank/);
  await page.setViewportSize({ width: 1280, height: 500 });
  await expect(options.last()).toBeInViewport();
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
  const held = new Promise((resolve) => page.route(/q=plank\b/, resolve));
  await box.fill("plank");
  const late = await held;
  const dropped = page.waitForEvent("requestfailed", (request) => request === late.request());
  await box.fill("lantern");
  await expect(options).toContainText(["lantern"]);

  await late.continue();
  await dropped;
  await expect(options).toHaveCount(2);
});

const DAY = 86_400_000;

/** A transcript of some days ago, in which `npm test` was run so many times. */
function writeSession(world, { project, prompt, daysAgo, runs }) {
  const [sessionId, cwd] = [randomUUID(), join(world.root, project)];
  const calls = Array.from({ length: runs }, (_, n) => [
    {
      type: "assistant",
      message: {
        id: `reply-${n}`,
        content: [{ type: "tool_use", id: `call-${n}`, name: "Bash", input: { command: "npm test" } }],
      },
    },
    {
      type: "user",
      message: { content: [{ type: "tool_result", tool_use_id: `call-${n}`, content: "ok" }] },
    },
  ]);
  const start = Date.now() - daysAgo * DAY;
  const rows = [{ type: "user", message: { content: prompt } }, ...calls.flat()].map((row, n) =>
    JSON.stringify({ ...row, uuid: randomUUID(), sessionId, cwd, timestamp: new Date(start + n * 1000) }),
  );
  world.write(join(world.claudeDir, "projects", project, `${sessionId}.jsonl`), `${rows.join("\n")}\n`);
}

test("a busy session hides no other, and the results go on by project, kind and date", async ({
  world,
  page,
}) => {
  const filler = "and so the story goes on ".repeat(60);
  writeSession(world, { project: "shop", prompt: "Mend the CAFÉ cart", daysAgo: 1, runs: 70 });
  writeSession(world, {
    project: "blog",
    prompt: `Last week ${filler} the zebra broke npm test ${filler}`,
    daysAgo: 7,
    runs: 1,
  });
  for (let n = 0; n < 15; n++)
    writeSession(world, { project: "shop", prompt: `Old ${n}`, daysAgo: 14 + n / 10, runs: 1 });
  await world.list("sessions");
  await open(page, (await world.serve()).url);

  await page.keyboard.press("/");
  const box = page.getByRole("combobox", { name: "Search" });
  await box.fill("the zebra");
  await expect(page.getByRole("option", { name: "Prompt" })).toHaveText(/….{0,30}the zebra broke/);
  await box.fill("npm test");
  await expect(page.getByRole("group", { name: "Mend the" })).toContainText("67 more in this session");
  await expect(page.getByRole("group", { name: "Last week" }).getByRole("option")).toHaveCount(2);
  await page.getByRole("option", { name: "All results" }).click();

  const headings = page.getByRole("main").getByRole("heading", { level: 2 });
  await expect(headings).toHaveCount(15);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Older" }).click();
  await expect(headings).toHaveText(["Old 13", "Old 14"]);
  await page.getByRole("link", { name: "Newer" }).click();

  await page.getByRole("link", { name: "67 more in this session" }).click();
  const rows = page.getByRole("list", { name: "Results in" }).getByRole("link");
  await expect(page.getByText("70 results in one session")).toBeVisible();
  await expect(rows).toHaveCount(50);
  await page.getByRole("link", { name: "Older" }).click();
  await expect(rows).toHaveCount(20);
  await page.getByRole("link", { name: "All sessions" }).click();
  await expect(headings).toHaveCount(15);

  const day = (ago) => new Date(Date.now() - ago * DAY).toISOString().slice(0, 10);
  await page.getByLabel("From", { exact: true }).fill(day(10));
  await expect(headings).toHaveText([/Mend/, /Last week/]);
  await page.getByLabel("To", { exact: true }).fill(day(4));
  await expect(headings).toHaveText([/Last week/]);
  await tick(page, "Kind", "Prompts", "Tasks");
  await expect(rows).toHaveText([/zebra broke npm test/]);
  await tick(page, "Project", "shop", "blog");
  await expect(page).toHaveURL(/project=.*project=/);
  await expect(rows).toHaveCount(1);
  await tick(page, "Project", "blog");
  await page.getByRole("link", { name: "Search everything" }).click();
  await expect(headings).toHaveCount(15);
  await page.getByRole("searchbox").fill("zebra");
  await expect(rows).toHaveCount(1);
  await rows.click();
  await expect(page).toHaveURL(/\/sessions\/.*event=/);

  await goTo(page, "Sessions");
  for (const [typed, found] of [
    ["cafe", /Mend the CAFÉ/],
    ["LÀST", /Last week/],
    ["café", /Mend the CAFÉ/],
  ]) {
    await page.getByRole("searchbox", { name: "Filter sessions" }).fill(typed);
    await expect(rowsOf(page, "Sessions")).toHaveText([/./, found]);
  }
});
