import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "./world";

export { expect };

/** The world's `test`, which also fails if the browser reports an error, a hydration mismatch included. */
export const test = base.extend({
  // Far from the server's, so that a time rendered there differs from the browser's.
  timezoneId: "Asia/Kathmandu",
  // It takes `world` so that the page closes before the console does.
  page: async ({ world: _, page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on(
      "console",
      (message) =>
        message.type() === "error" && errors.push(`${message.text()} at ${message.location().url}`),
    );
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const connection = (page) => page.getByRole("status", { name: "Connection" });

/** Resolves once the page is hydrated and listening. */
export async function open(page, url) {
  await page.goto(url);
  await expect(connection(page)).toHaveText("Live");
}

export async function goTo(page, name) {
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
}

/** Turns values of a filter on, or off again. */
export async function tick(page, filter, ...values) {
  await page.getByRole("button", { name: new RegExp(`^${filter} `) }).click();
  for (const name of values) await page.getByRole("menuitemcheckbox", { name }).click();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("menu")).toHaveCount(0);
}

export const rowsOf = (page, table) =>
  page.getByRole("table", { name: table, exact: true }).locator("tbody tr");

export const eventRows = (page) => page.getByRole("list", { name: "Events" }).getByRole("link");

async function expectNoViolation(page, colorScheme, options = {}) {
  await page.emulateMedia({ colorScheme });
  await page.waitForFunction(() => document.getAnimations().length === 0);
  const { violations } = await new AxeBuilder({ page })
    // The default opens another page for each run, for the sake of frames from other origins. We have none.
    .setLegacyMode()
    .options({ resultTypes: ["violations"], ...options })
    .analyze();
  const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect(faults, `${page.url()} in ${colorScheme}`).toEqual([]);
}

/** No axe violation in either scheme, and nothing that overflows the narrowest window. */
export async function expectAccessible(page) {
  await expectNoViolation(page, "dark");
  // The schemes differ in nothing but their colours.
  await expectNoViolation(page, "light", { runOnly: ["color-contrast", "link-in-text-block"] });
  const viewport = page.viewportSize();
  await page.setViewportSize({ ...viewport, width: 800 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(800);
  await page.setViewportSize(viewport);
}
