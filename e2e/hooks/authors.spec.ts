import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CURRENT_CLIENT } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { bash, tool } from "@/lib/testing/script";

const checkout = fileURLToPath(new URL("../..", import.meta.url));

/** Puts the export in the project, with no SQLite or types of Node to fall back on. */
function addPackage(world) {
  const built = ["mjs", "cjs", "d.mts", "d.cts"].map((ending) => `dist/library.${ending}`);
  for (const path of ["package.json", ...built]) {
    cpSync(join(checkout, path), join(world.project, "node_modules/hookscope", path));
  }
}

const dataOf = async (world, kind, ...args) =>
  (await world.list("events", "--kind", kind, ...args)).map(({ data }) => data);

test("the manual's recipes work as printed, in two sessions at once", async ({ world }) => {
  const page = readFileSync(join(checkout, "docs/hook-authors.md"), "utf8");
  for (const [, code] of page.matchAll(/^```\w+\n(.*?)^```/gms)) {
    const [, path = ".claude/settings.json"] = /^(?:\/\/|#) (\S+)/.exec(code) ?? [];
    world.write(join(world.project, path), code);
  }
  addPackage(world);
  symlinkSync(world.bin, join(world.home, "hookscope"));
  execFileSync("git", ["init", "--quiet"], { cwd: world.project, env: world.env });
  await world.install();

  const env = { PATH: `${world.home}:${world.env.PATH}`, CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" };
  const start = (file) => {
    const write = tool("Write", { file_path: join(world.project, "db", file), content: "" });
    return world.claude({ env, script: [write, bash("printenv TEST_DATABASE"), tool("TaskList", {})] });
  };
  const [a, b] = await Promise.all([start("schema.sql"), start("notes.md")]);
  await Promise.all([a.done, b.done]);

  for (const session of [a, b]) {
    const value = join(world.env.HOOKSCOPE_SESSIONS_DIR, session.id, "test.db");
    expect(session.hookRuns().filter(({ exit_code }) => exit_code !== 0)).toEqual([]);
    expect(session.requests[2].toolResults[0].text).toContain(value);
    expect(session.requests[3].toolResults[0].text.includes("Write a migration")).toBe(session === a);
    const exports = await dataOf(world, "env.export", "--session", session.id);
    expect(exports.filter(({ name }) => name === "TEST_DATABASE")).toMatchObject([{ value, line: 1 }]);
    expect(exports).toHaveLength(2);
    expect(await dataOf(world, "custom.changes", "--session", session.id)).toEqual([{ files: 3 }]);
  }
});

for (const version of ["2.1.17", CURRENT_CLIENT]) {
  test(`${version} sources env files by event and then by number`, async ({ world }) => {
    const hook = (name) => ({
      type: "command",
      command: `echo 'export ORDER="$ORDER ${name}"' >>"$CLAUDE_ENV_FILE"`,
    });
    const hooks = {
      SessionStart: [{ hooks: [..."lkjihgfedcba"].map(hook) }],
      Setup: [{ hooks: [hook("setup")] }],
    };
    world.write(join(world.claudeDir, "settings.json"), JSON.stringify({ hooks }));
    const session = await world.claude({ version, args: ["--init"], script: [bash("echo $ORDER")] });
    await session.done;

    // A scan logs a session's files in the order that it takes to be the client's.
    const events = (await world.list("events", "--kind", "env.export")).sort((a, b) => a.id - b.id);
    const order = events.map(({ data }) => data.value.replace("$ORDER ", ""));
    expect(order).toHaveLength(13);
    expect(session.requests[1].toolResults[0].text).toBe(order.join(" "));
  });
}

test("emit keeps any JSON, for any session, and opens no database", async ({ world }) => {
  const [unseen, known] = [randomUUID(), randomUUID()];
  mkdirSync(join(world.claudeDir, "session-env", known), { recursive: true });
  const emit = (...args) => world.hookscope("emit", ...args);
  const results = [
    await emit("a", "--session", unseen, "--data", '\uFEFF{"n":1}\r\n'),
    await emit("a", "--data", "[1]", { env: { CLAUDE_SESSION_ID: unseen } }),
    await emit("a", "--data", "-", { input: "null", env: { CLAUDE_CODE_SESSION_ID: unseen } }),
    await emit("b", "--session", known.slice(0, 8)),
    await emit("c"),
  ];
  for (const result of results) expect(result).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(existsSync(join(world.env.HOOKSCOPE_HOME, "hookscope.db"))).toBe(false);

  const kept = [{ n: 1 }, { value: [1] }, { value: null }];
  expect(await dataOf(world, "custom.a", "--session", unseen.slice(0, 8))).toEqual(kept);
  expect((await world.list("events")).slice(3)).toMatchObject([{ sessionId: known }, { sessionId: null }]);
});

test("emit refuses bad input, and a user's fields are not taken for ours", async ({ world }) => {
  const id = randomUUID();
  await world.install();
  await world.play({ session_id: id, hook_event_name: "UserPromptSubmit", prompt: "Hello" });
  const emit = (name, data) => world.hookscope("emit", name, "--session", id, "--data", data);

  expect(await emit("no spaces", "{}")).toMatchObject({ code: 2 });
  expect(await emit("a", '{\n  "n": 1,\n}')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("a trailing comma at line 2, column 9"),
  });
  expect(await dataOf(world, "json.rejected", "--session", id)).toMatchObject([{ text: '{\n  "n": 1,\n}' }]);

  const cwd = join(world.root, "elsewhere");
  world.write(join(cwd, ".claude/ralph-loop.local.md"), "---\niteration: 1\n---\nGo");
  const data = { cwd, loopId: "1", tool_use_id: "1", transcript_path: 7 };
  await emit("loop.end", JSON.stringify(data));
  expect(await dataOf(world, "custom.loop.end")).toEqual([data]);
  expect(await world.list("loops")).toEqual([]);
  expect(await world.list("sessions")).toMatchObject([{ project: world.project }]);
});

test("the export checks what it is given", async ({ world }) => {
  addPackage(world);
  const file = join(world.tmp, "sessionstart-hook-0.sh");
  const payload = { session_id: "s1", cwd: "/", hook_event_name: "Stop", stop_hook_active: false };
  function run(code, input, env = {}) {
    const script = `const { session } = require("hookscope/hooks").readHook("Stop"); ${code}`;
    const text = typeof input === "string" ? input : JSON.stringify(input);
    return world.start("node", ["-e", script], { input: text, env }).done;
  }

  const faults = [
    ['{"session_id":', "at line 1, column 15"],
    [{ ...payload, stop_hook_active: 0 }, "stop_hook_active is missing or not a boolean"],
    [{ ...payload, hook_event_name: "Interrupt" }, "it is for Interrupt, and this hook reads Stop"],
  ];
  for (const [input, message] of faults) expect((await run("", input)).stderr).toContain(message);
  expect(await dataOf(world, "json.rejected")).toHaveLength(3);

  const value = "it's $(date)\n`x` \\";
  const exporting = `console.log(session.exportVariable("A", ${JSON.stringify(value)}));`;
  expect((await run(exporting, payload)).stdout).toBe("false\n");
  expect(await dataOf(world, "env.skipped")).toEqual([{ name: "A", value }]);
  await run(exporting.repeat(2), payload, { CLAUDE_ENV_FILE: file });
  const badName = await run('session.exportVariable("A B", "")', payload, { CLAUDE_ENV_FILE: file });
  expect(badName.stderr).toContain('Cannot export "A B"');
  expect(readFileSync(file, "utf8").match(/export/g)).toHaveLength(1);
  expect((await world.start("sh", ["-c", '. "$0"; printenv A', file]).done).stdout).toBe(`${value}\n`);
});

test("the types follow the event, for import and for require", async ({ world }) => {
  addPackage(world);
  const consumer = `
    import { type Payload, readHook } from "hookscope/hooks";
    const { payload, session } = readHook("PreToolUse", "Stop");
    if (payload.hook_event_name === "Stop") payload.stop_hook_active satisfies boolean;
    else payload.tool_name satisfies string;
    readHook().payload.cwd satisfies string;
    readHook("Interrupt").payload satisfies Payload<"Interrupt">;
    session.addTask({ subject: "Test" }).then(({ id }) => id satisfies string);
    // @ts-expect-error
    payload.tool_name satisfies string;
    // @ts-expect-error
    session.addTask({});`;
  const files = ["a.mts", "b.cts"].map((name) => world.write(join(world.project, name), consumer));
  const args = ["--strict", "--noEmit", "--module", "node16", ...files];
  const result = await world.start(join(checkout, "node_modules/.bin/tsc"), args).done;
  expect(result).toMatchObject({ code: 0, stdout: "" });
});
