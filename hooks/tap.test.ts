/** @module-tag slow */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, realpathSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { shellQuote } from "@/domain/text/shell";
import { createStory, STATE } from "@/e2e/support/story";
import { renderTap, tapOf } from "@/lib/actions/install/install-tap";
import { MAX_TAPPED_TEXT } from "@/lib/ingest/sources/tap-run";

const payload = (fields = {}) =>
  `${JSON.stringify({ session_id: "s1", hook_event_name: "PreToolUse", ...fields })}\n`;
const huge = payload({ text: "é ".repeat(1_000_000) });

// As on Debian, where sh stays above the tap, and as on macOS, where it is bash and becomes the tap.
describe.each(["/bin/sh", "/bin/bash"])("where sh is %s", (shell) => {
  function setUp() {
    const story = createStory();
    const sh = join(story.root, "sh");
    symlinkSync(shell, sh);
    const text = renderTap(story.context, import.meta.dirname).replace("#!/bin/sh", `#!${sh}`);
    const tap = story.write(tapOf(story.context), text, { mode: 0o755 });
    const script = (name, content = "") => story.write(join(story.context.claude.scripts, name), content);
    script("tap.on", "on");

    function start(command, { env = {}, before = "" } = {}) {
      const child = spawn(sh, ["-c", `${before}${shellQuote(tap)} ${shellQuote(command)}`], {
        cwd: story.project,
        detached: true,
        env: { ...story.env, CLAUDE_PID: String(process.pid), CLAUDE_PROJECT_DIR: story.project, ...env },
      });
      return child;
    }

    async function run(command, { input = payload(), ...options } = {}) {
      const child = start(command, options);
      child.stdin.end(input);
      const [stdout, stderr, [code, signal]] = await Promise.all([
        buffer(child.stdout),
        buffer(child.stderr),
        once(child, "exit"),
      ]);
      return { stdout: stdout.toString("latin1"), stderr: String(stderr), code: code ?? signal };
    }

    const runs = async () =>
      (await story.events({ kind: "hook.run" })).map(({ data }) => data).filter((data) => data.input);
    return { story, tap, script, start, run, runs };
  }

  test("records a run privately, with only the variables that hold no secret", async () => {
    const { story, run, runs } = setUp();
    const env = {
      CLAUDE_PLUGIN_ROOT: "/x/plugins/cache/market/lint/1.0.2",
      CLAUDE_CODE_MESSAGING_TOKEN: "x",
    };
    const command = "sleep 0.05; printf 'a\\377'; echo no >&2; exit 2";
    expect(await run(command, { env })).toEqual({ stdout: "a\xff", stderr: "no\n", code: 2 });

    const { tap } = story.context.home;
    for (const name of readdirSync(tap)) expect(statSync(join(tap, name)).mode & 0o077).toBe(0);
    const [recorded] = await runs();
    expect(recorded).toMatchObject({
      command,
      input: payload(),
      stderr: "no\n",
      exitCode: 2,
      outcome: "blocked",
      plugin: "lint",
    });
    expect(recorded.durationMs).toBeGreaterThan(35);
    expect(Object.keys(recorded.env)).toEqual(["CLAUDE_PID", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR"]);
    expect(readdirSync(tap)).toEqual([]);
  });

  test("passes megabytes both ways, and marks what it shortened or redacted", async () => {
    const { run, runs } = setUp();
    expect((await run("cat", { input: huge })).stdout === Buffer.from(huge).toString("latin1")).toBe(true);
    await run("true", { input: payload({ tool_input: { password: "open sesame" } }) });

    const [long, secret] = await runs();
    expect([long.shortened, long.input.length, long.inputRedacted]).toEqual([
      ["input", "stdout"],
      MAX_TAPPED_TEXT,
      undefined,
    ]);
    expect([JSON.parse(secret.input).tool_input, secret.inputRedacted]).toEqual([
      { password: "[redacted]" },
      true,
    ]);
  });

  test.each([
    ["no file can grow", () => ({ before: "ulimit -f 0; " })],
    ["files are cut short", () => ({ before: "ulimit -f 1; " })],
    ["the data folder cannot be made", () => ({ env: { HOOKSCOPE_HOME: "/dev/null/data" } })],
    ["the data folder is gone", (story) => ({ env: { HOOKSCOPE_HOME: join(story.root, "gone/data") } })],
    ["there is no PATH", () => ({ env: { PATH: "/nowhere" } })],
  ])("the hook runs as ever when %s", async (_, breakage) => {
    const { story, run, runs } = setUp();
    const input = payload({ text: "x".repeat(200_000) });
    const { stdout, ...rest } = await run("/bin/cat; echo no >&2; exit 3", { input, ...breakage(story) });
    expect([stdout === input, rest]).toEqual([true, { stderr: "no\n", code: 3 }]);
    expect(await runs()).toEqual([]);
  });

  test("exits with the hook, though its child keeps every stream and reads nothing", async () => {
    const child = setUp().start("exec 9<&0; sleep 60 <&9 & exit 7");
    child.stdin.end(huge);
    onTestFinished(() => void process.kill(-child.pid, "SIGKILL"));
    expect(await once(child, "exit")).toEqual([7, null]);
  });

  test("passes output on while the hook runs, and a signal to it, and records that", async () => {
    const { start, runs } = setUp();
    const child = start("read -r _; trap 'echo bye; exit 5' TERM; echo ready; while :; do sleep 0.05; done");
    child.stdin.end(payload());
    expect(String(await once(child.stdout, "data"))).toBe("ready\n");
    process.kill(-child.pid, "SIGTERM");
    await expect
      .poll(runs, { timeout: 4000 })
      .toMatchObject([{ stdout: "ready\nbye\n", exitCode: 5, outcome: "cancelled" }]);
  });

  test("dies of the signal that killed the hook, where the shell tells of it", async () => {
    const { run } = setUp();
    const code = realpathSync(shell).endsWith("bash") ? 137 : "SIGKILL";
    expect(await run("kill -KILL $$")).toEqual({ stdout: "", stderr: "", code });
    expect((await run("exit 137")).code).toBe(137);
  });

  test.each([
    ["the Bash tool", { CLAUDE_PROJECT_DIR: "" }],
    ["an MCP server", { CLAUDE_PID: "" }],
  ])("leaves the input of %s unread", async (_, env) => {
    const child = setUp().start("echo started; exit 4", { env });
    expect(await once(child, "exit")).toEqual([4, null]);
  });

  test("records neither the status line, nor our own hooks, nor anything once it is off", async () => {
    const { story, run } = setUp();
    expect((await run("cat", { input: '{"session_id":"s1"}' })).stdout).toBe('{"session_id":"s1"}');
    expect((await run("cat # /hookscope/record.sh")).stdout).toBe(payload());
    rmSync(join(story.context.claude.scripts, "tap.on"));
    expect((await run("cat")).stdout).toBe(payload());
    expect(existsSync(story.context.home.tap)).toBe(false);
  });

  test("runs an earlier prefix with its arguments, and shows it to the hook", async () => {
    const env = { HOOKSCOPE_EARLIER_PREFIX: "/bin/bash -c" };
    const { stdout } = await setUp().run("echo $0; env | grep _PREFIX", { env });
    expect(stdout).toBe("/bin/bash\nCLAUDE_CODE_SHELL_PREFIX=/bin/bash -c\n");
  });

  test("notes the loops' counters before and after a Stop hook", async () => {
    const { story, run, runs } = setUp();
    const path = story.loopFile("Count each iteration: 99", { iteration: 3 });
    const json = story.write(
      join(story.project, ".omc/state/ralph-state.json"),
      '{"max_iterations":9,"iteration":1}',
    );
    await run(`rm ${json}; sed s/3/4/ ${STATE} >new; mv new ${STATE}`, {
      input: payload({ hook_event_name: "Stop" }),
    });

    expect(await runs()).toMatchObject([
      {
        stateBefore: [
          { path, iteration: 3 },
          { path: json, iteration: 1 },
        ],
        stateAfter: [{ path, iteration: 4 }],
      },
    ]);
  });

  test("runs a Stop hook itself when guard.sh is missing or broken", async () => {
    const { script, run } = setUp();
    const options = { input: payload({ hook_event_name: "Stop" }), env: { CLAUDE_PLUGIN_ROOT: "/plugin" } };
    script("guard.on");
    expect(await run("echo ran", options)).toEqual({ stdout: "ran\n", stderr: "", code: 0 });
    script("guard.sh", "guard_find_loops() { if '");
    expect(await run("echo ran", options)).toEqual({ stdout: "ran\n", stderr: "", code: 0 });
  });

  // Where the tap only poses as bash, the /bin/sh that it starts is still this machine's.
  test.runIf(shell === "/bin/sh").each([
    ["an MCP server", { CLAUDE_PID: "" }],
    ["the Bash tool", { CLAUDE_PROJECT_DIR: "", SHELL: "/bin/bash" }],
    ["a server behind an earlier prefix", { CLAUDE_PID: "", HOOKSCOPE_EARLIER_PREFIX: "/bin/bash -c" }],
  ])("gives %s the variables that a shell cannot name", (_, whose) => {
    const { story, tap } = setUp();
    const odd = { "API-KEY": "it's $HOME \\ é\n", "spring.profile": "", "2FA": "a=b c", "-i": "x" };
    const env = { ...story.env, CLAUDE_PID: "1", CLAUDE_PROJECT_DIR: story.project, ...whose, ...odd };
    const command = [process.execPath, "-p", "JSON.stringify(process.env)"].map(shellQuote).join(" ");
    const given = JSON.parse(execFileSync(tap, [command], { env, encoding: "utf8" }));
    expect(given).toMatchObject(odd);
    expect(Object.keys(given).filter((name) => name.startsWith("tap_"))).toEqual([]);
  });
});
