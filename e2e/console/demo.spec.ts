import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, open, test } from "@/e2e/support/console";
import { findingKinds } from "@/lib/findings/catalog";
import { readProcess } from "@/lib/platform/processes";

const startDemo = (world, env = {}) => world.serve({ args: ["demo", "--port", "0", "--no-open"], env });

const items = async (demo, path) => (await (await demo.fetch(path)).json()).items;

const activityOf = async (demo, id) =>
  (await items(demo, "/api/sessions")).find((session) => session.id === id).activity;

const countOf = async (demo, id, kind) =>
  (await items(demo, `/api/events?session=${id}&kind=${kind}`)).length;

/** Between a Stop and its block a session is idle too. It has stopped if the loop's hook had answered by then. */
async function hasStopped(demo, id) {
  const answers = await countOf(demo, id, "hook.run");
  return (await activityOf(demo, id)) === "idle" && (await countOf(demo, id, "Stop")) === answers;
}

async function expectAnotherBlock(demo, id) {
  const blocks = () => countOf(demo, id, "stop.block");
  const earlier = await blocks();
  await expect.poll(blocks).toBeGreaterThan(earlier);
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
  { button: /^Cancel the loop/, endsLoop: true },
  { button: /^Free /, endsLoop: false },
  { button: /stop once$/, endsLoop: false },
];

for (const { button, endsLoop } of fixes) {
  test(`the running hijack obeys ${button.source}`, async ({ world, page }) => {
    const demo = await startDemo(world);
    const [{ owner, victim }] = await items(demo, "/api/findings?status=open").then((all) =>
      all.filter(({ victim }) => victim),
    );
    await open(page, demo.url);
    await expect(page.getByRole("banner")).toContainText("Demo");
    for (const id of [owner, victim]) await expect.poll(() => activityOf(demo, id)).toBe("working");

    await page.getByRole("button", { name: button }).first().click();
    if (endsLoop) await page.getByRole("alertdialog").getByRole("button", { name: "End the loop" }).click();

    await expect.poll(() => hasStopped(demo, victim)).toBe(true);
    if (endsLoop) await expect.poll(() => hasStopped(demo, owner)).toBe(true);
    else await expectAnotherBlock(demo, owner);
    expect(await hasStopped(demo, victim)).toBe(true);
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
