import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLIENTS, CURRENT_CLIENT } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { jsonLines } from "@/lib/testing/process";
import { bash, hold, tool } from "@/lib/testing/script";

const turn = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"];
const printExports = bash('echo "$CLAUDE_SESSION_ID $CLAUDE_SESSION_DIR"');

const scriptsOf = (world) => join(world.claudeDir, "hookscope");
const folderOf = (world, session) => join(world.env.HOOKSCOPE_SESSIONS_DIR, session.id);
const toolResults = (session) => session.requests.at(-1).toolResults;
const kindsOf = (events, wanted) => events.map(({ kind }) => kind).filter((kind) => wanted.includes(kind));

const filesUnder = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => readFileSync(join(folder, name), "utf8"));

/** By the client's own account: what it printed, and what it wrote in its transcripts. */
async function expectUndisturbed(world, session) {
  expect(await session.done).toMatchObject({ code: 0, stderr: "" });
  for (const run of session.hookRuns()) expect(run).toMatchObject({ exit_code: 0, stdout: "", stderr: "" });
  expect(filesUnder(join(world.claudeDir, "projects"), ".jsonl").join()).not.toMatch(
    /hook_\w*(error|cancelled)|hook (error|feedback)/,
  );
}

for (const version of CLIENTS) {
  test(`client ${version} is recorded once and in order, and its Bash tool sees the exports`, async ({
    world,
  }) => {
    await world.install({ version, args: ["--export-session-id"] });
    await world.install({ version, args: ["--scope", "local"] });
    const session = await world.claude({ version, script: [printExports] });
    await expectUndisturbed(world, session);

    const folder = folderOf(world, session);
    expect(toolResults(session)).toMatchObject([{ text: `${session.id} ${folder}` }]);
    expect(statSync(folder).mode & 0o777).toBe(0o700);
    expect(readFileSync(join(folder, "setup.log"), "utf8")).toMatch(
      new RegExp(`^time: \\S+Z\ntrigger: startup\ncwd: ${world.project}\n$`),
    );

    const own = ["session.setup", "env.export", "env.export"];
    const events = await world.list("events", "--session", session.id);
    expect(kindsOf(events, [...turn, ...own])).toEqual([turn[0], ...own, ...turn.slice(1)]);
  });

  test(`client ${version} gets one folder and one set of exports through Setup, resume and compaction`, async ({
    world,
  }) => {
    await world.install({ version, args: ["--export-session-id"] });
    const first = await world.claude({ version, args: ["--init"] });
    await first.done;
    await (await world.claude({ version, resume: first.id, prompt: "/compact" })).done;
    const resumed = await world.claude({ version, resume: first.id, script: [printExports] });
    await expectUndisturbed(world, resumed);

    expect(toolResults(resumed)).toMatchObject([{ text: `${first.id} ${folderOf(world, first)}` }]);
    const exports = filesUnder(join(world.claudeDir, "session-env", first.id), ".sh").join("");
    expect(exports.match(/^export \w+/gm)).toEqual(["export CLAUDE_SESSION_ID", "export CLAUDE_SESSION_DIR"]);
    const setups = await world.list("events", "--session", first.id, "--kind", "session.setup");
    expect(setups).toMatchObject([{ data: { trigger: "init", cwd: world.project } }]);
  });
}

const breakages = {
  "the scripts are gone": (world) => rmSync(scriptsOf(world), { recursive: true }),
  "the recorder is torn": (world) => world.write(join(scriptsOf(world), "record.sh"), "spool() { if '"),
  "the spool cannot be written": (world) => {
    rmSync(world.env.HOOKSCOPE_HOME, { recursive: true });
    world.write(world.env.HOOKSCOPE_HOME, "");
  },
};

for (const version of ["2.1.17", CURRENT_CLIENT]) {
  for (const [trouble, cause] of Object.entries(breakages)) {
    test(`client ${version} notices nothing when ${trouble}`, async ({ world }) => {
      await world.install({ version });
      cause(world);
      const file = join(world.project, "large.txt");
      const write = tool("Write", { file_path: file, content: "a line\n".repeat(50_000) });
      const session = await world.claude({ version, script: [write] });

      await expectUndisturbed(world, session);
      expect(statSync(file).size).toBe(350_000);
      expect(session.requests).toHaveLength(2);
    });
  }

  test(`client ${version} carries on through an uninstall`, async ({ world }) => {
    await world.install({ version });
    const working = hold(bash('echo kept >"$CLAUDE_SESSION_DIR/file" && cat "$CLAUDE_SESSION_DIR/file"'));
    const session = await world.claude({ version, script: [working] });
    await working.reached;

    expect(await world.hookscope("uninstall", "--purge")).toMatchObject({ code: 0 });
    working.release();
    await expectUndisturbed(world, session);
    expect(toolResults(session)).toMatchObject([{ text: "kept" }]);
    expect(existsSync(world.env.HOOKSCOPE_HOME)).toBe(false);
  });
}

test("the hooks outlive the package, and do not use a project's Node", async ({ world }) => {
  const cache = join(world.root, "npx cache");
  const dist = dirname(world.bin);
  for (const name of readdirSync(dist).filter((name) => /\.(c?js|sh)$/.test(name))) {
    cpSync(join(dist, name), join(cache, "dist", name));
  }
  symlinkSync(join(dist, "..", "node_modules"), join(cache, "node_modules"));
  expect(
    await world.start(join(cache, "dist", "hookscope.cjs"), ["install", "--export-session-id"]).done,
  ).toMatchObject({
    code: 0,
  });
  rmSync(cache, { recursive: true });

  const node = world.write(join(world.project, "bin", "node"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const env = {
    PATH: `${dirname(node)}:/usr/bin:/bin`,
    NODE_OPTIONS: "--require ./missing.cjs",
    HOOKSCOPE_HOME: undefined,
    HOOKSCOPE_SESSIONS_DIR: undefined,
  };
  const session = await world.claude({ env, script: [printExports] });
  await expectUndisturbed(world, session);
  expect(toolResults(session)).toMatchObject([{ text: `${session.id} ${folderOf(world, session)}` }]);

  // Nothing but the hooks' own drain can have emptied it.
  await expect.poll(() => readdirSync(join(world.env.HOOKSCOPE_HOME, "spool"))).toEqual([]);
  const listing = world.start(join(scriptsOf(world), "hookscope"), ["events", "--json"], { env });
  expect(kindsOf(jsonLines((await listing.done).stdout), turn)).toEqual(turn);
});
