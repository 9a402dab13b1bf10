import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { connection, expectAccessible, goTo, open } from "@/e2e/support/console";
import { tamper } from "@/e2e/support/data/database";
import { pastSession } from "@/e2e/support/data/history";
import { expect, test } from "@/e2e/support/world";

const banner = (page) => page.getByRole("banner").getByRole("alert");

test("a long import shows its progress until it is over", async ({ world, page }) => {
  await open(page, (await world.serve()).url);
  const prompts = Array.from({ length: 1000 }, (_, nth) => `Step ${nth}`);
  for (let nth = 0; nth < 150; nth++) pastSession({ ...world, claudeDir: world.tmp }, prompts);
  renameSync(join(world.tmp, "projects"), join(world.claudeDir, "projects"));

  const bar = page.getByRole("progressbar", { name: "Reading history" });
  await expect(bar).toHaveAttribute("aria-valuenow", /^[1-9]/);
  await expect(page.getByRole("banner")).toContainText(/Reading history, \d+ of 150/);
  rmSync(join(world.claudeDir, "projects"), { recursive: true });
  await expect(bar).toBeHidden();
});

test("a banner says why recording fails, and nothing is lost once it works again", async ({
  world,
  page,
}) => {
  await world.install();
  await open(page, (await world.serve()).url);
  tamper(
    world,
    "create trigger full before insert on observations begin select raise(abort, 'disk is full'); end",
  );
  await world.play({ hook_event_name: "UserPromptSubmit", session_id: "kept", prompt: "Keep this" });
  await expect(banner(page)).toHaveText(/Recording is failing.*disk is full/);
  await expectAccessible(page);

  tamper(world, "drop trigger full");
  await expect(page.getByRole("link", { name: "Keep this" })).toBeVisible();
  await expect(banner(page)).toBeHidden();
});

test("a disconnected page says so, and catches up when the console is back", async ({ world, page }) => {
  const server = await world.serve();
  await open(page, server.url);
  await server.kill();
  await expect(banner(page)).toContainText("The console is disconnected");
  await expectAccessible(page);

  pastSession(world, ["Meanwhile"]);
  await world.serve({ args: ["serve", "--port", String(server.port), "--no-open"] });
  await expect(page.getByRole("link", { name: "Meanwhile" })).toBeVisible();
  await expect(banner(page)).toBeHidden();
});

test("a slow page shows that it is loading, and a broken one can be tried again", async ({ world, page }) => {
  await open(page, (await world.serve()).url);
  const loading = page.getByRole("progressbar", { name: "Loading" });
  await page.route(/\/sessions\?/, (route) => loading.waitFor().then(() => route.continue()), { times: 1 });
  await goTo(page, "Sessions");
  await expect(loading).toBeHidden();

  tamper(world, "alter table sessions rename to mislaid");
  await expect(page.getByText("This page could not be shown")).toBeVisible();
  await expectAccessible(page);
  tamper(world, "alter table mislaid rename to sessions");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByText("No sessions yet")).toBeVisible();
  await expect(connection(page)).toHaveText("Live");
});
