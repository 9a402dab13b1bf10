import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "@/domain/text/shell";
import { CURRENT_CLIENT, clientProgram } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { ENV_FILE_EVENTS, fieldBehindField, fieldBehindVariable } from "@/lib/claude/hook-code/supplied";
import { jsonLines } from "@/lib/testing/process";
import { bash, tool } from "@/lib/testing/script";

const group = (matcher, ...hooks) => ({
  matcher,
  hooks: hooks.map((hook) => ({ type: "command", ...(typeof hook === "string" ? { command: hook } : hook) })),
});

const register = (world, hooks, file = ".claude/settings.json") =>
  world.write(join(world.project, file), JSON.stringify({ hooks }, null, 2));

/** Returns the command that runs it. */
function script(world, name, text) {
  world.write(join(world.project, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return `"$CLAUDE_PROJECT_DIR"/${name}`;
}

const run = async (world, options) => {
  const session = await world.claude(options);
  await session.done;
  return session;
};

const open = async (world, kind?) =>
  (await world.list("findings")).filter((one) => one.status === "open" && one.kind === (kind ?? one.kind));

const lint = async (world) =>
  (await world.list("hooks")).flatMap(({ problems }) => problems.map(({ code }) => code));

test("hooks that never fire are found before any session, and then with what they missed", async ({
  world,
}) => {
  await world.install();
  const marking = (name) => script(world, `${name}.sh`, `echo ${name} >>ran`);
  register(world, {
    PreToolUse: [
      group("bash", marking("lower")),
      group("Bash(git *)", marking("rule")),
      group("*Edit", marking("glob")),
      group("NotebookEdit", marking("uncalled")),
      group("Read", marking("sound")),
    ],
    Stop: [group(undefined, { command: marking("iffy"), if: "Bash(git *)" })],
  });
  register(world, { PostToolUse: [group("Bash", marking("misplaced"))] }, ".claude/hooks.json");
  expect(await lint(world)).toEqual(Array(5).fill("never-fires"));

  const file_path = world.write(join(world.project, "a.txt"), "old");
  const edit = tool("Edit", { file_path, old_string: "old", new_string: "new" });
  await run(world, { script: [bash("git --version"), bash("ls"), tool("Read", { file_path }), edit] });

  expect(readFileSync(join(world.project, "ran"), "utf8")).toBe("sound\n");
  const found = await open(world);
  const byName = Object.fromEntries(found.map((one) => [/`(\w+)`/.exec(one.summary)[1], one]));
  const saying = (detail, missed) => ({
    kind: "hook-never-fires",
    summary: expect.stringContaining(missed),
    fixes: [{ detail: expect.stringContaining(detail) }],
  });
  expect(found).toHaveLength(5);
  expect(byName).toMatchObject({
    lower: saying('"matcher": "Bash"', "2 calls"),
    rule: saying('"if": "Bash(git *)"', "1 call"),
    glob: saying("Edit", "1 call"),
    iffy: saying("standard input", "1 event"),
    misplaced: saying("settings.json", "2 calls"),
  });
});

test("a session that began in a subfolder lacks the root's hooks", async ({ world }) => {
  await world.install();
  await world.start("git", ["init", "-q"]).done;
  register(world, { PreToolUse: [group("Bash", script(world, "guard.sh", "exit 0"))] });
  const cwd = join(world.project, "app");
  mkdirSync(cwd);
  const { id } = await run(world, { cwd, script: [bash("ls")] });
  expect(await open(world)).toMatchObject([
    {
      kind: "hook-never-fires",
      sessionIds: [id],
      summary: expect.stringMatching(/`guard` never runs.*app.*1 call/),
    },
  ]);
  await run(world, { script: [bash("ls")] });
  expect(await open(world)).toEqual([]);
});

test("a hook that reads what the client never supplies is found, until its script is mended", async ({
  world,
}) => {
  await world.install();
  const witness = `node -e 'const read = { payload: JSON.parse(fs.readFileSync(0)), variables: Object.keys(process.env) };
    fs.appendFileSync("given", JSON.stringify(read) + "\\n")'`;
  const events = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];
  const hooks = Object.fromEntries(events.map((event) => [event, [group(undefined, witness)]]));
  const guard = script(world, "guard.sh", 'case "$CLAUDE_TOOL_INPUT" in *rm*) exit 2 ;; esac');
  const format = 'test -n "$CLAUDE_FILE_PATHS" || true';
  hooks.PreToolUse.push(group("Bash", guard));
  hooks.PostToolUse.push(group("Bash", format));
  register(world, hooks);
  expect(await lint(world)).toEqual(["bad-input", "bad-input"]);

  const { id } = await run(world, { script: [bash("rm -f nothing")] });
  const found = await open(world);
  expect(found.map(({ hook }) => hook).sort()).toEqual([guard, format]);
  expect(found.find(({ hook }) => hook === guard)).toMatchObject({
    kind: "hook-bad-input",
    sessionIds: [id],
    summary: expect.stringMatching(/`guard` reads \$CLAUDE_TOOL_INPUT \(.*guard\.sh:2\).*\.tool_input/),
  });

  // Nothing that the client does supply would be blamed.
  const given = jsonLines(readFileSync(join(world.project, "given"), "utf8"));
  expect(given.map(({ payload }) => payload.hook_event_name)).toEqual(events);
  for (const { payload, variables } of given) {
    const event = payload.hook_event_name;
    expect(variables.filter(fieldBehindVariable)).toEqual([]);
    expect(variables.includes("CLAUDE_ENV_FILE")).toBe(ENV_FILE_EVENTS.includes(event));
    expect(Object.keys(payload).filter((field) => fieldBehindField(event, field))).toEqual([]);
  }

  script(world, "guard.sh", 'case "$(cat)" in *rm*) exit 2 ;; esac');
  expect(await open(world)).toMatchObject([{ hook: format }]);
});

test("context that is cut or repeated, and rewrites that clash, are found", async ({ world }) => {
  await world.install();
  const printing = (name, text) => {
    world.write(join(world.project, `${name}.txt`), text);
    return script(world, `${name}.sh`, `cat ${name}.txt`);
  };
  const answer = (hookEventName, fields) =>
    JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields } });
  const rewriting = (name) =>
    printing(
      name,
      answer("PreToolUse", { permissionDecision: "allow", updatedInput: { command: `echo ${name}` } }),
    );
  register(world, {
    SessionStart: [group("startup", printing("brief", `${"Brief. ".repeat(2570)}The end.`))],
    UserPromptSubmit: [
      group(
        undefined,
        printing("rules", answer("UserPromptSubmit", { additionalContext: "Be kind.".repeat(1000) })),
      ),
    ],
    PreToolUse: [group("Bash", rewriting("one"), rewriting("other"))],
  });
  const first = await run(world, { script: [bash("echo original")] });
  for (let prompt = 2; prompt <= 4; prompt++) await run(world, { resume: first.id });

  expect(JSON.stringify(first.requests[0].body)).not.toContain("The end.");
  const winner = first.requests[1].toolResults[0].text.trim();
  const loser = { one: "other", other: "one" }[winner];
  const summaries = Object.fromEntries((await open(world)).map(({ kind, summary }) => [kind, summary]));
  expect(summaries).toEqual({
    "context-cut": expect.stringMatching(/`brief` gave 17,998 characters.*10,000.*preview/),
    "context-flood": expect.stringMatching(/`rules` added the same 8,000 characters.*4 copies/),
    "hook-conflict": expect.stringMatching(`\`${loser}\` was dropped, because .*\`${winner}\``),
  });
});

for (const version of [CURRENT_CLIENT, "2.1.100"]) {
  test(`a Stop hook that starts ${version} is found to recurse, until it spares the inner session`, async ({
    world,
  }) => {
    await world.install({ version });
    const start = `env -u CLAUDECODE ${shellQuote(clientProgram(version))} -p "Sum it up" </dev/null >/dev/null`;
    const bounded = (depth) =>
      script(
        world,
        "summarise.sh",
        `[ "\${DEPTH:-0}" -lt ${depth} ] || exit 0\nDEPTH=$((DEPTH + 1)) ${start}`,
      );
    register(world, { Stop: [group(undefined, bounded(2))] });
    const { id } = await run(world, { version });

    const [finding, ...others] = await open(world, "hook-recursion");
    expect(others).toEqual([]);
    expect(finding.summary).toMatch(/Stop hook `summarise` starts Claude Code.*a chain of 3 sessions/);
    expect(finding.sessionIds[0]).toBe(id);

    bounded(1);
    await run(world, { version });
    expect(await open(world, "hook-recursion")).toEqual([]);
  });
}
