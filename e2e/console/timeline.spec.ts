import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connection, eventRows, expect, expectAccessible, open, test } from "@/e2e/support/console";
import { startOwner, startVictim, task } from "@/e2e/support/loops/hijack";
import { test as unwatched } from "@/e2e/support/world";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const panel = (page) => page.getByRole("complementary");
const chart = (page) => page.getByRole("img", { name: /^Timeline from/ });
const viewOf = (page) => chart(page).getAttribute("aria-label");
const current = (page) => eventRows(page).and(page.locator("[aria-current=true]"));
const rowWith = (page, hasText) => eventRows(page).filter({ hasText });
const paramsOf = (page) => Object.fromEntries(new URL(page.url()).searchParams);
const pixelsOf = (page) => chart(page).evaluate((canvas) => canvas.toDataURL());

/** Switches values of a filter on or off. */
async function pick(page, filter, ...values) {
  await page.getByRole("button", { name: `${filter}:` }).click();
  for (const name of values) await page.getByRole("menuitemcheckbox", { name, exact: true }).click();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("menu")).toHaveCount(0);
}

/** Opens a session from before the install: a burst, an hour's pause, then `steps` commands. */
async function openHistory(world, page, steps = 3) {
  const sessionId = randomUUID();
  // Far from the browser's midnight.
  let time = new Date(Date.now() - 2 * 86_400_000).setUTCHours(6);
  const [main, helper] = [[], []];
  function row(type, fields, ms = 500, file = main) {
    time += ms;
    const head = { type, uuid: randomUUID(), timestamp: new Date(time), sessionId, cwd: world.project };
    file.push(JSON.stringify({ ...head, ...fields }));
  }
  function call(name, input, { output = "", failed = false, during = (_id) => {}, file = main } = {}) {
    const id = randomUUID();
    row("assistant", { message: { id, content: [{ type: "tool_use", id, name, input }] } }, 500, file);
    during(id);
    const content = [{ type: "tool_result", tool_use_id: id, content: output, is_error: failed }];
    row("user", { message: { content }, toolUseResult: { stdout: output } }, 900, file);
  }
  const hook = (toolUseID, command) =>
    row(
      "attachment",
      {
        attachment: {
          type: "hook_success",
          hookEvent: "PreToolUse",
          toolUseID,
          command,
          durationMs: 300,
          exitCode: 0,
          stdout: `${command} agrees`,
        },
      },
      150,
    );

  row("user", { message: { content: "Fix the tests" } });
  call("Bash", { command: "npm test" }, { output: "2 tests failed", failed: true });
  call(
    "Edit",
    { file_path: join(world.project, "src/sum.ts"), old_string: "a - b", new_string: "a + b" },
    { during: (id) => [hook(id, "lint.sh"), hook(id, "guard.sh")] },
  );
  row("user", { message: { content: "Look around" } }, 100, helper);
  call("Grep", { pattern: "TODO" }, { file: helper });
  call("Bash", { command: "cat big.log" }, { output: `${"line\n".repeat(1500)}the end` });
  row("user", { message: { content: "Now ship it" } }, 3_600_000);
  for (let step = 0; step < steps; step++) call("Bash", { command: `step ${step}.` });

  const transcript = join(world.claudeDir, "projects", "shop", sessionId);
  world.write(`${transcript}.jsonl`, `${main.join("\n")}\n`);
  world.write(join(transcript, "subagents", "agent-a1.jsonl"), `${helper.join("\n")}\n`);
  const events = await world.list("events", "--session", sessionId);
  const { url, origin } = await world.serve();
  await open(page, url);
  const address = `${origin}/sessions/${sessionId.slice(0, 8)}`;
  await open(page, address);
  await expect(eventRows(page).first()).toContainText("Fix the tests");
  return { address, events, sessionId };
}

test("the panel shows a diff, an output, a hook's input and answer, the JSON and related events", async ({
  world,
  page,
}) => {
  await openHistory(world, page);
  const edit = rowWith(page, "src/sum.ts");
  const { x, y } = await edit.boundingBox();
  await edit.click();
  await expect(panel(page).locator("pre span")).toHaveText(["-a - b", "+a + b"]);
  expect(await edit.boundingBox()).toMatchObject({ x, y });
  await expectAccessible(page);

  await page.getByRole("tab", { name: "JSON" }).click();
  await page.getByRole("button", { name: "Copy PreToolUse" }).click();
  expect(JSON.parse(await page.evaluate(() => navigator.clipboard.readText()))).toMatchObject({
    tool_name: "Edit",
  });

  await page.getByRole("tab", { name: "Related" }).click();
  await panel(page).getByRole("button", { name: "guard" }).click();
  await page.getByRole("tab", { name: "Details" }).click();
  await expect(panel(page).locator("pre")).toHaveText([
    /^hookscope hooks replay \d+$/,
    "guard.sh",
    "guard.sh agrees",
  ]);
  await expect(panel(page).getByRole("tree")).toContainText('old_string:"a - b"');

  await rowWith(page, "cat big.log").click();
  await expect(panel(page)).toContainText("3,507 more characters");
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(panel(page)).toContainText("the end");
  await panel(page).getByRole("button", { name: "Close" }).click();
  await expect(page).not.toHaveURL(/event=/);
});

test("filters leave a count, and live in the URL without asking the server", async ({ world, page }) => {
  // A page renders again once it has connected, which must not be taken for a filter's doing.
  const refreshed = page.waitForResponse(
    (response) =>
      response.request().resourceType() === "fetch" && /\/sessions\/[\w-]+\?/.test(response.url()),
  );
  await Promise.all([openHistory(world, page), refreshed]);
  const asked = [];
  page.on("request", (request) => request.url().includes("errors=") && asked.push(request.url()));
  await page.getByRole("button", { name: "Errors" }).click();
  await expect(page).toHaveURL(/errors=1/);
  await expect(eventRows(page)).toHaveText([/npm test.*1 hidden above.*Failed/]);
  await expect(page.getByText("1 row, 9 hidden")).toBeVisible();
  await page.getByRole("button", { name: "Show all" }).click();
  expect(asked).toEqual([]);

  await pick(page, "Kind", "Hook");
  await expect(eventRows(page)).toHaveText([/lint/, /guard/]);
  await pick(page, "Kind", "Prompt");
  await expect(eventRows(page)).toHaveText([/Fix the/, /lint/, /guard/, /Now ship/]);
  await expect(page).toHaveURL(/kind=hook.run&kind=UserPromptSubmit/);
  await pick(page, "Kind", "Tool call", "Hook", "Prompt");
  await pick(page, "Agent", "Look around");
  await expect(eventRows(page)).toHaveText([/TODO/]);
  await pick(page, "Tool", "Edit");
  await expect.poll(() => paramsOf(page)).toEqual({ kind: "tool", agent: "a1", tool: "Edit" });
  await open(page, page.url());
  await expect(page.getByText("No row matches")).toBeVisible();
  await expectAccessible(page);
});

test("the keys stay the timeline's after a filter is picked, and the zoom is in the URL", async ({
  world,
  page,
}) => {
  const { address } = await openHistory(world, page);
  await pick(page, "Kind", "Tool call");
  await page.keyboard.press("p");
  await expect(current(page)).toContainText("npm test");
  await page.keyboard.press("ArrowDown");
  await expect(current(page)).toContainText("sum.ts");

  // This time the menu is still open.
  await page.getByRole("button", { name: "Tool:" }).click();
  await page.getByRole("menuitemcheckbox", { name: "Bash" }).click();
  await expectAccessible(page);
  await page.keyboard.press("e");
  await expect(page.getByRole("menu")).toHaveCount(0);
  await expect.poll(() => paramsOf(page)).toMatchObject({ kind: "tool", tool: "Bash", errors: "1" });
  await expect(eventRows(page)).toHaveText([/npm test/]);

  const whole = await viewOf(page);
  for (const key of "wwwdddd") await page.keyboard.press(key);
  const zoomed = await viewOf(page);
  expect(zoomed).not.toBe(whole);
  const again = await page.context().newPage();
  await expect(async () => {
    await again.goto(page.url());
    expect(await viewOf(again)).toBe(zoomed);
  }).toPass();
  await page.keyboard.press("0");
  await expect(page).not.toHaveURL(/zoom=/);

  await open(page, `${address}?zoom=0-999999999999999`);
  expect(await viewOf(page)).toBe(whole);
});

test("the lanes answer to hover, click, drag, wheel and the minimap", async ({ world, page }) => {
  await openHistory(world, page);
  const lanes = page.getByRole("list", { name: "Lanes" }).getByRole("listitem");
  await expect(lanes).toHaveText(["Turns", "Main thread", "Hooks", "Look around"]);
  const box = await chart(page).boundingBox();
  const y = (await lanes.nth(1).boundingBox()).y + 9;
  const at = (share) => box.x + box.width * share;

  const plain = await pixelsOf(page);
  await rowWith(page, "npm test").hover();
  await expect.poll(() => pixelsOf(page)).not.toBe(plain);

  await page.mouse.move(at(0.1), y);
  await expect(page.getByRole("tooltip")).toContainText("npm test");
  await page.mouse.click(at(0.1), y);
  await expect(panel(page)).toContainText("2 tests failed");

  await page.mouse.move(at(0.995), y);
  await page.mouse.down();
  await page.mouse.move(at(0.93), y, { steps: 3 });
  await page.mouse.up();
  await expect(page).toHaveURL(/range=\d+-\d+/);
  await open(page, page.url());
  await expect(eventRows(page)).toHaveText([/step 2/]);
  await page.getByRole("button", { name: "Clear the range" }).click();
  await expect(eventRows(page)).toHaveCount(10);

  const whole = await viewOf(page);
  await page.mouse.move(at(0.5), y);
  for (const move of [
    () => page.mouse.wheel(0, -240),
    () => page.mouse.wheel(200, 0),
    () => page.getByRole("img", { name: "Minimap" }).click({ position: { x: 5, y: 5 } }),
  ]) {
    const before = await viewOf(page);
    await move();
    await expect.poll(() => viewOf(page)).not.toBe(before);
  }
  await page.getByRole("button", { name: "Show the whole session" }).click();
  expect(await viewOf(page)).toBe(whole);
});

test("it all works from the keyboard", async ({ world, page }) => {
  await openHistory(world, page);
  async function press(keys) {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  }
  for (const [keys, text] of [
    ["j", "Fix the tests"],
    ["n", "npm test"],
    ["G k", "step 1"],
    ["p", "npm test"],
    ["g ArrowDown j", "sum.ts"],
  ]) {
    await press(keys);
    await expect(current(page)).toContainText(text);
  }
  const views = [await viewOf(page)];
  for (const key of ["w", "d", "z", "a", "s"]) {
    await press(key);
    expect(views).not.toContain(await viewOf(page));
    views.push(await viewOf(page));
  }
  await press("0 t [ ] q");
  expect(await viewOf(page)).toBe(views[0]);
  await expect(page.getByRole("tab", { selected: true })).toHaveText("JSON");
  await expect(eventRows(page)).toHaveText([/sum.ts/, /lint/, /guard/]);
  await press("Escape Escape e");
  await expect(panel(page)).toHaveCount(0);
  await expect(eventRows(page)).toHaveText([/npm test/]);
  await press("x ?");
  await expect(page.getByRole("dialog")).toContainText("Next error");
  await expectAccessible(page);
  await press("Escape");
  await expect(eventRows(page)).toHaveCount(10);
});

test("a zoom during live updates neither reloads the page nor ends the updates", async ({ world, page }) => {
  const { sessionId } = await openHistory(world, page);
  await world.install();
  const loads = [];
  page.on("domcontentloaded", () => loads.push(page.url()));
  await page.route(/_rsc=/, (route) => sleep(100).then(() => route.continue()));
  const fire = (hook_event_name) =>
    world.play({ hook_event_name, session_id: sessionId, cwd: world.project });

  for (let round = 0; round < 4; round++) {
    await Promise.all([page.waitForRequest(/_rsc=/), fire("Notification")]);
    for (const key of "wwsw") await page.keyboard.press(key, { delay: 40 });
  }
  await expect(page).toHaveURL(/zoom=/);
  const ended = page.getByText("Ended", { exact: true });
  await expect(ended).toHaveCount(0);
  await fire("SessionEnd");
  await expect(ended).toBeVisible();
  expect(loads).toEqual([]);
});

test("on a busy machine, the URL catches up without undoing a key", async ({ world, page }) => {
  const { events } = await openHistory(world, page, 40);
  await rowWith(page, "step 0.").click();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.evaluate(async () => {
    for (let step = 1; step < 40; step++) {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "j", bubbles: true }));
      // The router gets a few slices of time, and then the next change of the URL is overdue.
      for (let slice = 0; slice <= step % 4; slice++) await scheduler.postTask(() => {});
      for (const until = performance.now() + 70; performance.now() < until; );
      await new Promise((resolve) => setTimeout(resolve, (step % 3) * 10));
    }
  });
  await expect(current(page)).toContainText("step 39.");
  const { id } = events.find(({ data }) => data.tool_input?.command === "step 39.");
  await expect(page).toHaveURL(new RegExp(`event=${id}$`));
});

test("a link to any event of a row finds it in a long session, of which few rows are rendered", async ({
  world,
  page,
}) => {
  const { address, events } = await openHistory(world, page, 1500);
  // So far from both ends, a row comes without its label.
  const result = events.findLast(({ data }) => data.tool_input?.command === "step 750.");
  await Promise.all([page.waitForRequest(/timeline\/labels/), open(page, `${address}?event=${result.id}`)]);
  await expect(current(page)).toContainText("step 750.");
  await expect(current(page)).toBeInViewport();
  expect(await eventRows(page).count()).toBeLessThan(60);
  await page.getByRole("region", { name: "Rows" }).hover();
  await page.mouse.wheel(0, 100_000);
  await expect(rowWith(page, "step 1499.")).toBeInViewport();
});

unwatched(
  "it follows live, pauses at a scroll, and misses nothing while the console is away",
  async ({ world, page }) => {
    const session_id = randomUUID();
    const prompt = (text) => world.play({ hook_event_name: "UserPromptSubmit", session_id, prompt: text });
    await world.install();
    await world.play({ hook_event_name: "SessionStart", session_id, source: "startup" });
    for (let step = 0; step < 40; step++) await prompt(`Step ${step}.`);
    await world.list("sessions");
    const server = await world.serve();
    await open(page, server.url);
    await open(page, `${server.origin}/sessions/${session_id}`);

    const call = { session_id, tool_name: "Bash", tool_use_id: "t1", tool_input: { command: "make" } };
    await world.play({ hook_event_name: "PreToolUse", ...call });
    await expect(rowWith(page, /make.*Running/)).toBeInViewport();
    await world.play({ hook_event_name: "PostToolUse", ...call, duration_ms: 42 });
    await expect(rowWith(page, "make")).toHaveText(/make42 ms/);

    await page.getByRole("region", { name: "Rows" }).hover();
    await page.mouse.wheel(0, -2000);
    await expect(page.getByRole("button", { name: "Follow live" })).toBeVisible();
    const rows = Number.parseInt(await page.getByText(/^\d+ rows$/).textContent(), 10);
    await server.kill();
    await expect(connection(page)).toHaveText("Disconnected");
    await prompt("While it was away");
    await world.serve({ args: ["serve", "--port", String(server.port), "--no-open"] });
    await expect(page.getByText(`${rows + 1} rows`)).toBeVisible();
    await expect(rowWith(page, "Step 0.")).toBeInViewport();

    await page.keyboard.press("f");
    await expect(rowWith(page, "While it was away")).toBeInViewport();
    await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();

    // The page is rendered again at each change, now from another URL.
    await rowWith(page, "Step 39.").click();
    await page.keyboard.press("w");
    await expect(page).toHaveURL(/event=/);
    const [view, count] = [await viewOf(page), await page.getByText(/^\d+ events$/).textContent()];
    await prompt("One more");
    await expect(page.getByText(/^\d+ events$/)).not.toHaveText(count);
    await expect(current(page)).toContainText("Step 39.");
    expect(await viewOf(page)).toBe(view);
  },
);

test("a foreign block names the loop's owner, and leads to the evidence in that session", async ({
  world,
  page,
}) => {
  await world.install();
  const owner = await startOwner(world);
  const victim = await startVictim(world);
  const { url, origin } = await world.serve();
  await open(page, url);
  await open(page, `${origin}/sessions/${victim.id}`);

  await rowWith(page, "Foreign block").first().click();
  await expect(panel(page)).toContainText("Its owner is session “Migrate the orders API to the…”");
  await expect(panel(page)).toContainText(task);
  await expect(page.getByRole("list", { name: "Lanes" })).toContainText(/Findings.*Iterations/);
  await expect(
    page.getByRole("list", { name: "Findings" }).getByRole("button", { name: /^Cancel/ }),
  ).toBeVisible();
  const [pane, row] = await Promise.all([
    page.getByRole("region", { name: "Rows" }).boundingBox(),
    current(page).boundingBox(),
  ]);
  expect(Math.min(pane.height, 900 - pane.y) / row.height).toBeGreaterThanOrEqual(25);
  await expectAccessible(page);

  await page.getByRole("tab", { name: "Related" }).click();
  await expect(page.getByRole("list", { name: "Related events" }).getByRole("button").first()).toContainText(
    "Stop",
  );
  await panel(page).getByRole("link", { name: "started a loop" }).click();
  await expect(page).toHaveURL(new RegExp(`${owner.id}\\?event=`));
  await expect(current(page)).toContainText(task);
});
