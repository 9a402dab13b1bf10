import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { errand, task } from "@/e2e/support/loops/hijack";
import { iterationOf, startLooping, startTerminal, stateOf } from "@/e2e/support/loops/mod";
import { loopPlugin } from "@/e2e/support/loops/plugin";
import { expect, test } from "@/e2e/support/world";
import { hold } from "@/lib/testing/script";

test.describe.configure({ timeout: 180_000 });

/** The fixture plugin with a hook that runs with no shell, out of the loop guard's reach. */
function execFormPlugin(world) {
  const root = join(world.root, "loop-plugin");
  cpSync(loopPlugin, root, { recursive: true });
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the client expands it.
  const hook = { type: "command", command: "sh", args: ["${CLAUDE_PLUGIN_ROOT}/scripts/stop.sh"] };
  world.write(join(root, "hooks/hooks.json"), JSON.stringify({ hooks: { Stop: [{ hooks: [hook] }] } }));
  return root;
}

/** Puts a script in place of the mod's referee. Returns how often the mod has started that. */
function replaceReferee(world, script) {
  const [command, log] = [join(world.claudeDir, "hookscope/hookscope"), join(world.root, "referees")];
  const rest = readFileSync(command, "utf8");
  world.write(command, `#!/bin/sh\n[ "$1" != mod ] || { printf x >>${log}; ${script}; }\n${rest}`);
  return () => (existsSync(log) ? readFileSync(log, "utf8").length : 0);
}

test("with nobody to ask and no --guard, it changes nothing and starts nothing", async ({ world }) => {
  await world.install();
  await startLooping(world, 3);
  const starts = replaceReferee(world, "exit 1");
  const victim = await world.claude({ plugins: [loopPlugin], prompt: errand });
  await victim.done;
  expect(victim.requests.map(({ text }) => text.includes(task))).toEqual([false, true, true]);
  expect(stateOf(world)).toBeUndefined();
  expect(starts()).toBe(0);
});

test("under --guard it acts unasked on a hook that has no shell, and on no other", async ({ world }) => {
  await world.install({ args: ["--guard"] });
  const plugin = execFormPlugin(world);
  await startLooping(world, 1000, plugin);
  const state = stateOf(world);
  async function stop(plugin) {
    const bystander = await world.claude({ plugins: [plugin], prompt: errand, script: ["Fixed."] });
    expect(await bystander.done).toMatchObject({ code: 0 });
    expect(bystander.requests).toHaveLength(1);
    expect(stateOf(world)).toBe(state);
    const prevented = await world.list("events", "--kind", "hijack.prevented", "--session", bystander.id);
    return { by: prevented.map(({ data }) => data.by), result: bystander.messages().at(-1) };
  }

  const result = { is_error: false, result: "Fixed." };
  expect(await stop(plugin)).toMatchObject({ by: ["mod"], result });
  expect(await stop(loopPlugin)).toMatchObject({ by: [undefined], result });

  const hooks = { Stop: [{ hooks: [{ type: "command", command: "true" }] }] };
  world.write(join(world.project, ".claude/settings.json"), JSON.stringify({ hooks }));
  expect(await stop(plugin)).toMatchObject({ by: ["mod"], result: { is_error: false } });
});

test("it starts no process where no loop is ownerless", async ({ world }) => {
  await world.install();
  const starts = replaceReferee(world, "exit 1");
  const files = {
    ".gate/state/cooldown.json": '{"count": 3, "last": "2026-01-01"}',
    ".claude/notes.local.md": "---\nenabled: true\nmax_iterations: 5\n---\nBe brief.\n",
    ".omc/state/ralph-state.json": '{"active":false,"iteration":2,"prompt":"Port the parser"}',
    ".claude/grind.state.md": "\uFEFF---\r\nround: 2\r\nsession_id: another\r\n---\r\nPort the parser\r\n",
  };
  for (const [path, text] of Object.entries(files)) world.write(join(world.project, path), text);
  const session = await startTerminal(world);
  await session.prompt(errand);
  await session.stops(1);
  expect(starts()).toBe(0);

  world.write(
    join(world.project, ".claude/grind.state.md"),
    "\uFEFF---\r\nround: 2\r\n---\r\nPort the parser\r\n",
  );
  await session.prompt("Tidy the imports");
  await session.stops(2);
  expect(starts()).toBe(1);
});

for (const [fault, script] of Object.entries({ fails: "exit 1", hangs: "exec sleep 600" })) {
  test(`if its referee ${fault}, the session goes on as without it`, async ({ world }) => {
    await world.install();
    await startLooping(world, 1000);
    const starts = replaceReferee(world, script);
    const captured = hold();
    const victim = await startTerminal(world, { script: ["Fixed.", captured] });
    await victim.prompt(errand);
    await captured.reached;
    expect(victim.requests[1].text).toContain(task);
    expect([iterationOf(world), starts()]).toEqual([2, 1]);
  });
}
