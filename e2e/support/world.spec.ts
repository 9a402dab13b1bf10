import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { apiError, bash, hold } from "@/lib/testing/script";
import { CLIENTS } from "./client/program";
import { loopPlugin, loopStateFile, startLoop } from "./loops/plugin";
import { expect, test } from "./world";

// The other specs take these for granted. Here hookscope is not installed.

const plugins = [loopPlugin];
const task = "move every table to the new schema";

for (const version of CLIENTS) {
  test(`client ${version} runs the script's tools inside the sandbox`, async ({ world }) => {
    const session = await world.claude({ version, script: [bash('echo "$HOME"'), bash("exit 3")] });

    expect(await session.done).toMatchObject({ code: 0 });
    expect(session.requests.flatMap(({ toolResults }) => toolResults)).toMatchObject([
      { text: world.home, isError: false },
      { isError: true },
    ]);
  });

  test(`the loop plugin captures a bystander on client ${version}`, async ({ world }) => {
    const working = hold();
    const owner = await world.claude({ version, plugins, prompt: startLoop(task, 3), script: [working] });
    await working.reached;

    const victim = await world.claude({ version, plugins, prompt: "fix the typo" });
    await victim.done;
    expect(victim.requests.map(({ text }) => text.includes(task))).toEqual([false, true, true]);
    expect(existsSync(join(world.project, loopStateFile))).toBe(false);

    working.release();
    await owner.done;
    expect(owner.requests).toHaveLength(1);
  });
}

test("the loop plugin can be paused in the middle of its rewrite", async ({ world }) => {
  const pause = world.write(join(world.root, "pause"), "");
  const session = await world.claude({
    plugins,
    prompt: startLoop(task, 2),
    env: { LOOP_PLUGIN_PAUSE: pause },
  });
  const folder = join(world.project, ".claude");

  await expect.poll(() => existsSync(folder) && readdirSync(folder).join()).toContain(".md.tmp.");
  expect(readFileSync(join(world.project, loopStateFile), "utf8")).toContain("iteration: 1\n");

  rmSync(pause);
  await session.done;
  expect(session.hookRuns("Stop").map(({ stdout }) => stdout && JSON.parse(stdout).reason)).toEqual([
    task,
    "",
  ]);
});

test("an API error ends the turn", async ({ world }) => {
  const session = await world.claude({ script: () => apiError(429) });

  await session.done;
  expect(session.messages().at(-1)).toMatchObject({ type: "result", is_error: true });
});

test("a played payload reaches a hook as the client's own does", async ({ world }) => {
  const log = join(world.root, "log");
  const command = `echo "$PWD $CLAUDE_PROJECT_DIR $CLAUDE_CODE_SESSION_ID $CLAUDE_PID $CLAUDE_ENV_FILE" >>${log}`;
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command }] }] };
  world.write(join(world.claudeDir, "settings.json"), JSON.stringify({ hooks }));

  const session = await world.claude();
  await session.done;
  await world.play({ hook_event_name: "SessionStart", session_id: session.id }, { pid: session.pid });

  const [real, played] = readFileSync(log, "utf8").split("\n");
  expect(played).toBe(real);
});
