import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startInteractive } from "@/e2e/support/client/interactive";
import { CLIENTS, CURRENT_CLIENT } from "@/e2e/support/client/program";
import { ownState, storyOf } from "@/e2e/support/loops/own-loop";
import { expect, test } from "@/e2e/support/world";
import { bash, hold } from "@/lib/testing/script";

const anonymous = "env -u CLAUDE_SESSION_ID -u CLAUDE_CODE_SESSION_ID";

for (const version of CLIENTS) {
  test(`on ${version}, /hookscope:loop repeats any prompt in its own session alone`, async ({ world }) => {
    test.slow();
    await world.install({ version });
    const ran = join(world.root, "ran");
    const prompt = `[a]: say "hi" it's $HOME $1 $(touch ${ran}) !\`touch ${ran}\`\n---\niteration: 9\nEOF\n\`\`\`!\ntouch ${ran}\n\`\`\`\nthen <promise>ALL DONE</promise>`;
    const working = hold("Not yet.");
    const owner = await world.claude({
      version,
      prompt: `/hookscope:loop ${prompt} --max-iterations=5 --completion-promise "ALL DONE"`,
      script: [working, "<promise>NOT DONE</promise>", "So: <promise>ALL\nDONE</promise>"],
    });
    await working.reached;
    const bystander = await world.claude({ version });
    await bystander.done;
    working.release();
    await owner.done;

    expect(bystander.requests).toHaveLength(1);
    expect(owner.requests.map(({ text }) => text.includes(prompt))).toEqual([true, true, true]);
    expect([existsSync(ran), existsSync(ownState(world, owner.id))]).toEqual([false, false]);
    expect(await storyOf(world, owner)).toEqual(["start", "our block", "our block", "end: promise"]);
    expect(await world.list("loops")).toMatchObject([{ owner: owner.id, status: "ended", iteration: 3 }]);
    expect(await world.list("findings")).toEqual([]);
  });
}

for (const version of ["2.1.17", CURRENT_CLIENT]) {
  test(`on ${version}, a loop starts after a cd, outlives a resume, and is cancelled`, async ({ world }) => {
    test.slow();
    await world.install({ version });
    const git = (...args) => execFileSync("git", args, { cwd: world.root, env: world.env, encoding: "utf8" });
    git("init", "-q");
    mkdirSync(join(world.project, "sub"));
    const working = hold();
    const script = [bash("cd sub"), bash(`${world.bin} loop start 'keep going'`), "One.", working];
    const owner = await world.claude({ version, script });
    await working.reached;
    expect(owner.requests[2].toolResults[0].text).toContain("no limit and no promise");
    expect(readFileSync(ownState(world, owner.id), "utf8")).toContain("iteration: 2\n");
    expect(git("status", "--porcelain", "-uall", "shop")).toBe("");

    await world.hookscope("release", owner.id.slice(0, 8));
    working.release();
    await owner.done;
    expect(owner.requests).toHaveLength(4);

    const again = hold();
    const resumed = await world.claude({ version, resume: owner.id, script: ["Two.", again] });
    await again.reached;
    await resumed.end();

    const cancelling = await world.claude({ version, resume: owner.id, prompt: "/hookscope:cancel" });
    await cancelling.done;
    expect(cancelling.requests).toHaveLength(1);
    expect(await storyOf(world, owner)).toEqual(["start", "our block", "our block", "end: cancelled"]);
    expect(await world.list("trash")).toMatchObject([{ path: ownState(world, owner.id) }]);
  });
}

for (const version of ["2.1.17", CURRENT_CLIENT]) {
  test(`on ${version}, a person starts loops with no permission prompt, before and after a cd`, async ({
    world,
  }) => {
    test.slow();
    await world.install({ version });
    mkdirSync(join(world.project, "sub"));
    const start = bash(`${world.bin} loop start more --max-iterations 2`);
    const script = [bash("cd sub"), "One.", "<promise>OK</promise>", start, "One.", "Two."];
    const session = await startInteractive(world, {
      version,
      script,
    });
    await session.prompt(`/hookscope:loop it's "$HOME" --completion-promise OK`);
    await session.shows("its promise was kept");
    expect(session.requests[2].text).toContain(`it's "$HOME"`);
    await session.prompt("Start another");
    await session.shows("that was its limit");
    expect((await storyOf(world, session)).join()).toBe(
      "start,our block,end: promise,start,our block,end: limit",
    );
  });
}

test("a loop outlives /compact, and a scan that sees it doubles nothing", async ({ world }) => {
  await world.install();
  const first = await world.claude();
  await first.done;
  await world.hookscope("loop", "start", "again", "--max-iterations", "3", "--session", first.id.slice(0, 8));
  await (await world.claude({ resume: first.id, prompt: "/compact" })).done;

  const working = hold();
  const resumed = await world.claude({ resume: first.id, script: ["One.", working] });
  await working.reached;
  expect(await world.list("loops")).toMatchObject([{ status: "active", iteration: 2, maxIterations: 3 }]);
  working.release();
  await resumed.done;
  expect(resumed.requests).toHaveLength(3);
  expect(await storyOf(world, first)).toEqual(["start", "our block", "our block", "end: limit"]);
});

test("a loop with no session is claimed by the one that started it, not one that reads it", async ({
  world,
}) => {
  await world.install();
  const go = join(world.root, "go");
  const start = `${anonymous} ${world.bin} loop start 'keep going' --max-iterations 2`;
  const owner = await world.claude({ script: [bash(`${start}; until [ -e ${go} ]; do sleep 0.1; done`)] });
  await expect.poll(() => world.list("loops"), { timeout: 20_000 }).toMatchObject([{ owner: null }]);
  const [{ id, path }] = await world.list("loops");
  expect(path).toBe(ownState(world, id));
  expect(id).toHaveLength(12);

  const look = `ls .claude; cat .claude/*.md; ${world.bin} loops --json; ${world.bin} events --json`;
  const reader = await world.claude({ script: [bash(look)] });
  await reader.done;
  expect(reader.requests).toHaveLength(2);

  world.write(go, "");
  await owner.done;
  expect(owner.requests).toHaveLength(3);
  expect(await world.list("loops")).toMatchObject([{ id, owner: owner.id, status: "ended" }]);
  expect(await storyOf(world, owner)).toEqual(["start", "our block", "end: limit"]);
  expect(await world.list("events", "--kind", "loop.start")).toHaveLength(1);
  expect(await world.list("events", "--kind", "loop.end")).toHaveLength(1);
});

test("a user's own slash command claims the loop that it starts", async ({ world }) => {
  await world.install();
  const start = `${anonymous} ${world.bin} loop start again --max-iterations 2`;
  world.write(join(world.claudeDir, "commands/mine.md"), `---\nallowed-tools: Bash\n---\n!\`${start}\`\n`);
  const owner = await world.claude({ prompt: "/mine" });
  await owner.done;
  expect(await storyOf(world, owner)).toEqual(["start", "our block", "end: limit"]);
});

test.describe("with played Stops", () => {
  const id = randomUUID();
  const start = (world, ...args) => world.hookscope("loop", "start", "again", "--session", id, ...args);
  const stop = async (world, session_id = id, env = {}) => {
    const [{ stdout }] = await world.play({ hook_event_name: "Stop", session_id }, { env });
    return stdout ? JSON.parse(stdout) : undefined;
  };
  test.beforeEach(({ world }) => world.install());

  test("a damaged file lets the session stop, is kept, and is reported", async ({ world }) => {
    await start(world);
    const [loop] = await world.list("loops");
    const state = ownState(world, id);
    for (const text of [readFileSync(state, "utf8").replace("iteration: 1", "iteration: x"), "junk"]) {
      world.write(state, text);
      expect(await stop(world)).toEqual({ systemMessage: expect.stringContaining(state) });
      expect(readFileSync(state, "utf8")).toBe(text);
      await expect
        .poll(() => world.list("loops"))
        .toMatchObject([{ id: loop.id, status: "active", damage: expect.any(String) }]);
    }
    expect(await world.hookscope("loop", "cancel", loop.id)).toMatchObject({ code: 0 });
  });

  test("a loop runs while the data folder is broken", async ({ world }) => {
    rmSync(world.env.HOOKSCOPE_HOME, { recursive: true });
    world.write(world.env.HOOKSCOPE_HOME, "a file");
    expect(await start(world)).toMatchObject({ code: 0 });
    expect(await stop(world)).toMatchObject({ decision: "block", reason: "again" });
    await world.play({ hook_event_name: "UserPromptSubmit", session_id: id, prompt: "/hookscope:cancel" });
    expect(await stop(world)).toBeUndefined();
  });

  test("a bystander's Stop starts no Node", async ({ world }) => {
    await start(world);
    world.write(join(world.claudeDir, "hookscope/dist/hook.cjs"), 'console.log("true")');
    expect(await stop(world, randomUUID())).toBeUndefined();
    expect(await stop(world)).toBe(true);
  });

  test("a cancel holds against Stops that race it", async ({ world }) => {
    await start(world);
    const [loop] = await world.list("loops");
    let racing = true;
    const stops = (async () => {
      while (racing) await stop(world);
    })();
    expect(await world.hookscope("loop", "cancel", loop.id)).toMatchObject({ code: 0 });
    racing = false;
    await stops;
    expect(readdirSync(join(world.project, ".claude"))).toEqual([]);
    expect(await world.list("events", "--kind", "loop.end")).toMatchObject([
      { data: { reason: "cancelled" } },
    ]);
  });

  test("a second loop and bad input are refused, and the patched plugin's file is not driven", async ({
    world,
  }) => {
    const other = randomUUID();
    world.write(join(world.project, `.claude/ralph-loop.${other}.local.md`), "---\niteration: 1\n---\ngo");
    expect(await stop(world, other, { CLAUDE_CODE_SESSION_ID: "" })).toBeUndefined();

    expect(await start(world, "--max-iterations", "-1")).toMatchObject({ code: 2 });
    expect(await start(world, "--session", "../x")).toMatchObject({ code: 1 });
    expect(await start(world)).toMatchObject({ code: 0 });
    expect(await start(world)).toMatchObject({ code: 1, stderr: expect.stringContaining("a loop already") });
  });
});

test("install and uninstall leave a user's own command of the same name alone", async ({ world }) => {
  const folder = join(world.claudeDir, "commands/hookscope");
  const own = world.write(join(folder, "loop.md"), "Mine.");
  await world.install();
  expect(readFileSync(join(folder, "cancel.md"), "utf8")).not.toContain(world.root);
  const prompt = "/hookscope:loop again";
  await world.play({ hook_event_name: "UserPromptSubmit", session_id: randomUUID(), prompt });
  expect(await world.list("loops")).toEqual([]);

  await world.hookscope("uninstall");
  expect(readdirSync(folder)).toEqual(["loop.md"]);
  expect(readFileSync(own, "utf8")).toBe("Mine.");
});
