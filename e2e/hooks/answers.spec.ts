import { join } from "node:path";
import { expect, test } from "@/e2e/support/world";
import { bash, hold, tool } from "@/lib/testing/script";

const json = (answer) => `echo '${JSON.stringify(answer)}'`;
const specific = (hookEventName, fields, rest = {}) =>
  json({ hookSpecificOutput: { hookEventName, ...fields }, ...rest });
const on = (word, command) => `grep -q ${word} || exit 0; ${command}`;
const once = (command) => `[ -e done ] && exit 0; touch done; ${command}`;

const hooksOf = (commands) =>
  Object.fromEntries(
    Object.entries(commands).map(([event, some]) => [
      event,
      [{ hooks: some.map((hook) => ({ type: "command", ...(hook.command ? hook : { command: hook }) })) }],
    ]),
  );

const configure = (world, commands, rest = {}) =>
  world.write(
    join(world.project, ".claude/settings.json"),
    JSON.stringify({ hooks: hooksOf(commands), ...rest }),
  );

async function eventsOf(world, session) {
  await session.done;
  const events = await world.list("events", "--session", session.id);
  const ofKind = (wanted) => events.filter(({ kind }) => kind === wanted).map(({ data }) => data);
  const runs = (wanted) => ofKind("hook.run").filter(({ event }) => event === wanted);
  return { events, ofKind, runs };
}

for (const [name, args] of Object.entries({ "no install": undefined, "the tap": ["--tap"] })) {
  test(`with ${name}, each answer is one run, with all its parts`, async ({ world }) => {
    if (args) await world.install({ args });
    const long = "lorem ".repeat(2500);
    configure(
      world,
      {
        SessionStart: ["yes ipsum | head -c 18000", "echo cannot >&2; exit 2"],
        UserPromptSubmit: [
          specific("UserPromptSubmit", { additionalContext: long }, { systemMessage: "Hi" }),
        ],
        PreToolUse: [
          on("first", specific("PreToolUse", { updatedInput: { command: "echo other" } })),
          on(
            "second",
            specific("PreToolUse", {
              permissionDecision: "deny",
              permissionDecisionReason: "Not that",
              additionalContext: "Try the third",
            }),
          ),
        ],
        PermissionRequest: [
          on("third", specific("PermissionRequest", { decision: { behavior: "allow" } })),
          on(
            "fourth",
            specific("PermissionRequest", { decision: { behavior: "deny", message: "No files" } }),
          ),
        ],
        Stop: [once(specific("Stop", { additionalContext: "Run the tests" }))],
        PostToolUse: [on("fifth", json({ continue: false, stopReason: "Enough" }))],
      },
      { permissions: { ask: ["Bash(touch:*)"] } },
    );
    const calls = ["echo first", "echo second", "touch third", "touch fourth"].map(bash);
    const session = await world.claude({
      script: [...calls, "Done.", bash("echo fifth")],
      args: ["--permission-mode", "default"],
    });
    const { ofKind, runs } = await eventsOf(world, session);
    const answers = (event) => runs(event).filter(({ stdout }) => stdout !== "");

    expect(runs("SessionStart")).toHaveLength(2);
    expect(answers("SessionStart")).toMatchObject([
      { subject: "startup", contextChars: 17_999, contextCut: true },
    ]);
    expect(runs("UserPromptSubmit")).toMatchObject([
      { context: long, contextChars: 15_000, contextCut: true, message: "Hi" },
    ]);
    expect(answers("PreToolUse")).toMatchObject([
      { rewriteHash: expect.any(String) },
      { outcome: "blocked", context: "Try the third", stdout: expect.stringContaining("Not that") },
    ]);
    expect(answers("PermissionRequest")).toMatchObject([
      { tool: "Bash", permission: "allow" },
      { outcome: "blocked", permission: "deny", stdout: expect.stringContaining("No files") },
    ]);
    expect(answers("PostToolUse")).toMatchObject([{ halted: true, stopReason: "Enough" }]);
    expect(runs("Stop")).toMatchObject([{ contextChars: 13 }]);
    expect(ofKind("stop.block")).toMatchObject([
      { reason: "Run the tests", command: runs("Stop")[0].command },
    ]);
    expect(ofKind("Stop")).toHaveLength(1);
  });

  test(`with ${name}, a plugin's exit 2 is one run of its own hook`, async ({ world }) => {
    if (args) await world.install({ args });
    const plugin = join(world.root, "strict");
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the client fills it in.
    const refuse = 'sh "${CLAUDE_PLUGIN_ROOT}/refuse.sh"';
    const hooks = hooksOf({
      UserPromptSubmit: [on("secret", refuse)],
      PreToolUse: [refuse],
      Stop: [{ command: once(refuse), statusMessage: "Checking" }],
    });
    world.write(join(plugin, ".claude-plugin/plugin.json"), '{"name":"strict"}');
    world.write(join(plugin, "hooks/hooks.json"), JSON.stringify({ hooks }));
    world.write(join(plugin, "refuse.sh"), "echo No >&2; exit 2");

    const worked = await eventsOf(world, await world.claude({ plugins: [plugin], script: [bash("true")] }));
    const refused = await eventsOf(world, await world.claude({ plugins: [plugin], prompt: "A secret" }));
    const refusal = { outcome: "blocked", plugin: "strict", stderr: expect.stringMatching(/^No\s*$/) };
    expect(worked.runs("PreToolUse")).toMatchObject([refusal]);
    expect(worked.runs("Stop")).toMatchObject([refusal, {}]);
    expect(worked.ofKind("stop.block")).toMatchObject([{ reason: "No" }]);
    expect(refused.runs("UserPromptSubmit")).toMatchObject([refusal]);
    expect(refused.ofKind("UserPromptSubmit")).toMatchObject([{ prompt: "A secret" }]);

    const listed = (await world.list("hooks", "--plugin-dir", plugin)).filter(({ ours }) => !ours);
    expect(listed).toMatchObject(Object.keys(hooks).map((event) => ({ event, source: "plugin", blocks: 1 })));
  });
}

for (const installed of [false, true]) {
  test(`a workflow's calls are read, and its notification is no prompt, ${installed ? "with" : "without"} payloads`, async ({
    world,
  }) => {
    if (installed) await world.install();
    const workflow =
      "export const meta = { name: 'w', description: 'Count' }\nawait agent('Count the sheep')";
    // A notification that came before the session's last request would be a part of that.
    const counting = hold(bash("echo 3"));
    const session = await world.claude({
      args: ["--allowedTools", "Workflow"],
      script({ turn, text, toolResults }) {
        if (toolResults[0]?.text.startsWith("Workflow launched")) counting.release();
        if (turn === 0) return tool("Workflow", { script: workflow });
        return /Count the sheep/.test(text) && !/task-notification/.test(text) ? counting : "Done.";
      },
    });
    const { events, ofKind } = await eventsOf(world, session);
    expect(ofKind("PreToolUse").map(({ tool_name }) => tool_name)).toEqual(["Workflow", "Bash"]);
    expect(events.filter(({ kind, agentId }) => kind === "model.reply" && agentId)).toHaveLength(2);
    const { stdout } = await world.hookscope("events", "--kind", "UserPromptSubmit");
    expect(stdout.match(/Hello|\[background task.*|<task-.*/g)).toEqual([
      "Hello",
      ...(installed ? ['[background task] Dynamic workflow "Count" completed'] : []),
    ]);
  });
}
