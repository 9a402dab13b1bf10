import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, open, test } from "@/e2e/support/console";
import { startOwner, startVictim, task } from "@/e2e/support/loops/hijack";
import { ownState, storyOf } from "@/e2e/support/loops/own-loop";
import { loopPlugin, loopStateFile, startLoop } from "@/e2e/support/loops/plugin";
import { bash, hold } from "@/lib/testing/script";

const plugins = [loopPlugin];

test("isolate frees the victim, and the owner goes on with its counter and limit", async ({ world }) => {
  await world.install();
  const working = hold();
  const prompt = `${startLoop(task, 5)} --completion-promise SHIPPED`;
  const owner = await world.claude({ plugins, prompt, script: [working] });
  await working.reached;
  const victim = await startVictim(world);
  await expect.poll(() => world.list("findings")).toMatchObject([{ status: "open" }]);
  const [{ fixes }] = await world.list("findings");
  expect(fixes.map(({ action }) => action)).toEqual(["isolate-loop", "cancel-loop", "release"]);

  expect(await world.hookscope("loop", "isolate", fixes[0].loopId)).toMatchObject({ code: 0 });
  expect(await world.list("loops")).toMatchObject([
    { status: "active", owner: owner.id, iteration: 3, maxIterations: 5, completionPromise: "SHIPPED" },
    { status: "ended", endReason: "isolated" },
  ]);

  const asked = victim.requests.length;
  victim.working.release();
  working.release();
  await Promise.all([victim.done, owner.done]);
  expect([victim.requests.length, owner.requests.length]).toEqual([asked, 3]);
  expect((await storyOf(world, owner)).join()).toBe(
    "start,end: isolated,start,our block,our block,end: limit",
  );
  expect(await world.list("findings")).toMatchObject([{ status: "resolved", victimEndedLoop: false }]);
});

test("isolate holds against the plugin's rewrite, and its undo leaves one loop", async ({ world }) => {
  await world.install();
  const owner = await startOwner(world);
  const [loop] = await world.list("loops");
  const pause = world.write(join(world.root, "pause"), "");
  const victim = await world.claude({ plugins, env: { LOOP_PLUGIN_PAUSE: pause } });
  const files = () => readdirSync(join(world.project, ".claude"));
  await expect.poll(() => files().join(), { timeout: 20_000 }).toContain(".md.tmp.");

  await world.hookscope("loop", "isolate", loop.id);
  rmSync(pause);
  await victim.done;
  expect(victim.requests).toHaveLength(1);
  expect(files()).toEqual([`hookscope-loop.${owner.id}.local.md`]);

  await world.hookscope("restore", (await world.list("trash"))[0].id);
  expect(files()).toEqual(["ralph-loop.local.md"]);
  expect(await world.list("loops")).toMatchObject([
    { status: "cancelled" },
    { id: loop.id, status: "active" },
  ]);
});

test("isolate is refused with no owner, and with no hooks", async ({ world }) => {
  for (const [field, cause] of [
    ["", "no known owner"],
    ["session_id: abc\n", "hookscope install"],
  ]) {
    const state = world.write(join(world.project, loopStateFile), `---\n${field}iteration: 1\n---\n${task}`);
    const [loop] = await world.list("loops");
    const { code, stderr } = await world.hookscope("loop", "isolate", loop.id);
    expect([code, stderr, existsSync(state)]).toEqual([1, expect.stringContaining(cause), true]);
  }
});

test("isolate is not offered for an owner that began before the install", async ({ world }) => {
  const version = "2.1.17";
  const working = hold();
  const owner = await world.claude({
    version,
    plugins,
    prompt: startLoop(task, 3),
    script: [bash("ls"), working],
  });
  await working.reached;
  await world.install({ version });

  await expect.poll(() => world.list("loops")).toMatchObject([{ owner: owner.id }]);
  const [{ fixes }] = await world.list("findings");
  expect(fixes).toMatchObject([
    { action: "cancel-loop" },
    { action: "manual", detail: expect.stringContaining("is not firing hookscope's hooks") },
  ]);
  expect(await world.hookscope("loop", "isolate", fixes[0].loopId)).toMatchObject({ code: 1 });
  working.release();
  await owner.done;
  expect(owner.requests).toHaveLength(4);
});

test("the console's buttons release the victim once, and isolate the loop", async ({ world, page }) => {
  await world.install();
  const owner = await startOwner(world);
  const victim = await startVictim(world);
  await open(page, (await world.serve()).url);
  const card = page.getByRole("article", { name: "Loop hijack" });
  await expect(card.getByRole("button").first()).toHaveText(/^Free “.+, keep “.+ running$/);

  await card.getByRole("button", { name: /stop once$/ }).click();
  await expect(page.getByText("will stop at its next Stop")).toBeVisible();
  const asked = victim.requests.length;
  victim.working.release();
  await victim.done;
  expect(victim.requests).toHaveLength(asked);
  const actions = await world.list("events", "--session", victim.id, "--kind", "action");
  expect(actions.map(({ data }) => data.action)).toEqual(["release", "released"]);

  const again = hold();
  const resumed = await world.claude({ plugins, resume: victim.id, script: ["Hello.", again] });
  await again.reached;
  await card.getByRole("button", { name: /^Free/ }).click();
  await expect(page.getByText("runs in its owner alone")).toBeVisible();
  again.release();
  await resumed.done;
  expect(resumed.requests).toHaveLength(2);
  expect(existsSync(ownState(world, owner.id))).toBe(true);
});
