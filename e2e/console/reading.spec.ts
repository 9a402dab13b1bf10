import { randomUUID } from "node:crypto";
import { eventRows, expect, expectAccessible, goTo, open, test } from "@/e2e/support/console";
import { pastSession } from "@/e2e/support/data/history";
import { tool } from "@/lib/testing/script";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function openSession(world, page, id) {
  await world.list("sessions");
  const { url, origin } = await world.serve();
  await open(page, url);
  await open(page, `${origin}/sessions/${id}`);
}

test("a real session has one set-up row, a lane named by each task, and as many rows as its header says", async ({
  world,
  page,
}) => {
  await world.install({ args: ["--export-session-id"] });
  const ask = (description) =>
    tool("Agent", { description, prompt: `You are an auditor. ${description}.`, run_in_background: false });
  const session = await world.claude({
    script: [ask("Audit the cart"), "Fine.", ask("Audit the login"), "Fine."],
  });
  await session.done;
  await openSession(world, page, session.id);

  const lanes = page.getByRole("list", { name: "Lanes" }).getByRole("listitem");
  await expect(lanes.filter({ hasText: "Audit" })).toHaveText(["Audit the cart", "Audit the login"]);
  await test.step("a laptop's window shows them all, and a lower one says that there are more", async () => {
    const more = page.getByRole("button", { name: /^\d+ more$/ });
    await page.setViewportSize({ width: 1280, height: 600 });
    await expect(lanes.last()).toBeInViewport({ ratio: 0.9 });
    await expect(more).toHaveCount(0);
    await page.setViewportSize({ width: 1280, height: 270 });
    await expect(lanes.last()).not.toBeInViewport();
    await expect(async () => {
      if (await more.isVisible()) await more.click();
      await expect(more).toHaveCount(0, { timeout: 1000 });
    }).toPass();
    await expect(lanes.last()).toBeInViewport();
    await page.setViewportSize({ width: 1440, height: 900 });
  });
  const setUp = eventRows(page).filter({ hasText: /set-up|Export|Session folder/ });
  await expect(setUp).toHaveText([/hookscope set-up.*3 steps/]);
  const header = await page.getByText(/^\d+ events$/).innerText();
  await expect(eventRows(page)).toHaveCount(Number.parseInt(header, 10));

  await setUp.click();
  await expect(page.getByRole("complementary").getByRole("term")).toHaveText([
    "Folder",
    "CLAUDE_SESSION_ID",
    "CLAUDE_SESSION_DIR",
  ]);
});

test("a session of several days has its dates in the header, in the rows and on the axis", async ({
  world,
  page,
}) => {
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    globalThis.painted = [];
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      globalThis.painted.push(text);
      fillText.call(this, text, ...place);
    };
  });
  const first = new Date().setUTCHours(-5 * 24 + 6, 0, 0, 0);
  const starts = [0, 1, 3].map((day) => first + day * 86_400_000);
  const prompts = starts
    .flatMap((start) => [0, 1, 2, 3].map((nth) => new Date(start + nth * 100_000)))
    .map((timestamp) => ({ type: "user", timestamp, message: { content: "Go on" } }));
  await openSession(world, page, pastSession(world, prompts));

  const days = starts.map((start) =>
    new Date(start).toLocaleDateString("en-GB", { day: "numeric", month: "short", timeZone: "UTC" }),
  );
  await expect(page.getByRole("listitem").getByText(`${days[0]} – ${days[2]}`)).toBeVisible();
  await expect(eventRows(page)).toContainText(days.flatMap((day) => Array(4).fill(day)));
  await expect
    .poll(() => page.evaluate(() => globalThis.painted))
    .toEqual(
      expect.arrayContaining([...days.map((day) => `${day} 11:45:00`), expect.stringMatching(/^11:48:20/)]),
    );

  await test.step("so has the clock that sessions share", async () => {
    pastSession(world, ["The day after"], { at: starts[2] + 86_400_000 });
    await world.list("sessions");
    await goTo(page, "Interference");
    await expect(page.getByRole("figure")).toContainText(`From ${days[2]}`);
    await expect(page.getByRole("figure").getByRole("time").last()).toHaveText(/^\d+ \w+,? 11:45$/);
  });
});

test("JSON is a tree that draws little of a large payload, and copies all of it", async ({ world, page }) => {
  const session_id = randomUUID();
  const tool_input = {
    query: "Find it",
    options: { deep: true },
    rows: Array.from({ length: 900 }, (_, id) => ({ id })),
    body: "word ".repeat(2000),
  };
  await world.install();
  await world.play({
    hook_event_name: "PreToolUse",
    session_id,
    tool_name: "Query",
    tool_use_id: "t",
    tool_input,
  });
  await openSession(world, page, session_id);
  await eventRows(page).filter({ hasText: "Find it" }).click();
  await page.getByRole("tab", { name: "JSON" }).click();

  const tree = page.getByRole("tree", { name: "PreToolUse" });
  const toggle = (text) => tree.getByRole("treeitem").filter({ hasText: text }).getByRole("button").first();
  await expect(tree).toContainText("deep:true");
  await expect(tree).toContainText("(9,000 more characters)");
  expect(await tree.getByRole("treeitem").count()).toBeLessThan(210);
  await expectAccessible(page);
  await toggle(/^options:/).click();
  await expect(tree).not.toContainText("deep:true");
  await toggle(/^800 … 899:/).click();
  await toggle(/^899:/).click();
  await expect(tree).toContainText("id:899");

  await page.getByRole("button", { name: "Copy PreToolUse" }).click();
  expect(JSON.parse(await page.evaluate(() => navigator.clipboard.readText()))).toMatchObject({ tool_input });
  await page.getByRole("button", { name: "Show as text" }).click();
  await expect(page.getByRole("tabpanel").locator("pre")).toContainText('"deep": true');
});
