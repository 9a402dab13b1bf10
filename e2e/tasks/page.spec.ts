import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, expectAccessible, goTo, open, rowsOf, test } from "@/e2e/support/console";

test("the page shows what was lost and what is skipped, and its button restores", async ({ world, page }) => {
  await world.install();
  await open(page, (await world.serve()).url);
  await goTo(page, "Tasks");
  await expect(page.getByText("No tasks yet")).toBeVisible();

  const session_id = randomUUID();
  const play = (hook_event_name, fields) => world.play({ session_id, hook_event_name, ...fields });
  const write = (id, text) => world.write(join(world.claudeDir, "tasks", session_id, `${id}.json`), text);
  const task = (id, subject, description) =>
    JSON.stringify({ id, subject, description, status: "pending", blocks: [], blockedBy: [] });
  const title = "Ship the checkout before the sale, with a way to roll it back in five minutes";
  await play("SessionStart", { source: "startup" });
  await play("UserPromptSubmit", { prompt: title });

  write("1", task("1", "Fix <b>lint</b> errors", "Found by the pre-commit hook"));
  write("2", '{"subject":"say "hi""}');
  const tool_input = { subject: "Write the tests", description: "Cart, coupon and payment" };
  const call = { tool_name: "TaskCreate", tool_use_id: "toolu_1", tool_input };
  await play("PreToolUse", call);
  write("1", task("1", tool_input.subject, tool_input.description));
  await play("PostToolUse", { ...call, tool_response: { task: { id: "1" } } });

  const rows = rowsOf(page, `Tasks of ${title}`);
  await expect(rows).toHaveText([
    /Pending.*Write the tests.*Claude Code/,
    /Overwritten.*Fix <b>lint<\/b> errors.*Replaced by Claude Code with “Write the tests”/,
    /Invisible.*2\.json.*line 1, column 18/,
  ]);
  await expectAccessible(page);
  await page.setViewportSize({ width: 400, height: 800 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);

  await page.getByRole("button", { name: "Restore task 1" }).click();
  await expect(rows).toHaveText([/Write the tests/, /^Restored/, /Invisible/, /Pending.*lint.*hookscope/]);
  await expect(page.getByRole("button", { name: "Restore task" })).toHaveCount(0);

  write("7", `\uFEFF${task("7", "Saved with a BOM", "")}`);
  write("8", '{"id":"8","subject":"Lacks a field"}');
  await play("Stop", {});
  await page.mouse.move(0, 0);
  for (const [id, subject] of [
    [7, "Saved with a BOM"],
    [8, "Lacks a field"],
  ]) {
    await expect(rows.filter({ hasText: `${id}.json${subject}` })).toContainText("Invisible");
    await page.getByRole("button", { name: `Restore task ${id}` }).click();
    await expect(rows.filter({ hasText: new RegExp(`^Pending.*${subject}`) })).toHaveCount(1);
  }
});
