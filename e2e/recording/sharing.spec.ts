import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connection } from "@/e2e/support/console";
import { loopPlugin, startLoop } from "@/e2e/support/loops/plugin";
import { createWorld, expect, test } from "@/e2e/support/world";
import { hold } from "@/lib/testing/script";

const recording = "e2e/fixtures/recordings/hijack-2.1.358";
const expected = JSON.parse(readFileSync(`${recording}/expected.json`, "utf8"));

test("an incident moves to another machine, by the command and by the button", async ({ world, page }) => {
  cpSync(`${recording}/claude`, world.claudeDir, { recursive: true });
  const { stdout, stderr } = await world.hookscope("export", expected.owner.slice(0, 8));
  const added = new RegExp(`also holds .*${expected.victim.slice(0, 8)}`);
  expect(stderr).toMatch(added);

  await page.goto((await world.serve()).url);
  await page.goto(new URL(`/sessions/${expected.owner}`, page.url()).href);
  await expect(connection(page)).toHaveText("Live");
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export" }).click();
  await expect(page.getByText(added).first()).toBeVisible();
  const file = join(world.root, "incident.jsonl");
  await (await downloading).saveAs(file);
  expect(readFileSync(file, "utf8")).toBe(stdout);

  const other = createWorld();
  world.defer(other.close);
  expect((await other.hookscope("import", file)).stdout).toMatch(
    /^Imported 2 sessions, \d+ events and 1 finding/,
  );
  expect(await other.list("findings")).toMatchObject([expected]);
  expect((await other.hookscope("import", file)).stdout).toMatch(/^Nothing was imported.*imported before/s);

  await page.goto((await other.serve()).url);
  await page.goto(new URL(`/sessions/${expected.victim}`, page.url()).href);
  await expect(page.getByText("Imported", { exact: true })).toBeVisible();
  await expect(page.getByText("step3.sql").first()).toBeVisible();
});

test("status is one line, and tells of a hijack", async ({ world }) => {
  const status = async () => (await world.hookscope("status")).stdout;
  expect(await status()).toBe("no findings · 0 live · not recording\n");

  await world.install();
  const [working, captured] = [hold(), hold()];
  await world.claude({
    prompt: startLoop("tidy the tables"),
    script: [working],
    plugins: [loopPlugin],
  });
  await working.reached;
  await world.claude({ prompt: "Fix it", script: ["Done.", captured], plugins: [loopPlugin] });
  await captured.reached;
  await expect
    .poll(status)
    .toMatch(/^hijack: “Fix it” by “tidy the tables” · \d open findings? · 2 live · 1 loop\n$/);
});
