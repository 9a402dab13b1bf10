import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loopPlugin, startLoop } from "@/e2e/support/loops/plugin";
import { expect, test } from "@/e2e/support/world";
import { bash, hold } from "@/lib/testing/script";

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

test("a hook that a tool call keeps from being overridden is found while it goes on", async ({ world }) => {
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "echo Run the tests first >&2; exit 2" }] }] };
  world.write(join(world.project, ".claude/settings.json"), JSON.stringify({ hooks }));
  const pause = hold();
  const fiveBlocks = [...Array(5).fill("Done."), bash("true")];
  const session = await world.claude({ script: [...Array(5).fill(fiveBlocks).flat(), pause] });
  await pause.reached;
  await expect
    .poll(() => summaries(world, "loop-runaway"))
    .toEqual([expect.stringMatching(/^open.*Run the tests first.*25 blocks/)]);

  await world.hookscope("release", session.id);
  pause.release();
  await session.done;
  expect(await summaries(world, "loop-runaway")).toEqual([expect.stringMatching(/^resolved/)]);
});

test("a goal is a loop until it is met, given up or cleared, and raises nothing", async ({ world }) => {
  const verdicts = [
    { ok: false, reason: "Two fail." },
    { ok: true, reason: "They pass." },
    { ok: false, impossible: true, reason: "They cannot." },
    "no verdict",
  ];
  const session = await world.claude({ prompt: null, script: Object.assign([], { verdicts }) });
  const others = async () => (await world.list("hooks")).filter(({ ours }) => !ours);
  for (const goal of ["the tests pass", "pigs fly", "the docs build"]) await session.say(`/goal ${goal}`);
  await expect.poll(others).toMatchObject([{ name: "/goal the docs build", failures: 1 }]);
  const loops = await world.list("loops");
  expect(loops).toMatchObject([
    { prompt: "the docs build", status: "active", owner: session.id },
    { prompt: "pigs fly", status: "ended", endReason: "impossible" },
    { prompt: "the tests pass", status: "ended", endReason: "met", iteration: 2 },
  ]);
  expect((await world.hookscope("hooks")).stdout).not.toContain("replay");
  const runs = await world.list("events", "--kind", "hook.run");
  const { id } = runs.find(({ data }) => data.command === "the tests pass");
  const panel = await (await world.serve()).fetch(`/api/timeline/firing?ids=${id}`);
  expect(await panel.json()).toMatchObject({ firings: [{ event: "Stop" }], replay: null });
  expect((await world.hookscope("hooks", "replay", String(id))).stderr).toContain("check of a /goal");
  expect((await world.hookscope("loop", "cancel", loops[0].id)).stderr).toContain("/goal clear");

  await session.say("/goal clear");
  await expect.poll(others).toEqual([]);
  expect((await world.list("loops"))[0]).toMatchObject({ status: "cancelled" });
  expect(await world.list("findings")).toEqual([]);
});

/** The fixture plugin, with a Stop hook that answers with context and no decision. */
function contextPlugin(world) {
  const root = join(world.root, "loop-plugin");
  cpSync(loopPlugin, root, { recursive: true });
  const script = join(root, "scripts/stop.sh");
  const answer = '"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"%s"}';
  writeFileSync(script, readFileSync(script, "utf8").replace('"decision":"block","reason":"%s"', answer));
  return root;
}

test("a hijack by additionalContext is found, released and guarded against", async ({ world }) => {
  const plugins = [contextPlugin(world)];
  const [busy, held] = [hold(), hold()];
  const owner = await world.claude({ plugins, prompt: startLoop(task, 20), script: [busy] });
  await busy.reached;
  const victim = await world.claude({ plugins, script: ["One.", "Two.", held] });
  await held.reached;
  const hook = expect.stringContaining("stop.sh");
  await expect
    .poll(() => world.list("findings"))
    .toMatchObject([
      { kind: "loop-hijack", status: "open", owner: owner.id, victim: victim.id, blocksInVictim: 2, hook },
    ]);

  await world.hookscope("release", victim.id);
  held.release();
  await victim.done;
  expect(victim.requests).toHaveLength(3);

  await world.install({ args: ["--guard"] });
  const [{ iteration }] = await world.list("loops");
  const bystander = await world.claude({ plugins });
  await bystander.done;
  expect(bystander.requests).toHaveLength(1);
  expect(await world.list("loops")).toMatchObject([{ iteration }]);
});

test("loops that hold only their owners raise nothing, through a compaction and a resume", async ({
  world,
}) => {
  test.slow();
  const once = `grep -q '"stop_hook_active":true' || { echo Run the tests first >&2; exit 2; }`;
  const hooks = { Stop: [{ hooks: [{ type: "command", command: once }] }] };
  world.write(join(world.project, ".claude/settings.json"), JSON.stringify({ hooks }));
  const elsewhere = join(world.root, "blog");
  mkdirSync(elsewhere);

  const pause = hold();
  const owner = await world.claude({ plugins, prompt: startLoop(task, 4), script: ["One.", pause] });
  await pause.reached;
  await (await world.claude({ plugins, prompt: startLoop(task, 2), cwd: elsewhere })).done;
  const isolated = await Promise.all(
    [1, 2].map(() => world.claude({ prompt: `/hookscope:loop Tidy up --max-iterations 2` })),
  );
  await Promise.all(isolated.map(({ done }) => done));
  await owner.kill("SIGTERM");
  await (await world.claude({ plugins, prompt: "/compact", resume: owner.id })).done;
  const resumed = await world.claude({ plugins, prompt: "Go on", resume: owner.id });
  await resumed.done;

  expect(resumed.requests.at(-1).text).toContain(task);
  expect(await world.list("findings")).toEqual([]);
});
