import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { bash, hold } from "@/e2e/support/client/script";
import { loopPlugin, startLoop } from "@/e2e/support/loops/plugin";
import { expect, test } from "@/e2e/support/world";

const plugins = [loopPlugin];
const task = "Migrate the orders API";

async function summaries(world, kind) {
  const findings = await world.list("findings");
  return findings
    .filter((found) => found.kind === kind)
    .map(({ status, summary }) => `${status}: ${summary}`);
}

/** A session that has started a loop, and stays in its first turn. */
async function working(world, prompt) {
  const reply = hold();
  const session = await world.claude({ plugins, prompt: startLoop(prompt, 5), script: [reply] });
  await reply.reached;
  return session;
}

test.beforeEach(({ world }) => world.install());

test("a loop that the client overrides is a runaway", async ({ world }) => {
  await (await world.claude({ plugins, prompt: startLoop(task, 20) })).done;
  expect(await summaries(world, "loop-runaway")).toEqual([
    expect.stringMatching(/^open.*overrode.*9 blocks/),
  ]);
  expect(await world.list("loops")).toMatchObject([{ plugin: "loop-plugin" }]);
});

test("a loop is stranded by cd", async ({ world }) => {
  mkdirSync(join(world.project, "sub"));
  await (await world.claude({ plugins, prompt: startLoop(task, 5), script: [bash("cd sub")] })).done;
  expect(await summaries(world, "loop-stranded")).toEqual([expect.stringMatching(/^open.*stopped in sub/)]);
});

test("a loop is overwritten by a second, which is stranded when its owner dies", async ({ world }) => {
  await working(world, task);
  const second = await working(world, "Translate the guides");
  expect(await summaries(world, "loop-overwritten")).toEqual([
    expect.stringMatching(`^open.*${task}.*is gone`),
  ]);

  await second.kill("SIGKILL");
  expect(await summaries(world, "loop-stranded")).toEqual([expect.stringMatching(/^open.*Translate.*died/)]);
});
