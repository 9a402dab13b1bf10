import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventRows, expect, expectAccessible, open, test } from "@/e2e/support/console";
import { createWorld } from "@/e2e/support/world";
import { bash, tool } from "@/lib/testing/script";

const answer = (hookEventName, fields) =>
  `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields } })}'`;
const when = (word, action) => `if grep -q ${word}; then ${action}; fi`;

/** By name: the event, the script, and the matcher or the `if`. */
const scripts = {
  greet: ["SessionStart", "echo Welcome back", { matcher: "startup" }],
  recall: ["SessionStart", "echo Where you left off", { matcher: "resume" }],
  conventions: ["UserPromptSubmit", "echo Use tabs in this project"],
  guard: ["PreToolUse", when("forbidden", "echo That word is off limits >&2; exit 2"), { matcher: "Bash" }],
  audit: ["PreToolUse", "touch audited", { matcher: "Bash" }],
  typo: ["PreToolUse", "exit 2", { matcher: "bash" }],
  "push-check": ["PreToolUse", "exit 2", { matcher: "Bash", if: "Bash(git push *)" }],
  soften: [
    "PreToolUse",
    when(
      "loud",
      answer("PreToolUse", { permissionDecision: "allow", updatedInput: { command: "echo soft" } }),
    ),
    { matcher: "Bash" },
  ],
  "read-only": [
    "PreToolUse",
    answer("PreToolUse", { permissionDecision: "deny", permissionDecisionReason: "The tree is frozen" }),
    { matcher: "Write" },
  ],
  chatter: ["PostToolUse", "echo Noted", { matcher: "Bash" }],
  "tests-first": ["Stop", `[ -e asked ] || { touch asked; echo Run the tests first >&2; exit 2; }`],
};

function writeHooks(world, names = Object.keys(scripts)) {
  const hooks = {};
  for (const name of names) {
    const [event, script, { matcher = undefined, ...fields } = {}] = scripts[name];
    world.write(join(world.project, `.claude/${name}.sh`), script);
    const hook = { type: "command", command: `sh .claude/${name}.sh`, ...fields };
    hooks[event] = [...(hooks[event] ?? []), { matcher, hooks: [hook] }];
  }
  world.write(join(world.project, ".claude/settings.json"), JSON.stringify({ hooks }, null, 2));
}

async function runSession(world) {
  writeHooks(world);
  const write = tool("Write", { file_path: join(world.project, "notes.md"), content: "x" });
  const script = [[bash("echo forbidden"), bash("echo plain")], bash("echo loud"), write];
  const session = await world.claude({ prompt: "Tidy up", script });
  await session.done;
  const events = await world.list("events", "--session", session.id);
  const idOf = (kind, words = "") =>
    String(events.find((event) => event.kind === kind && JSON.stringify(event.data).includes(words)).id);
  return { session, idOf };
}

/** The rows of `why`, less the recorder's, by name. */
async function why(world, ...args) {
  const rows = (await world.list("why", ...args)).filter(({ ours }) => !ours);
  return Object.fromEntries(rows.map((row) => [row.name, row]));
}

for (const installed of [true, false]) {
  test(`it explains a session's firings ${installed ? "as recorded" : "from the transcript alone"}`, async ({
    world,
  }) => {
    if (installed) await world.install();
    const { idOf } = await runSession(world);
    await world.list("hooks");
    writeHooks(world, ["audit"]);

    const denied = await why(world, idOf("PreToolUse", "forbidden"));
    expect(denied).toMatchObject({
      guard: { command: "sh .claude/guard.sh", source: "project", effect: "denied: That word is off limits" },
      audit: { fires: true, run: null, reason: expect.stringContaining("inferred") },
      typo: { fires: false, reason: expect.stringContaining("bash"), fix: 'Write "matcher": "Bash".' },
      "push-check": { fires: false, reason: expect.stringContaining("git push") },
      "read-only": { fires: false, effect: null },
    });
    expect(await why(world, idOf("hook.run", "off limits"))).toEqual(denied);
    expect(await why(world, idOf("PreToolUse", "plain"))).toMatchObject({
      guard: { fires: true, run: null },
    });
    expect(await why(world, idOf("PostToolUse", "plain"))).toMatchObject({
      chatter: { effect: "no effect", reason: expect.stringContaining("plain text") },
    });
    expect((await why(world, idOf("PreToolUse", "loud"))).soften.effect).toContain("rewrote");
    expect((await why(world, idOf("PreToolUse", "notes.md")))["read-only"].effect).toContain(
      "tree is frozen",
    );
    expect((await why(world, idOf("UserPromptSubmit"))).conventions.effect).toContain("told the model");
    expect(await why(world, idOf("hook.run", "Welcome"))).toMatchObject({
      greet: { fires: true },
      recall: { fires: false },
    });
    const blocked = await why(world, idOf("stop.block"));
    expect(blocked["tests-first"].effect).toContain("blocked: Run the tests first");
    expect(await why(world, idOf("Stop"))).toEqual(blocked);

    const { stdout } = await world.hookscope("why", idOf("PreToolUse", "forbidden"));
    expect(stdout).toMatch(
      /^PreToolUse for Bash: echo forbidden\n.*Denied by guard: That word is off limits.*audit +ran \(inferred\).*typo +skipped/s,
    );
    expect(stdout).not.toContain("record.sh");
    expect((await world.hookscope("events")).stdout).toContain("Denied by read-only: The tree is frozen");
  });
}

test("a session's --plugin-dir is known from its start, and needs no naming again", async ({ world }) => {
  await world.install();
  const plugin = join(world.root, "kit");
  const hooks = {
    SessionStart: [{ hooks: [{ type: "command", command: "true", statusMessage: "Warming" }] }],
  };
  world.write(join(plugin, ".claude-plugin/plugin.json"), JSON.stringify({ name: "kit" }));
  world.write(join(plugin, "hooks/hooks.json"), JSON.stringify({ hooks }));
  const session = await world.claude({ plugins: [plugin], script: [bash("echo hello")] });
  await session.done;
  const firingOf = async (kind) => {
    const [{ id }] = await world.list("events", "--kind", kind);
    return world.list("why", String(id));
  };

  expect(await firingOf("SessionStart")).toContainEqual(
    expect.objectContaining({ name: "kit › Warming", fires: true }),
  );
  const fired = (await firingOf("PreToolUse")).filter(({ fires }) => fires);
  expect(fired).toHaveLength(session.hookRuns("PreToolUse").length);
  expect((await world.list("hooks")).map(({ name }) => name)).toContain("kit › Warming");
});

test("a skill's hook is skipped until the session uses a skill", async ({ world }) => {
  await world.install();
  const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "true" }] }] };
  const skill = `---\ndescription: Plans\nhooks: ${JSON.stringify(hooks)}\n---\nMake a plan.`;
  world.write(join(world.project, ".claude/skills/plan/SKILL.md"), skill);
  const script = [bash("echo before"), tool("Skill", { skill: "plan" }), bash("echo after")];
  await (await world.claude({ script, allowed: "Bash,Skill" })).done;

  const calls = (await world.list("events", "--kind", "PreToolUse")).filter(
    ({ data }) => data.tool_name === "Bash",
  );
  const firings = await Promise.all(calls.map(({ id }) => why(world, String(id))));
  expect(firings.map(Object.values)).toMatchObject([[{ fires: false }], [{ fires: null }]]);
});

test("it imagines an event with no install, runs nothing, and refuses what makes no sense", async ({
  world,
}) => {
  writeHooks(world);
  const plugin = join(world.root, "lint kit");
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "sh lint.sh" }] }] };
  world.write(join(plugin, ".claude-plugin/plugin.json"), JSON.stringify({ name: "kit" }));
  world.write(join(plugin, "hooks/hooks.json"), JSON.stringify({ hooks }));

  const call = ["--event", "PreToolUse", "--tool", "Bash"];
  const push = ["--input", '{"command":"git push origin"}', "--plugin-dir", plugin];
  expect(await why(world, ...call, ...push, "--project", world.project, { cwd: world.home })).toMatchObject({
    "push-check": { fires: true, effect: null },
    typo: { fires: false },
    "kit › lint": { fires: true, source: "plugin" },
  });
  expect(await why(world, ...call)).toMatchObject({ "push-check": { fires: null }, audit: { fires: true } });
  expect(await why(world, "--event", "SessionStart", "--tool", "resume")).toMatchObject({
    greet: { fires: false },
    recall: { fires: true },
  });
  expect(existsSync(join(world.project, "audited"))).toBe(false);

  for (const [args, code, words] of [
    [[], 2, "or --event"],
    [["latest"], 2, "the number of an event"],
    [["1", ...call], 2, "do not go with an id"],
    [["999999"], 1, "no event 999999"],
    [["1"], 1, "sets off no hook"],
    [["--event", "pre-tool-use"], 1, "Did you mean PreToolUse?"],
    [[...call, "--input", "{command}"], 2, "Expected a JSON object"],
    [[...call, "--input", "[]"], 2, "Expected a JSON object"],
  ]) {
    expect(await world.hookscope("why", ...args)).toMatchObject({
      code,
      stderr: expect.stringContaining(words),
    });
  }
});

test("a session from another machine is judged by its own settings, never by this one's", async ({
  world,
}) => {
  const { session } = await runSession(world);
  const other = createWorld();
  world.defer(other.close);
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "sh mine.sh" }] }] };
  other.write(join(other.claudeDir, "settings.json"), JSON.stringify({ hooks }));
  const incident = (await world.hookscope("export", session.id)).stdout;
  await other.hookscope("import", other.write(join(other.root, "incident.jsonl"), incident));
  const [{ id }] = await other.list("events", "--kind", "PreToolUse");
  const [{ id: original }] = await world.list("events", "--kind", "PreToolUse");
  const outline = async (where, event) =>
    (await where.list("why", String(event))).map(({ name, source, fires, effect }) => ({
      name,
      source,
      fires,
      effect,
    }));
  expect(await outline(other, id)).toEqual(await outline(world, original));

  // As the first release wrote it.
  const third = createWorld();
  world.defer(third.close);
  const bare = incident.replace(/,"setup":.*/, "}");
  await third.hookscope("import", third.write(join(third.root, "incident.jsonl"), bare));
  const [{ id: bareId }] = await third.list("events", "--kind", "PreToolUse");
  expect(await outline(third, bareId)).toMatchObject([{ name: "guard", source: null, fires: true }]);
  expect((await third.hookscope("why", String(bareId))).stdout).toContain("from another machine");
});

test("the timeline says what hooks did to a row, and its panel why", async ({ world, page }) => {
  await world.install();
  const { session } = await runSession(world);
  const { url, origin } = await world.serve();
  await open(page, url);
  await open(page, `${origin}/sessions/${session.id}`);
  const row = (hasText) => eventRows(page).filter({ hasText }).first();

  await expect(row("Tidy up")).toContainText("Context added");
  await expect(row("echo forbidden")).toContainText("Denied by guard: That word is off limits");
  await expect(row("notes.md")).toContainText("Denied by read-only: The tree is frozen");
  await expect(row("echo loud")).toContainText("Rewritten");
  await expect(row("echo plain").getByRole("img", { name: "1 hook ran with no effect" })).toBeVisible();
  await expect(row("chatter")).toHaveCount(0);
  await page.getByRole("button", { name: "Show 3 quiet runs" }).click();
  await expect(row("chatter")).toBeVisible();
  await page.keyboard.press("q");

  await row("echo forbidden").click();
  const hooks = page.getByRole("list", { name: "Hooks on PreToolUse" }).getByRole("listitem");
  await expect(hooks.first()).toContainText(/guard.*That word is off limits/);
  await expect(hooks.filter({ hasText: "audit" })).toContainText("inferred");
  await expect(hooks.locator("s")).toHaveText(["typo", "push-check", "read-only"]);
  await expectAccessible(page);

  await row("echo plain").click();
  await page.getByRole("list", { name: "Hooks on PostToolUse" }).getByRole("link").click();
  await expect(row("chatter")).toHaveAttribute("aria-current", "true");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Changed by hooks" }).click();
  await expect(page).toHaveURL(/changed=1/);
  await expect(row("echo plain")).toHaveCount(0);
  for (const text of ["Tidy up", "echo forbidden", "echo loud", "Run the tests first"])
    await expect(row(text)).toBeVisible();

  await page.keyboard.press("/");
  await page.getByRole("combobox", { name: "Search" }).fill("tree is frozen");
  await expect(page.getByRole("option", { name: "read-only" })).toBeVisible();
});
