import { join } from "node:path";
import { expect, expectAccessible, goTo, open, test } from "@/e2e/support/console";
import { tamper } from "@/e2e/support/data/database";
import { blockedWith, pastSession } from "@/e2e/support/data/history";
import { errand, startOwner, startVictim, task } from "@/e2e/support/loops/hijack";

const choose = (page, group, name) =>
  page.getByRole("navigation", { name: group }).getByRole("link", { name }).click();

test("a hijack is an arrow from owner to victim through the state file, and its steps light up", async ({
  world,
  page,
}) => {
  await world.install();
  const owner = await startOwner(world);
  const victim = await startVictim(world);
  await open(page, (await world.serve()).url);
  await goTo(page, "Interference");

  const drawing = page.getByRole("figure");
  const lanes = drawing.getByRole("listitem");
  await expect(lanes).toHaveText([
    `${task}${owner.id.slice(0, 8)}Working`,
    /loop.local.mdshared state file/,
    /stopStop hook/,
    new RegExp(errand),
  ]);
  const marks = ["Step 1", "Loop hijack through", "Step 2"].map((name) =>
    drawing.getByRole("link", { name }),
  );
  const centres = [];
  for (const [index, mark] of marks.entries()) {
    const [box, lane] = [await mark.boundingBox(), await lanes.nth([0, 1, 3][index]).boundingBox()];
    expect(Math.abs(box.y + box.height / 2 - lane.y - lane.height / 2)).toBeLessThan(2);
    centres.push(box.x);
  }
  expect(centres[0]).toBeLessThan(centres[2]);
  await expectAccessible(page);

  const step = (name) => page.getByRole("article").getByRole("link", { name });
  await step("tried to stop").hover();
  await expect(drawing.locator("[data-lit]")).toHaveText("2");
  await step("started a loop").focus();
  await expect(drawing.locator("[data-lit]")).toHaveText("1");
  await marks[2].click();
  await expect(page).toHaveURL(new RegExp(`/sessions/${victim.id}\\?event=\\d+`));
});

test("twenty findings leave the overview calm, and are chosen, filtered and paged by project", async ({
  world,
  page,
}) => {
  await world.install();
  await startOwner(world);
  for (let nth = 1; nth <= 20; nth++)
    pastSession(world, [`Errand ${nth}`, blockedWith(task)], { at: Date.now() + nth * 10 });
  pastSession(world, ["Write the guide"], { cwd: join(world.root, "manual") });
  await open(page, (await world.serve()).url);

  const others = page.getByRole("list", { name: "Other open findings" }).getByRole("link");
  await expect.poll(() => others.count()).toBeGreaterThanOrEqual(19);
  await expect(page.getByRole("article")).toHaveCount(1);
  await expect(page.getByRole("article")).toContainText("Errand 20");
  await expectAccessible(page);

  await others.first().click();
  const victim = page.getByRole("group", { name: "Victim" });
  await expect(victim).toContainText("Errand 19");
  await expect(page.getByRole("figure")).toContainText("14 more sessions of this time are not drawn");
  await page.getByRole("list", { name: "Findings" }).getByRole("link").nth(2).click();
  await expect(victim).toContainText("Errand 18");
  await open(page, page.url());
  await expect(victim).toContainText("Errand 18");
  await expect(page.getByRole("figure").locator("[aria-current]")).toHaveCount(1);
  await expectAccessible(page);

  await choose(page, "Pages", "Next");
  await expect(victim).toContainText("Errand 8");
  await choose(page, "Status", "Dismissed");
  await expect(page.getByText("This project has no dismissed finding")).toBeVisible();
  await choose(page, "Project", "manual");
  await expect(page.getByRole("figure").getByRole("listitem")).toHaveText([/Write the guide/]);
  await expect(page.getByText("No session is interfering")).toBeVisible();
  await expectAccessible(page);
});

test("a kind that no page knows is drawn from the common fields, with or without a link", async ({
  world,
  page,
}) => {
  const at = Date.now() - 3_600_000;
  pastSession(world, ["Rename the cart"], { at });
  pastSession(world, ["Restyle the cart"], { at: at + 600_000 });
  const [cause, effect] = (await world.list("events")).map(({ id, sessionId }) => ({
    sessionId,
    eventId: id,
  }));
  const plant = (kind, severity, link?) => {
    const story = [{ ...effect, text: `The step of ${kind}.` }];
    const body = { kind, severity, link, story, summary: kind, sessionIds: [effect.sessionId], fixes: [] };
    const columns = "id, kind, worktree, status, detected, first_at, last_at, body";
    const values = [kind, kind, world.project, "open", "open", at, at, JSON.stringify(body)];
    tamper(world, `insert into findings (${columns}) values (?, ?, ?, ?, ?, ?, ?, ?)`, ...values);
  };
  plant("hook-grumbled", "warning");
  plant("cart-tipped", "error", { cause, effect, through: { kind: "source file", name: "src/cart.ts" } });
  await open(page, (await world.serve()).url);
  await expect(page.getByRole("article")).toHaveAccessibleName("Cart tipped");

  await page.getByRole("link", { name: "Hook grumbled" }).first().click();
  await expect(page.getByRole("article")).toHaveAccessibleName("Hook grumbled");
  await goTo(page, "Interference");
  await expect(page.getByRole("list", { name: "Findings" }).getByRole("link")).toHaveText([/Cart tipped/]);
  const node = page.getByRole("link", { name: "Cart tipped through cart.ts" });
  await expect(page.getByTitle("Nothing happened for 10 min")).toBeVisible();
  await node.click();
  await expect(page.getByRole("article")).toContainText("The step of cart-tipped.");
  await expect(node).toHaveAttribute("aria-current", "true");
  await expectAccessible(page);
});

test("a hidden tab tells of a new hijack once, in its title and in a notification that opens it", async ({
  world,
  page,
}) => {
  // Headless Chromium shows no notification and hides no tab.
  await page.addInitScript(() => {
    window.shown = [];
    window.Notification = class extends EventTarget {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title, { body }) {
        super();
        window.shown.push(Object.assign(this, { title, body, close() {} }));
      }
    };
    window.hide = (hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
  });
  const shown = () => page.evaluate(() => window.shown.map(({ body }) => body));
  await world.install();
  await startOwner(world);
  await open(page, (await world.serve()).url);
  await goTo(page, "Sessions");

  pastSession(world, ["Before the bell", blockedWith(task)]);
  await expect(page).toHaveTitle("(1) Loop hijack · Sessions · hookscope");
  const bell = page.getByRole("button", { name: "Notify me" });
  await bell.click();
  await expect(bell).toHaveAttribute("aria-pressed", "true");

  await page.evaluate(() => window.hide(true));
  pastSession(world, [errand, blockedWith(task)]);
  await expect(page).toHaveTitle("(2) Loop hijack · Sessions · hookscope");
  await page.evaluate(() => window.hide(false));
  await page.evaluate(() => window.shown[0].dispatchEvent(new Event("click")));
  await expect(page.getByRole("group", { name: "Victim" })).toContainText(errand);
  await expect(page).toHaveTitle("(2) Loop hijack · Interference · hookscope");
  expect(await shown()).toEqual([expect.stringContaining(`“${errand}” was captured`)]);

  await open(page, page.url());
  await expect(bell).toHaveAttribute("aria-pressed", "true");
  const [loop] = await world.list("loops");
  await world.hookscope("loop", "cancel", loop.id);
  await expect(page).toHaveTitle("Interference · hookscope");
  expect(await shown()).toEqual([]);
});
