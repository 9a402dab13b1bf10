import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startOwner } from "@/e2e/support/loops/hijack";
import { ownState, storyOf } from "@/e2e/support/loops/own-loop";
import { loopPlugin, loopStateFile } from "@/e2e/support/loops/plugin";
import { RELEASES, releasedProgram } from "@/e2e/support/setup/releases";
import { expect, test } from "@/e2e/support/world";
import { bash, hold } from "@/lib/testing/script";

const read = (path) => readFileSync(path, "utf8");

const failingHook = "echo broken >&2; exit 1";

/** Only the install's ledger knows that the empty `env` was there before it. */
const usersSettings = `{
\t"env": { },
\t"hooks": { "PreToolUse": [{ "hooks": [{ "type": "command", "command": "${failingHook}" }] }] }
}`;

const ownSettings = JSON.stringify({ autoReap: false, mute: { hooks: [failingHook] } });

/** Installs with a release. `upgrade` replaces the package, as npm would, and runs nothing. */
async function installRelease(world, commit, args) {
  const current = world.bin;
  const settingsFile = world.write(join(world.claudeDir, "settings.json"), usersSettings);
  world.write(join(world.env.HOOKSCOPE_HOME, "settings.json"), ownSettings);
  world.bin = releasedProgram(commit);
  await world.install({ args });
  return {
    upgrade() {
      world.bin = current;
    },
    hooksAreCurrent: () => read(join(world.claudeDir, "hookscope/dist/hookscope.cjs")) === read(current),
    async expectCleanUninstall() {
      expect(await world.hookscope("uninstall")).toMatchObject({ code: 0 });
      expect(read(settingsFile)).toBe(usersSettings);
      expect(existsSync(join(world.claudeDir, "hookscope/record.sh"))).toBe(false);
    },
  };
}

/** A session that makes one tool call and stops, beside another's loop. */
async function runBystander(world) {
  const session = await world.claude({ plugins: [loopPlugin], script: [bash("ls")] });
  expect(await session.done).toMatchObject({ code: 0 });
  expect(session.requests, "the loop guard lets it stop").toHaveLength(2);
  return session;
}

for (const commit of RELEASES) {
  test(`the hooks of ${commit} record, tap and guard before and after the first new command`, async ({
    world,
  }) => {
    const release = await installRelease(world, commit, ["--guard"]);
    const owner = await startOwner(world);
    const loopState = read(join(world.project, loopStateFile));

    release.upgrade();
    const before = await runBystander(world);
    expect(release.hooksAreCurrent()).toBe(false);
    expect(await world.list("loops")).toMatchObject([{ owner: owner.id, status: "active" }]);
    expect(release.hooksAreCurrent()).toBe(true);
    const after = await runBystander(world);

    expect(read(join(world.project, loopStateFile))).toBe(loopState);
    for (const { id } of [before, after]) {
      const events = await world.list("events", "--session", id);
      const dataOf = (wanted) => events.filter(({ kind }) => kind === wanted).map(({ data }) => data);
      expect(dataOf("PostToolUse")).toMatchObject([
        { tool_name: "Bash", permission_mode: expect.any(String) },
      ]);
      expect(dataOf("hijack.prevented")).toMatchObject([{ owner: owner.id }]);
      const run = dataOf("hook.run").find(({ command }) => command === failingHook);
      expect(run, "only the tap sees a hook's input").toMatchObject({
        exitCode: 1,
        input: expect.anything(),
      });
    }
    const open = (await world.list("findings")).filter(({ status }) => status === "open");
    expect(open, "the failing hook is still muted").toEqual([]);
    expect(await world.hookscope("doctor")).toMatchObject({ code: 0 });
    await release.expectCleanUninstall();
  });

  test(`the history, the trash and a running loop of ${commit} carry on`, async ({ world }) => {
    const release = await installRelease(world, commit, []);
    const ended = await world.claude({ script: [bash("ls")] });
    await ended.done;
    const folder = join(world.env.HOOKSCOPE_SESSIONS_DIR, ended.id);
    const notes = world.write(join(folder, "notes.txt"), "Keep this");
    await world.hookscope("reap", "--apply", "--kind", "session-folder");
    expect(existsSync(folder)).toBe(false);

    const working = hold();
    const prompt = "/hookscope:loop keep going --max-iterations 4";
    const owner = await world.claude({ prompt, script: ["One.", working] });
    await working.reached;
    expect(read(ownState(world, owner.id))).toContain("iteration: 2\n");
    const history = await world.list("events", "--session", ended.id);

    release.upgrade();
    expect(await world.list("events", "--session", ended.id)).toMatchObject(history);
    expect(release.hooksAreCurrent()).toBe(true);

    working.release();
    await owner.done;
    expect(owner.requests).toHaveLength(4);
    expect(await storyOf(world, owner)).toEqual([
      "start",
      "our block",
      "our block",
      "our block",
      "end: limit",
    ]);

    const [item] = await world.list("trash");
    expect(await world.hookscope("restore", item.id)).toMatchObject({ code: 0 });
    expect(read(notes)).toBe("Keep this");
    expect(await world.hookscope("doctor")).toMatchObject({ code: 0 });
    await release.expectCleanUninstall();
  });
}
