import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { loopPlugin, loopStateFile, startLoop } from "@/e2e/support/loops/plugin";
import { expect, test } from "@/e2e/support/world";
import { hold } from "@/lib/testing/script";

const plugins = [loopPlugin];
const task = "move every table to the new schema";

/** A loop with no limit, whose owner is still in its first turn. */
async function runningLoop(world) {
  await world.install();
  const working = hold();
  const owner = await world.claude({ plugins, prompt: startLoop(task), script: [working] });
  await working.reached;
  const [loop] = await world.list("loops");
  const cancel = () => world.hookscope("loop", "cancel", loop.id.slice(0, 6));
  return { owner, working, loop, cancel, state: join(world.project, loopStateFile) };
}

const NO_MATCH = 1;

/** A cancel leaves a process behind, which removes the loop's file whenever it comes back. */
async function watcherHasExited(world, trashItem) {
  const search = async () => (await world.start("pgrep", ["-f", `loop hold -- ${trashItem.id}`]).done).code;
  await expect.poll(search).toBe(NO_MATCH);
}

test("cancel ends the owner's loop, says so, and can be undone", async ({ world }) => {
  const { owner, working, loop, cancel, state } = await runningLoop(world);
  const text = readFileSync(state, "utf8");

  expect(await cancel()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`owner, session “${task.slice(0, 20)}`),
  });
  expect(await world.list("loops")).toMatchObject([{ id: loop.id, status: "cancelled" }]);
  expect(await world.list("events", "--kind", "loop.end")).toMatchObject([
    { sessionId: owner.id, data: { reason: "cancelled" } },
  ]);
  expect(await cancel()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already been cancelled"),
  });

  working.release();
  await owner.done;
  expect(owner.requests).toHaveLength(1);

  const [item] = await world.list("trash");
  await world.hookscope("restore", item.id);
  await watcherHasExited(world, item);
  expect(readFileSync(state, "utf8")).toBe(text);
  expect(await world.list("loops")).toMatchObject([{ id: loop.id, status: "active" }]);
});

test("cancel holds against a hook that is about to move its rewrite into place", async ({ world }) => {
  const { cancel, state } = await runningLoop(world);
  const backup = world.write(`${state}.bak`, readFileSync(state));
  const pause = world.write(join(world.root, "pause"), "");
  const victim = await world.claude({ plugins, env: { LOOP_PLUGIN_PAUSE: pause } });
  await expect.poll(() => readdirSync(join(world.project, ".claude")).join()).toContain(".md.tmp.");

  await cancel();
  rmSync(pause);
  await victim.done;
  expect(victim.requests).toHaveLength(1);
  expect([existsSync(state), existsSync(backup)]).toEqual([false, true]);
});

test("cancel holds against a hook that writes what it read, seconds after the command exited", async ({
  world,
}) => {
  const { cancel, state, loop } = await runningLoop(world);
  const pause = world.write(join(world.root, "pause"), "");
  const command = `next=$(sed 's/^iteration: .*/iteration: 2/' ${loopStateFile}) || exit 0
    : >${pause}.reached; while [ -e ${pause} ]; do sleep 0.05; done
    printf '%s\\n' "$next" >${loopStateFile}; echo '{"decision":"block","reason":"${task}"}'`;
  const settings = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
  const victim = await world.claude({ args: ["--settings", settings] });
  await expect.poll(() => existsSync(`${pause}.reached`)).toBe(true);

  await cancel();
  await setTimeout(3000); // The hook is slow.
  rmSync(pause);
  await victim.done;

  // The hook that had read the file still blocks. The client itself would allow eight blocks.
  expect(victim.requests.length).toBeGreaterThan(1);
  expect(victim.requests.length).toBeLessThan(5);
  expect(existsSync(state)).toBe(false);
  expect(await world.list("loops")).toMatchObject([{ id: loop.id, status: "cancelled" }]);
  expect(await world.list("trash")).toHaveLength(1);
});

test("a loop that starts in the same file just after a cancel is left alone", async ({ world }) => {
  const { cancel, state } = await runningLoop(world);
  const text = readFileSync(state, "utf8");
  await setTimeout(1000); // The plugin records a loop's start to the second.
  await cancel();
  // The watcher is at work once it has removed the old loop's file.
  world.write(state, text);
  await expect.poll(() => existsSync(state)).toBe(false);

  const working = hold();
  const next = await world.claude({ plugins, prompt: startLoop(task), script: [working] });
  await working.reached;
  expect(await cancel()).toMatchObject({ code: 1 });
  expect(existsSync(state)).toBe(true);
  expect(await world.list("loops")).toMatchObject([
    { status: "active", owner: next.id },
    { status: "cancelled" },
  ]);

  const [item] = await world.list("trash");
  expect(await world.hookscope("restore", item.id)).toMatchObject({ code: 1 });

  await world.hookscope("trash", "--empty");
  await watcherHasExited(world, item);
  expect(existsSync(state)).toBe(true);
});
