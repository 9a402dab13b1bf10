import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { findingKinds } from "@/lib/findings/catalog";
import { readProcess } from "@/lib/platform/processes";
import { expect, open, test } from "./support/console";

const startDemo = (world, env = {}) => world.serve({ args: ["demo", "--port", "0", "--no-open"], env });

const items = async (demo, path) => (await (await demo.fetch(path)).json()).items;

/** What the owner and the victim of the running hijack are doing. */
async function activities(demo, { owner, victim }) {
  const sessions = await items(demo, "/api/sessions");
  return [owner, victim].map((id) => sessions.find((session) => session.id === id).activity);
}

test("it has every kind of finding, and its hijack raises no other", async ({ world }) => {
  const demo = await startDemo(world);
  const findings = await items(demo, "/api/findings");
  expect(new Set(findings.map(({ kind }) => kind))).toEqual(new Set(findingKinds));

  const hijack = findings.find(({ victim, status }) => victim && status === "open");
  const inProject = () => items(demo, `/api/findings?project=${encodeURIComponent(hijack.project)}`);
  await expect.poll(async () => (await inProject())[0].count).toBeGreaterThan(hijack.count + 1);
  expect(await inProject()).toMatchObject([{ id: hijack.id, status: "open" }]);
});

const fixes = [
  { button: /^Cancel the loop/, confirm: true, after: ["idle", "idle"] },
  { button: /^Free /, after: ["working", "idle"] },
  { button: /stop once$/, after: ["working", "idle"] },
];

for (const { button, confirm, after } of fixes) {
  test(`the running hijack obeys ${button.source}`, async ({ world, page }) => {
    const demo = await startDemo(world);
    const [hijack] = await items(demo, "/api/findings?status=open").then((all) =>
      all.filter(({ victim }) => victim),
    );
    await open(page, demo.url);
    await expect(page.getByRole("banner")).toContainText("Demo");
    expect(await activities(demo, hijack)).toEqual(["working", "working"]);

    await page.getByRole("button", { name: button }).first().click();
    if (confirm) await page.getByRole("alertdialog").getByRole("button", { name: "End the loop" }).click();

    // Between a Stop and its block a session is idle for an instant, so the state has to last.
    await expect(async () => {
      expect(await activities(demo, hijack)).toEqual(after);
      await page.waitForTimeout(1000);
      expect(await activities(demo, hijack)).toEqual(after);
    }).toPass({ timeout: 20_000 });
  });
}

/** Every path under a folder, with what would show a change to it. */
const snapshot = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => [name, statSync(join(folder, name)).ctimeMs]);

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`touches nothing of the caller's, and leaves nothing after ${signal}`, async ({ world }) => {
    world.write(join(world.claudeDir, "settings.json"), "{}\n");
    const client = world.write(join(world.home, "claude"), `#!/bin/sh\ntouch "$0.asked"\n`, { mode: 0o755 });
    const before = [world.home, world.project].map(snapshot);

    const demo = await startDemo(world, { HOOKSCOPE_CLAUDE: client, CLAUDE_CONFIG_DIR: world.claudeDir });
    const statuses = (await items(demo, "/api/sessions")).map(({ status }) => status);
    expect(new Set(statuses)).toEqual(new Set(["live", "ended", "dead", "unknown"]));
    const { stdout } = await world.start("pgrep", ["-P", String(demo.pid), "cat"]).done;
    const standIns = stdout.trim().split("\n").map(Number);
    expect(standIns).toHaveLength(statuses.filter((status) => status === "live").length);

    expect(await demo.kill(signal)).toMatchObject({ code: 0, stderr: "" });
    expect([world.home, world.project].map(snapshot)).toEqual(before);
    expect(readdirSync(world.tmp)).toEqual([]);
    await expect.poll(() => standIns.filter(readProcess)).toEqual([]);
  });
}

test("a port that is taken is a clear error, and leaves nothing", async ({ world }) => {
  const { port } = await world.serve();
  const { code, stderr } = await world.hookscope("demo", "--port", String(port), "--no-open");
  expect([code, stderr]).toEqual([1, expect.stringContaining(`Port ${port} is in use`)]);
  expect(readdirSync(world.tmp)).toEqual([]);
});
