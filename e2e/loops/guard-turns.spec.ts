import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { clientProgram } from "@/e2e/support/client/program";
import { errand, task } from "@/e2e/support/loops/hijack";
import { loopPlugin, loopStateFile, startLoop } from "@/e2e/support/loops/plugin";
import { expect, test } from "@/e2e/support/world";
import { firstClientWith } from "@/lib/claude/versions";
import { bash, hold } from "@/lib/testing/script";

const TAP_SINCE = firstClientWith("pid-variable");

/** Each session says in its environment what the check is to do, and where it is to wait for the test. */
const CHECK = `
echo "$CLAUDE_CODE_SESSION_ID" >>"$HOME/checked"
while [ -e "\${CHECK_PAUSE:-}" ]; do sleep 0.02; done
if [ -e "\${LEAK:-}" ]; then rm "$LEAK"; echo "A key is in config.ts" >&2; exit 2; fi
`;

/** The loop plugin with a secret check ahead of its loop, in one script, and an owner that is in its first turn. */
async function setUp(world, { limit = 4, timeout = 60, version = undefined, env = {}, promise = "" } = {}) {
  const root = join(world.root, "the plugin");
  cpSync(loopPlugin, root, { recursive: true });
  const script = join(root, "scripts/stop.sh");
  world.write(
    script,
    readFileSync(script, "utf8").replace("payload=$(cat)\n", (line) => line + CHECK),
  );
  const hook = { type: "command", command: 'sh "$CLAUDE_PLUGIN_ROOT/scripts/stop.sh"', timeout };
  world.write(join(root, "hooks/hooks.json"), JSON.stringify({ hooks: { Stop: [{ hooks: [hook] }] } }));
  await world.install({ version, args: ["--guard"] });

  const claude = (options) => world.claude({ version, plugins: [root], prompt: errand, ...options });
  const working = hold();
  const prompt = startLoop(task, limit) + (promise && ` --completion-promise ${promise}`);
  const owner = await claude({ prompt, script: [working], env });
  await working.reached;

  const path = join(world.project, loopStateFile);
  const state = () => (existsSync(path) ? readFileSync(path, "utf8") : undefined);
  const checked = ({ id }) => {
    const log = join(world.env.HOME, "checked");
    return existsSync(log) && readFileSync(log, "utf8").includes(id);
  };

  /** A bystander whose hook waits, in its check or in the middle of its rewrite, until `resume()`. */
  async function paused(where = "CHECK_PAUSE") {
    const pause = world.write(join(world.root, where), "");
    // The referee gives up its turn at a file that is no loop once it has judged, and from then on only watches.
    world.write(join(world.project, ".gate/state/last.json"), JSON.stringify({ task: "lint", count: 1 }));
    const session = await claude({ env: { [where]: pause } });
    await expect.poll(() => checked(session)).toBe(true);
    await expect.poll(() => readdirSync(join(world.env.HOOKSCOPE_HOME, "guard/turns"))).toHaveLength(1);
    async function resume() {
      rmSync(pause);
      await session.done;
    }
    return { ...session, resume };
  }

  async function finish() {
    working.release();
    await owner.done;
    return owner.requests.length;
  }
  return { claude, owner, finish, path, state, before: state(), checked, paused };
}

/** A hook that a test has kept waiting may well be slow. */
const open = async (world) =>
  (await world.list("findings")).filter(({ status, kind }) => status === "open" && kind !== "hook-slow");
const prevented = async (world) =>
  (await world.list("events", "--kind", "hijack.prevented")).map(({ data }) => data);

test("a script's check is heard, and only its loop's block is withheld", async ({ world }) => {
  const { claude, finish, path, state, before } = await setUp(world);
  const modified = Math.round(statSync(path).mtimeMs);
  const bystander = await claude({ env: { LEAK: world.write(join(world.root, "leak"), "") } });
  await bystander.done;

  expect(bystander.requests).toHaveLength(2);
  expect(JSON.stringify(bystander.requests)).toContain("A key is in config.ts");
  expect(JSON.stringify(bystander.requests) + bystander.output.stdout).not.toMatch(
    /orders API|Loop iteration/,
  );
  expect([state(), Math.round(statSync(path).mtimeMs)]).toEqual([before, modified]);
  expect(await prevented(world)).toMatchObject([{ hookRan: true, statePutBack: true }]);
  expect(await open(world)).toEqual([]);

  const runs = await world.list("events", "--kind", "hook.run", "--session", bystander.id);
  const stops = runs.map(({ data }) => data).filter(({ input }) => input);
  expect(stops.map(({ outcome, guardMs }) => [outcome, guardMs > 0])).toEqual([
    ["blocked", true],
    ["success", true],
  ]);
  expect(await finish()).toBe(4);
});

for (const [when, options, reply] of [
  ["at the limit", { limit: 1 }, "Done."],
  ["on a bystander's promise", { promise: "DONE" }, "<promise>DONE</promise>"],
]) {
  test(`the state that a hook deletes ${when} comes back`, async ({ world }) => {
    const { claude, state, before, checked } = await setUp(world, options);
    const bystanders = await Promise.all([1, 2, 3].map(() => claude({ script: [reply] })));
    await Promise.all(bystanders.map(({ done }) => done));

    expect(bystanders.map(checked)).toEqual([true, true, true]);
    expect(state()).toBe(before);
    expect(await world.list("loops")).toMatchObject([{ status: "active", iteration: 1 }]);
    expect(await world.list("events", "--kind", "loop.end")).toEqual([]);
    expect(await open(world)).toEqual([]);
  });
}

test("an owner that stops among bystanders keeps every iteration", async ({ world }) => {
  const { claude, finish, state } = await setUp(world, { limit: 5 });
  const replies = [hold(), hold(), hold()];
  const bystanders = await Promise.all(replies.map((reply) => claude({ script: [reply] })));
  await Promise.all(replies.map(({ reached }) => reached));
  for (const reply of replies) reply.release();

  expect(await finish()).toBe(5);
  await Promise.all(bystanders.map(({ done }) => done));
  expect(bystanders.map(({ requests }) => requests.length)).toEqual([1, 1, 1]);
  expect(state()).toBeUndefined();
});

test("an owner does not wait out a bystander's slow hook, and a finding says what that cost", async ({
  world,
}) => {
  const { finish, paused } = await setUp(world);
  const bystander = await paused("LOOP_PLUGIN_PAUSE");
  expect(await finish()).toBe(4);
  await bystander.done;

  expect(bystander.requests).toHaveLength(1);
  expect(await world.list("findings")).toMatchObject([
    { kind: "hook-skipped", summary: expect.stringContaining("cut short by the loop guard") },
  ]);
});

test("a bystander whose turn does not come is skipped, and a finding says so", async ({ world }) => {
  const pause = world.write(join(world.root, "pause"), "");
  const { claude, owner, finish, checked } = await setUp(world, { env: { CHECK_PAUSE: pause } });
  const finishing = finish();
  await expect.poll(() => checked(owner)).toBe(true);
  const hooks = join(world.root, "the plugin/hooks/hooks.json");
  world.write(hooks, readFileSync(hooks, "utf8").replace('"timeout":60', '"timeout":3'));
  const bystander = await claude({});
  await bystander.done;

  expect([checked(bystander), bystander.requests.length]).toEqual([false, 1]);
  expect(await open(world)).toMatchObject([
    { kind: "hook-skipped", summary: expect.stringContaining("was skipped by the loop guard") },
  ]);
  rmSync(pause);
  expect(await finishing).toBe(4);
});

for (const where of ["CHECK_PAUSE", "LOOP_PLUGIN_PAUSE"]) {
  test(`a loop that begins while a hook is at ${where} is left as it began`, async ({ world }) => {
    const { claude, state, paused } = await setUp(world);
    const bystander = await paused(where);
    const working = hold();
    await claude({ prompt: startLoop("Translate the guides", 9), script: [working] });
    await working.reached;
    const begun = state();
    await bystander.resume();

    expect(begun).toContain("Translate the guides");
    expect([state(), bystander.requests.length]).toEqual([begun, 1]);
  });
}

for (const [how, cancel] of Object.entries({
  hookscope: async (world) => world.hookscope("loop", "cancel", (await world.list("loops"))[0].id),
  "a session's rm": async (world) => {
    const allow = {
      hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } },
    };
    const hooks = {
      PermissionRequest: [{ hooks: [{ type: "command", command: `echo '${JSON.stringify(allow)}'` }] }],
    };
    const args = ["--settings", JSON.stringify({ hooks })];
    await (await world.claude({ script: [bash(`rm ${loopStateFile}`)], args })).done;
  },
})) {
  for (const limit of [1, 4]) {
    test(`a loop of ${limit} that ${how} cancels during a bystander's hook stays cancelled`, async ({
      world,
    }) => {
      const { state, paused } = await setUp(world, { limit });
      const bystander = await paused();
      await cancel(world);
      await bystander.resume();
      expect(state()).toBeUndefined();
      expect(await open(world)).toEqual([]);
    });
  }
}

test("a hook that is killed at its timeout, after it has moved the counter, costs the owner nothing", async ({
  world,
}) => {
  const { claude, finish, state, before } = await setUp(world, { timeout: 3 });
  const script = join(world.root, "the plugin/scripts/stop.sh");
  world.write(
    script,
    readFileSync(script, "utf8").replace("printf '{", '[ -z "$(printenv HANG)" ] || sleep 60\nprintf \'{'),
  );
  const bystander = await claude({ env: { HANG: "yes" } });
  await bystander.done;

  await expect.poll(() => prevented(world)).toMatchObject([{ statePutBack: true }]);
  expect(state()).toBe(before);
  expect(await finish()).toBe(4);
});

test("a hook starts without waiting for Node, and is heard if Node never rules", async ({ world }) => {
  const { claude, checked } = await setUp(world);
  const stall = world.write(join(world.root, "stall"), "");
  const referee = `#!/bin/sh\nwhile [ -e "${stall}" ]; do sleep 0.02; done\n`;
  world.write(join(world.claudeDir, "hookscope/hookscope"), referee, { mode: 0o755 });
  const reply = hold();
  const bystander = await claude({
    script: ["Done.", reply],
    env: { LEAK: world.write(join(world.root, "leak"), "") },
  });
  await expect.poll(() => checked(bystander)).toBe(true);
  rmSync(stall);
  await reply.reached;
  expect(JSON.stringify(bystander.requests)).toContain("A key is in config.ts");
});

test("Node is asked once about a file that is no loop", async ({ world }) => {
  await world.install({ args: ["--guard"] });
  async function isRefereed(count) {
    world.write(join(world.project, ".gate/state/last.json"), JSON.stringify({ task: "lint", count }));
    const session = await world.claude({ plugins: [loopPlugin] });
    await session.done;
    const runs = await world.list("events", "--kind", "hook.run", "--session", session.id);
    return runs.some(({ data }) => data.guardMs !== undefined);
  }
  expect(await isRefereed(1)).toBe(true);
  await expect.poll(() => readdirSync(join(world.env.HOOKSCOPE_HOME, "guard/runs"))).toEqual([]);
  expect(await isRefereed(20)).toBe(false);
});

test(`the loop guard works under ${TAP_SINCE}, and doctor agrees`, async ({ world }) => {
  const { claude, finish, state, before, checked } = await setUp(world, { version: TAP_SINCE });
  const bystander = await claude({});
  await bystander.done;
  expect([checked(bystander), bystander.requests.length, state()]).toEqual([true, 1, before]);
  expect(await finish()).toBe(4);
  const doctor = await world.hookscope("doctor", { env: { HOOKSCOPE_CLAUDE: clientProgram(TAP_SINCE) } });
  expect(doctor.code, doctor.stdout).toBe(0);
});
