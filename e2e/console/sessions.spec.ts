import { join } from "node:path";
import { startInteractive } from "@/e2e/support/client/interactive";
import { expect, expectAccessible, goTo, open, rowsOf, test } from "@/e2e/support/console";
import { pastSession } from "@/e2e/support/data/history";

test("sessions are grouped by repository and work tree, filtered and paged", async ({ world, page }) => {
  const [main, linked, blog] = ["api", "api-hotfix", "blog"].map((name) => join(world.root, name));
  world.write(join(main, ".git/HEAD"), "ref: refs/heads/main\n");
  world.write(join(linked, ".git"), `gitdir: ${main}/.git/worktrees/api-hotfix\n`);
  const ago = (minutes) => Date.now() - minutes * 60_000;
  pastSession(world, ["Patch the leak"], { cwd: linked, gitBranch: "hotfix", at: ago(1) });
  pastSession(world, ["Draft a post"], { cwd: blog, at: ago(2) });
  pastSession(world, ["Add 100% coverage", { type: "cost-state", totalCostUSD: 1.5 }], {
    cwd: main,
    at: ago(3),
  });
  for (let nth = 1; nth <= 50; nth++)
    pastSession(world, [`Old post ${nth}.`], { cwd: blog, at: ago(10 + nth) });
  await world.list("sessions");
  await open(page, (await world.serve()).url);
  await goTo(page, "Sessions");

  const rows = rowsOf(page, "Sessions");
  const posts = Array.from({ length: 47 }, (_, index) => `Old post ${index + 1}.`);
  await expect(rows).toContainText([main, "Add 100%", linked, "Patch the leak", blog, "Draft", ...posts]);
  await expect(rows.filter({ hasText: "$" })).toHaveText([/Add 100%.*\$1\.50/]);
  await expect(rows.nth(1).getByRole("img")).toHaveAccessibleName(/^Activity over/);
  await expectAccessible(page);

  const filter = page.getByRole("searchbox", { name: "Filter sessions" });
  await filter.pressSequentially("HOTFIX leak");
  await expect(rows).toContainText([main, linked, "Patch the leak"]);
  await expect(rows).toHaveCount(3);
  await filter.fill("%");
  await expect(rows).toHaveText([/api/, /Add 100%/]);
  await filter.fill("post");
  await expect(rows).toHaveCount(51);
  await page.getByRole("link", { name: "Older" }).click();
  await expect(rows).toHaveText([/blog/, /Old post 50/]);
  await page.getByRole("navigation", { name: "State" }).getByRole("link", { name: "Live" }).click();
  await expect(page.getByText("No session matches")).toBeVisible();
  await expect(filter).toHaveValue("post");
});

test("a session that /clear began is linked to the one it ended, and keeps its own rows", async ({
  world,
  page,
}) => {
  await world.install();
  const client = await startInteractive(world, {
    script: ["First answer.", "Second answer."],
  });
  await client.prompt("Plan the work");
  await client.shows("First answer.");
  await client.prompt("/clear");
  await expect.poll(() => world.list("sessions")).toHaveLength(2);
  await client.prompt("Do the work");
  await client.shows("Second answer.");

  const [child, parent] = await world.list("sessions");
  expect(child).toMatchObject({ title: "Do the work", parentId: client.id, status: "live" });
  expect(parent).toMatchObject({ id: client.id, parentId: null, status: "ended" });
  await expect
    .poll(() => world.list("events", "--session", child.id, "--kind", "model.reply"))
    .toMatchObject([{ data: { text: "Second answer." } }]);

  await open(page, (await world.serve()).url);
  await goTo(page, "Sessions");
  await page.getByRole("link", { name: "from “Plan the work”" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Plan the work");
  await page.getByRole("link", { name: "into “Do the work”" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Do the work");
});
