import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, goTo, open, rowsOf, test } from "@/e2e/support/console";

test("a cancelled loop has Restore for as long as its file is in the trash", async ({ world, page }) => {
  await world.install();
  const session_id = randomUUID();
  await world.play({ session_id, hook_event_name: "UserPromptSubmit", prompt: "Tidy the tables" });
  const state = `---\nactive: true\niteration: 2\nsession_id: ${session_id}\n---\n\nTidy the tables\n`;
  const file = world.write(join(world.project, ".claude/ralph-loop.local.md"), state);
  const [{ id }] = await world.list("loops");
  await world.hookscope("loop", "cancel", id);
  expect(existsSync(file)).toBe(false);

  await open(page, (await world.serve()).url);
  await goTo(page, "Loops");
  const over = rowsOf(page, "Loops that are over");
  await over.getByRole("button", { name: "Restore" }).click();
  await expect(rowsOf(page, "Active loops")).toHaveText([/Tidy the tables/]);
  expect(readFileSync(file, "utf8")).toBe(state);

  await world.hookscope("loop", "cancel", id);
  await world.hookscope("trash", "--empty");
  await page.reload();
  await expect(over).toContainText(["Cancelled"]);
  await expect(over.getByRole("button")).toHaveCount(0);

  await test.step("one that has ended says why", async () => {
    const other = join(world.project, `.claude/ralph-loop.${session_id}.local.md`);
    world.write(other, state.replace("iteration: 2", "iteration: 3\nmax_iterations: 3"));
    await page.mouse.move(0, 0);
    await world.list("loops");
    await expect(rowsOf(page, "Active loops")).toHaveCount(1);
    rmSync(other);
    await world.list("loops");
    await expect(over.first()).toContainText("Ended at its limit");
  });
});
