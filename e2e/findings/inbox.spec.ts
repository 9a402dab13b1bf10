import { join } from "node:path";
import { expect, expectAccessible, goTo, open, test, tick } from "@/e2e/support/console";
import { tamper } from "@/e2e/support/data/database";
import { blockedWith, pastSession } from "@/e2e/support/data/history";
import { errand, startOwner, task } from "@/e2e/support/loops/hijack";

const rows = (page) => page.getByRole("list", { name: "Findings" }).getByRole("listitem");
const tab = (page, name) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name });
const undo = (page, toast) =>
  page.getByRole("dialog", { name: toast }).getByRole("button", { name: "Undo" }).click();

async function choose(page, row, item) {
  await row.getByRole("button", { name: "Dismiss or mute" }).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

/** Of kinds that no rule knows, so that none takes them away. */
function plant(world, id, { kind, project, status = "open", at, summary = id }) {
  const body = { kind, severity: "warning", summary, count: 1, story: [], sessionIds: [], fixes: [] };
  const columns = "id, kind, worktree, status, detected, first_at, last_at, body";
  const values = [id, kind, join(world.root, project), status, status, at, at, JSON.stringify(body)];
  tamper(world, `insert into findings (${columns}) values (?, ?, ?, ?, ?, ?, ?, ?)`, ...values);
}

test("the inbox has every project's findings, filtered by several values and paged", async ({
  world,
  page,
}) => {
  await world.list("findings");
  const at = Date.now() - 60_000;
  for (let nth = 1; nth <= 51; nth++)
    plant(world, `grumble-${nth}`, { kind: "hook-grumbled", project: "ledger", at: at + nth });
  plant(world, "sulk", { kind: "hook-sulked", project: "payroll", at });
  const summary = `nap in ${world.root}/a, b & c/src/a.ts and ${world.home}/.claude/b.sh`;
  plant(world, "nap", { kind: "hook-napped", project: "a, b & c", status: "resolved", at, summary });
  const { url, origin } = await world.serve();
  await open(page, url);
  await expect(tab(page, "Findings")).toHaveText("Findings52 open");
  await expect(tab(page, "Interference")).toHaveText("Interference");

  await page.getByRole("link", { name: "All findings" }).first().click();
  await expect(rows(page)).toHaveCount(50);
  await page.getByRole("link", { name: "Next" }).click();
  await expect(rows(page)).toContainText(["grumble-1", "sulk", "nap in src/a.ts and ~/.claude/b.sh"]);

  await test.step("a finding that recurs keeps its place", async () => {
    tamper(
      world,
      "update findings set last_at = ?, body = json_set(body, '$.count', 2) where id = 'sulk'",
      Date.now(),
    );
    await open(page, page.url());
    await expect(rows(page)).toContainText(["grumble-1", /sulk.*2 times/, "nap"]);
  });

  await test.step("filters are in the address", async () => {
    await tick(page, "Kind", "Hook sulked", "Hook napped");
    await expect(page).toHaveURL(`${origin}/findings?kind=hook-sulked&kind=hook-napped`);
    await expect(rows(page)).toContainText(["sulk", "nap"]);
    await tick(page, "Project", "ledger", "a, b & c");
    await expect(rows(page)).toHaveText([/nap/]);
    await tick(page, "Status", "Open", "Dismissed");
    await expect(page.getByText("No finding matches")).toBeVisible();
    await expect(page).toHaveURL(/status=dismissed/);
    await open(page, page.url());
    await tick(page, "Status", "Resolved");
    await expect(rows(page)).toHaveText([/nap/]);
    await expectAccessible(page);
    await page.getByRole("button", { name: "Clear filters" }).click();
    await expect(rows(page)).toHaveCount(50);
  });

  await test.step("each has a link, and older links lead to it", async () => {
    await rows(page).first().getByRole("link").click();
    await expect(page).toHaveURL(`${origin}/findings/grumble-51`);
    await open(page, `${origin}/interference?finding=sulk&status=open&page=2`);
    await expect(page.getByRole("article")).toHaveAccessibleName("Hook sulked");
    await open(page, `${origin}/interference?project=${encodeURIComponent(join(world.root, "payroll"))}`);
    await page.getByRole("link", { name: "1 open finding of other kinds" }).click();
    await expect(rows(page)).toHaveText([/sulk/]);
    await open(page, `${origin}/interference?finding=0123456789ab`);
    await expect(page.getByText("This finding is no longer here")).toBeVisible();
    await expectAccessible(page);
  });
});

async function openUnscoped(world, page) {
  await world.install();
  const owner = await startOwner(world);
  const server = await world.serve();
  await open(page, server.url);
  await goTo(page, "Findings");
  await expect(rows(page)).toHaveText([/Loop unscoped Open/]);
  return { owner, server };
}

test("Dismiss and Mute have Undo, and a mute can be lifted when its findings are gone", async ({
  world,
  page,
}) => {
  await openUnscoped(world, page);
  for (const [item, toast] of [
    ["Dismiss", /^Dismissed the finding “Loop unscoped” in shop/],
    ["Mute this project", /^Muted the project/],
  ]) {
    await choose(page, rows(page), item);
    await expect(rows(page)).toHaveText([/Dismissed/]);
    await undo(page, toast);
    await expect(rows(page)).toHaveText([/Loop unscoped Open/]);
  }

  await choose(page, rows(page), "Mute this kind");
  await expect(rows(page)).toHaveText([/Dismissed/]);
  await goTo(page, "Overview");
  await expect(page.getByRole("main")).toContainText("muted the kind loop-unscoped, which hides 1 finding");
  await expectAccessible(page);

  const [loop] = await world.list("loops");
  await world.hookscope("loop", "cancel", loop.id);
  await page.getByRole("link", { name: "Review mutes" }).click();
  const mutes = page.getByRole("list", { name: "Mutes" });
  await expect(mutes).toContainText("Hides nothing");
  await expectAccessible(page);
  await mutes.getByRole("button", { name: "Unmute" }).click();
  await expect(mutes).toHaveCount(0);
  await undo(page, /^Unmuted the kind/);
  await expect(mutes).toContainText("loop-unscoped");
});

test("a warning's page leads to the hijack, whose sentences call sessions by title", async ({
  world,
  page,
}) => {
  const { owner, server } = await openUnscoped(world, page);
  await rows(page).getByRole("link").click();
  await expect(page.getByRole("article")).toHaveAccessibleName("Loop unscoped");
  const warning = page.url();
  await page.mouse.move(0, 0);

  const victim = pastSession(world, [errand, blockedWith(task)]);
  const card = page.getByRole("article", { name: "Loop hijack" });
  const [a, b] = ["“Migrate the orders API to the…”", `“${errand}”`];
  const summary = `Session ${b} was captured by the loop that session ${a} started`;
  await expect(card).toContainText(summary);
  await expect(page.getByText("has come true")).toBeVisible();
  await expect(tab(page, "Interference")).toHaveText("Interference1 open");
  await open(page, warning);
  await expect(card.getByRole("button").first()).toHaveText(`Free ${b}, keep ${a} running`);
  await expect(card).toContainText(`${b} tried to stop`);

  await test.step("so does the terminal, while commands and JSON keep ids", async () => {
    const [hijack] = await world.list("findings");
    expect(hijack).toMatchObject({
      owner: owner.id,
      victim,
      summary: expect.stringContaining(victim.slice(0, 8)),
    });
    const { stdout } = await world.hookscope("findings");
    expect(stdout).toContain(summary);
    expect(stdout).toContain(`keep ${a} running: hookscope loop isolate ${hijack.loopId.slice(0, 8)}`);
  });

  await test.step("and a dialog", async () => {
    await card.getByRole("button", { name: "Cancel the loop" }).click();
    await expect(page.getByRole("alertdialog")).toContainText(`its owner, session ${a},`);
    await page.getByRole("button", { name: "Go back" }).click();
  });

  await test.step("its loop leads to it", async () => {
    await goTo(page, "Loops");
    await page.getByRole("link", { name: "Hijack" }).click();
    await expect(card).toContainText(summary);
  });

  await test.step("two of one title are told apart, and nothing overflows a phone", async () => {
    const twin = pastSession(world, [errand, blockedWith(task)]);
    await goTo(page, "Findings");
    await expect(rows(page)).toContainText(
      [twin, victim].map((id) => `Session ${b} (${id.slice(0, 8)}) was`),
    );
    await open(page, `${server.origin}/sessions/${owner.id}`);
    await expect(rows(page)).toHaveCount(1);
    await page.getByText("1 more finding").click();
    await expect(page.getByRole("link", { name: "Full story" }).nth(1)).toBeInViewport({ ratio: 1 });
    await expectAccessible(page);
    await page.setViewportSize({ width: 400, height: 800 });
    for (const address of [`${server.origin}/findings`, warning]) {
      await open(page, address);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(400);
    }
  });

  await test.step("a session of metadata-only mode goes by its id", async () => {
    await world.list("sessions");
    world.write(join(world.env.HOOKSCOPE_HOME, "settings.json"), '{ "metadataOnly": true }');
    const secret = pastSession(world, ["A secret errand"]);
    const { stdout } = await world.hookscope("forget", secret);
    expect(stdout).toContain(`Forgot session ${secret.slice(0, 8)},`);
  });
});

test("no summary in the demo calls a session that has a title by its id", async ({ world, page }) => {
  const demo = await world.serve({ args: ["demo", "--port", "0", "--no-open"] });
  const items = async (path) => (await (await demo.fetch(path)).json()).items;
  const ids = (await items("/api/sessions")).flatMap(({ id, title }) => (title ? id.slice(0, 8) : []));
  const bare = new RegExp(`(?<=^|\\s)(${ids.join("|")})(?![\\w-])`);
  await open(page, demo.url);
  await goTo(page, "Findings");
  const list = page.getByRole("list", { name: "Findings" });
  await expect(list).toContainText("Session “");
  expect(await list.innerText()).not.toMatch(bare);
});
