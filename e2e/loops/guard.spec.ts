import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventRows, expect, open, test } from "@/e2e/support/console";
import { errand, startOwner, task } from "@/e2e/support/loops/hijack";
import { loopPlugin, loopStateFile, startLoop } from "@/e2e/support/loops/plugin";
import { hold } from "@/lib/testing/script";

/** The fixture plugin under another name, in a versioned folder, with a file and a counter that are in no table. */
function strangePlugin(world) {
  const root = join(world.root, "cache/grind/2.0.1");
  cpSync(loopPlugin, root, { recursive: true });
  for (const name of [".claude-plugin/plugin.json", "scripts/start.sh", "scripts/stop.sh"]) {
    const text = readFileSync(join(root, name), "utf8")
      .replace('"loop-plugin"', '"grind"')
      .replaceAll("ralph-loop.local.md", "grind.state.md")
      .replace(/\biteration\b/g, "round")
      .replace(/^started_at.*\n/m, "");
    writeFileSync(join(root, name), text);
  }
  return root;
}

const kinds = [
  { name: "loop-plugin", rootOf: () => loopPlugin, file: loopStateFile },
  { name: "grind", rootOf: strangePlugin, file: ".claude/grind.state.md" },
];

for (const { name, rootOf, file } of kinds) {
  test(`of five sessions, ${name}'s loop holds only its owner, with the console closed`, async ({
    world,
  }) => {
    const [plugins, stateFile, log] = [[rootOf(world)], join(world.project, file), join(world.root, "stops")];
    const hooks = {
      Stop: [{ hooks: [{ type: "command", command: `echo "$CLAUDE_CODE_SESSION_ID" >>${log}` }] }],
    };
    world.write(join(world.project, ".claude/settings.json"), JSON.stringify({ hooks }));
    await world.install({ args: ["--guard"] });

    const working = hold();
    const prompt = startLoop(task, 4).replace("loop-plugin", name);
    const owner = await world.claude({ plugins, prompt, script: ["One.", working] });
    await working.reached;
    const state = readFileSync(stateFile, "utf8");

    const bystanders = await Promise.all([1, 2, 3, 4].map(() => world.claude({ plugins, prompt: errand })));
    for (const bystander of bystanders) {
      expect(await bystander.done).toMatchObject({ code: 0 });
      expect(bystander.requests).toHaveLength(1);
      expect(readFileSync(log, "utf8"), "the user's own Stop hook ran").toContain(bystander.id);
    }
    expect(readFileSync(stateFile, "utf8")).toBe(state);
    expect((await world.list("findings")).filter(({ status }) => status === "open")).toEqual([]);

    working.release();
    await owner.done;
    expect(owner.requests).toHaveLength(4);
    expect(existsSync(stateFile)).toBe(false);

    const prevented = await world.list("events", "--kind", "hijack.prevented");
    expect(prevented.map(({ sessionId }) => sessionId).sort()).toEqual(bystanders.map(({ id }) => id).sort());
    for (const { data } of prevented)
      expect(data).toMatchObject({ owner: owner.id, plugin: name, stateFile });
  });
}

test("with an unknown owner the hook runs, and the finding says why", async ({ world }) => {
  await world.install({ args: ["--guard"] });
  await world.start("sh", [join(loopPlugin, "scripts/start.sh"), task]).done;
  const captured = hold();
  await world.claude({ plugins: [loopPlugin], prompt: errand, script: ["Fixed.", captured] });
  await captured.reached;

  expect(await world.list("events", "--kind", "hijack.prevented")).toEqual([]);
  expect((await world.list("findings")).find(({ kind }) => kind === "loop-unscoped")).toMatchObject({
    status: "open",
    summary: expect.stringContaining("The loop guard does nothing here, because the owner is unknown"),
  });
});

test("the bystander's timeline shows the hijack that was prevented", async ({ world, page }) => {
  await world.install({ args: ["--guard"] });
  await startOwner(world);
  const bystander = await world.claude({ plugins: [loopPlugin], prompt: errand });
  await bystander.done;

  const server = await world.serve();
  await open(page, server.url);
  await page.goto(`${server.origin}/sessions/${bystander.id}`);
  await eventRows(page).filter({ hasText: "Hijack prevented" }).click();
  const panel = page.getByRole("complementary");
  await expect(panel.getByRole("link", { name: `session “${task.slice(0, 12)}` })).toBeVisible();
  for (const text of ["loop-plugin", loopStateFile, task]) await expect(panel).toContainText(text);
});
