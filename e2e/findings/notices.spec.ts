import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openLock } from "@/db/lock";
import { skipOnboarding, startInteractive } from "@/e2e/support/client/interactive";
import { CLIENTS } from "@/e2e/support/client/program";
import { errand, task } from "@/e2e/support/loops/hijack";
import { loopPlugin, startLoop } from "@/e2e/support/loops/plugin";
import { expect, test } from "@/e2e/support/world";
import { claudePaths } from "@/lib/claude/paths";
import { modFolder } from "@/lib/claude/settings/own-mod";
import { clientHas, OLDEST_CLIENT } from "@/lib/claude/versions";
import { homePaths } from "@/lib/home/paths";
import { bash, hold, tool } from "@/lib/testing/script";

/** By the client's own account of its hooks. */
const noticesOf = (session) =>
  session
    .hookRuns()
    .filter(({ stdout }) => stdout.startsWith('{"systemMessage":"hookscope:'))
    .map(({ hook_event: event, stdout }) => ({ event, text: JSON.parse(stdout).systemMessage }));

const sentToModel = (session) => JSON.stringify(session.requests.map(({ body }) => body.messages));

const isDue = (world, { id }) => existsSync(join(homePaths(world.env).notices, "due", id));

async function startOwner(world, { limit, version = undefined }) {
  const working = hold();
  const options = { version, plugins: [loopPlugin], prompt: startLoop(task, limit), script: [working] };
  const owner = await world.claude(options);
  await working.reached;
  return { ...owner, working };
}

async function runVictim(world, options = {}) {
  const victim = await world.claude({ plugins: [loopPlugin], prompt: errand, ...options });
  await victim.done;
  return victim;
}

function addHook(world, event, source, { matcher, timeout } = {}) {
  const script = world.write(join(world.project, `${event}.sh`), `#!/bin/sh\n${source}\n`, { mode: 0o755 });
  const hooks = { [event]: [{ hooks: [{ type: "command", command: script, timeout }], matcher }] };
  world.write(join(world.project, ".claude", "settings.json"), JSON.stringify({ hooks }));
}

const crash = "echo 'no such rule file' >&2; exit 1";

for (const version of CLIENTS) {
  test(`on ${version} a victim that only replies is told at its second Stop, and its model never`, async ({
    world,
  }) => {
    await world.install({ version });
    const owner = await startOwner(world, { version, limit: 4 });
    const third = hold();
    const script = ["Fixed the typo.", "Migrating.", third];
    const victim = await world.claude({ version, plugins: [loopPlugin], prompt: errand, script });
    await third.reached;
    const [hijack] = await world.list("findings");
    expect(existsSync(join(homePaths(world.env).notices, "told", `${victim.id}.${hijack.id}`))).toBe(true);
    third.release();
    await victim.done;
    owner.working.release();
    await owner.done;

    expect(sentToModel(victim)).not.toContain("was captured");
    expect(JSON.stringify(await world.list("events", "--session", victim.id))).not.toContain("was captured");
    // The oldest client gives no account of its hooks.
    if (version === "2.1.17") return;
    expect(noticesOf(victim)).toEqual([{ event: "Stop", text: expect.stringContaining(task.slice(0, 20)) }]);
    expect(noticesOf(victim)[0].text).toContain(`hookscope loop isolate ${hijack.loopId.slice(0, 8)}`);
    expect(noticesOf(victim)[0].text).toContain("Free this session, keep");
    expect(noticesOf(owner)).toEqual([]);
  });
}

test("the oldest client shows a capture in the terminal", async ({ world }) => {
  const version = OLDEST_CLIENT;
  await world.install({ version });
  skipOnboarding(world);
  await startOwner(world, { version, limit: 1000 });
  const last = hold();
  const script = ["Fixed the typo.", "Migrating.", last];
  const victim = await startInteractive(world, { version, script, args: ["--plugin-dir", loopPlugin] });
  await victim.prompt(errand);
  await last.reached;
  await victim.shows("hookscope: this session was captured");
});

// The others write nothing of a failing hook to their transcripts.
for (const version of CLIENTS.filter((version) => clientHas(version, "hook-rows"))) {
  test(`on ${version} a crashed guard shows in the terminal, and its model hears nothing`, async ({
    world,
  }) => {
    await world.install({ version });
    addHook(world, "PreToolUse", crash);
    const session = await startInteractive(world, { version, script: [bash("ls"), "Listed.", "Bye now."] });
    await session.prompt("List the files");
    await session.shows("Listed.");
    // Old clients lose a prompt that is sent before the Stop hooks are done.
    await expect.poll(session.screen).not.toContain("esc to interrupt");
    // Without the mod, only the drain at the end of the turn finds it.
    if (clientHas(version, "mods")) await session.shows("Stop says: hookscope: a safety hook");
    else await expect.poll(() => isDue(world, session), { timeout: 60_000 }).toBe(true);
    await session.prompt("Thank you");
    await session.shows("Bye now.");
    await session.shows("says: hookscope: a safety hook");
    expect(sentToModel(session)).not.toContain("safety hook");
  });
}

test("a victim is told even if that Stop ends the loop", async ({ world }) => {
  await world.install();
  await startOwner(world, { limit: 2 });
  const [notice, ...others] = noticesOf(await runVictim(world));
  expect(notice.text).toContain("ended that loop");
  expect(others).toEqual([]);
});

test("parallel victims are each told once, with a console running and a tool call first", async ({
  world,
}) => {
  await world.install();
  await world.serve();
  await startOwner(world, { limit: 1000 });
  const holds = [0, 1, 2].map(() => ({ first: hold([bash("ls"), bash("pwd")]), last: hold() }));
  const victims = await Promise.all(
    holds.map(({ first, last }) =>
      world.claude({
        plugins: [loopPlugin],
        prompt: errand,
        script: ["Fixed.", first, "One.", "Two.", last],
      }),
    ),
  );
  await expect.poll(() => victims.every((victim) => isDue(world, victim)), { timeout: 60_000 }).toBe(true);
  for (const { first } of holds) first.release();
  await Promise.all(holds.map(({ last }) => last.reached));
  for (const victim of victims) {
    expect(noticesOf(victim)).toMatchObject([{ event: "PreToolUse" }]);
    expect(sentToModel(victim)).not.toContain("was captured");
  }
});

for (const [name, command] of Object.entries({
  "a muted kind": ["findings", "mute", "kind", "loop-hijack"],
  "the switch": ["install", "--no-notices"],
})) {
  test(`${name} keeps a capture silent`, async ({ world }) => {
    await world.install();
    expect((await world.hookscope(...command)).code).toBe(0);
    await startOwner(world, { limit: 3 });
    expect(noticesOf(await runVictim(world))).toEqual([]);
    expect(await world.list("findings")).toMatchObject([{ kind: "loop-hijack" }]);
  });
}

test("a failing guard is told of at the next call of its turn, and not again after a rebuild and a resume", async ({
  world,
}) => {
  await world.install();
  addHook(world, "PreToolUse", crash);
  const [second, last] = [hold([bash("pwd")]), hold()];
  const session = await world.claude({ script: [bash("ls"), second, bash("id"), bash("date"), last] });
  await expect.poll(() => isDue(world, session), { timeout: 60_000 }).toBe(true);
  second.release();
  last.release();
  await session.done;
  expect(noticesOf(session)).toEqual([
    { event: "PreToolUse", text: expect.stringContaining("The Bash tool ran unguarded") },
  ]);
  expect(sentToModel(session)).not.toContain("safety hook");

  await world.hookscope("rebuild");
  const resumed = await world.claude({ resume: session.id, script: [bash("ls")] });
  await resumed.done;
  expect(noticesOf(resumed)).toEqual([]);
});

/** Without the mod, runs one turn with a call, lets `between` act once that is recorded, and resumes. */
async function noticesAtResume(world, between = async (_finding) => {}) {
  rmSync(modFolder(claudePaths(world.env)), { recursive: true });
  const first = await world.claude({ script: [bash("ls")] });
  await first.done;
  const [finding] = await world.list("findings");
  expect(finding.status).toBe("open");
  await between(finding);
  const resumed = await world.claude({ resume: first.id });
  await resumed.done;
  return noticesOf(resumed).map(({ text }) => text);
}

const deny = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}';

for (const [name, event, source, fields, told] of [
  ["a dropped denial", "PreToolUse", `echo Welcome; echo '${deny}'`, {}, "dropped that"],
  ["a crash on prompts", "UserPromptSubmit", crash, {}, "went to the model without it"],
  [
    "a crash with control characters",
    "PreToolUse",
    `echo 'a\u0007"\u202e' >&2; exit 1`,
    {},
    'a\\u0007"\\u202e',
  ],
  ["a missing program", "PreToolUse", "no-such-jq .tool_input; exit 0", {}, "no-such-jq"],
  ["a timeout", "PreToolUse", "exec sleep 60", { timeout: 1 }, "ran unguarded"],
  ["a sound guard's answer", "PreToolUse", "echo '{}'; echo checked >&2", {}, undefined],
  ["a formatter's crash", "PostToolUse", crash, {}, undefined],
] as const) {
  test(`${name} is ${told ? "told of" : "not told of"} in a session of one turn`, async ({ world }) => {
    await world.install();
    addHook(world, event, source, fields);
    const session = await world.claude({ script: [bash("ls")] });
    await session.done;
    expect(noticesOf(session).map(({ text }) => text)).toEqual(told ? [expect.stringContaining(told)] : []);
  });
}

test("a guard that fails only in a subagent is told of in the same turn", async ({ world }) => {
  await world.install();
  addHook(world, "PreToolUse", crash, { matcher: "Bash" });
  const agent = tool("Agent", { description: "Look", prompt: "Look around", run_in_background: false });
  const last = hold();
  const session = await world.claude({ script: [agent, bash("ls"), "Looked.", last] });
  await expect.poll(() => isDue(world, session), { timeout: 60_000 }).toBe(true);
  last.release();
  await session.done;
  expect(noticesOf(session)).toMatchObject([{ text: expect.stringContaining("ran unguarded") }]);
});

test("Node is started for no sound guard, and once for one that keeps failing", async ({ world }) => {
  await world.install();
  const starts = join(world.project, "starts");
  const spy = `if (process.argv[2] === "Notice") require("fs").appendFileSync(${JSON.stringify(starts)}, "x");`;
  const bundle = join(claudePaths(world.env).scripts, "dist", "hook.cjs");
  world.write(bundle, `${spy}\n${readFileSync(bundle, "utf8")}`);
  const script = ["ls", "pwd", "id", "date"].map((command) => bash(`${command}; sleep 0.2`));

  addHook(world, "PreToolUse", "echo '{}'; echo checked >&2");
  await (await world.claude({ script })).done;
  expect(existsSync(starts)).toBe(false);
  addHook(world, "PreToolUse", crash);
  await (await world.claude({ script })).done;
  expect(readFileSync(starts, "utf8")).toBe("x");
});

test("a capture beside a slow Stop hook is told of at the next call", async ({ world }) => {
  await world.install();
  await startOwner(world, { limit: 1000 });
  addHook(world, "Stop", "sleep 4");
  const [first, last] = [hold([bash("ls")]), hold()];
  const victim = await world.claude({
    plugins: [loopPlugin],
    prompt: errand,
    script: ["Fixed.", first, last],
  });
  await expect.poll(() => isDue(world, victim), { timeout: 60_000 }).toBe(true);
  first.release();
  await last.reached;
  expect(noticesOf(victim)).toMatchObject([{ event: "PreToolUse" }]);
});

for (const [name, source, fields, told] of [
  ["a guard that missed a call", "exit 2", { matcher: "bash" }, "is not running"],
  ["a crashed guard", crash, {}, "ran unguarded"],
] as const) {
  test(`without the mod, ${name} is told of after the turn`, async ({ world }) => {
    await world.install();
    addHook(world, "PreToolUse", source, fields);
    expect(await noticesAtResume(world)).toEqual([expect.stringContaining(told)]);
  });
}

for (const [name, act] of Object.entries({
  dismissed: (world, { id }) => world.hookscope("findings", "dismiss", id),
  mended: (world) => addHook(world, "PreToolUse", "exit 0"),
  removed: (world) => rmSync(join(world.project, ".claude", "settings.json")),
})) {
  test(`a guard that was ${name} meanwhile is not told of`, async ({ world }) => {
    await world.install();
    addHook(world, "PreToolUse", crash);
    expect(await noticesAtResume(world, (finding) => act(world, finding))).toEqual([]);
  });
}

test("a Stop does not wait for a log that another process holds", async ({ world }) => {
  await world.install();
  const lock = openLock(homePaths(world.env).lock);
  await lock.hold(async () => {
    const stop = { session_id: "s1", hook_event_name: "Stop", stop_hook_active: true };
    expect(await world.play(stop)).toMatchObject([{ code: 0, stdout: "", stderr: "" }]);
  });
});
