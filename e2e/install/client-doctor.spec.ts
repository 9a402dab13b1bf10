import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { clientProgram } from "@/e2e/support/client/program";
import { expect, test } from "@/e2e/support/world";
import { jsonLines } from "@/lib/testing/process";

const withClient = (version?) => ({ env: { HOOKSCOPE_CLAUDE: clientProgram(version) } });
const hookOn = (event, fields) => ({
  [event]: [{ hooks: [{ type: "command", command: "true", ...fields }] }],
});

function editSettings(world, changes) {
  const file = join(world.claudeDir, "settings.json");
  return world.write(
    file,
    JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), ...changes }, null, 2),
  );
}

/** On a busy machine the client may miss its limit, and the doctor is then asked again. */
async function settingsCheck(world, options) {
  let row: { problems: { summary: string }[]; unchecked: string[] };
  await expect(async () => {
    const { stdout } = await world.hookscope("doctor", "--json", options);
    row = jsonLines(stdout).find(({ check }) => check === "settings");
    expect(row.unchecked).toEqual([]);
  }).toPass();
  return row;
}

test("a value that voids the settings after the install is one finding, until it is mended", async ({
  world,
}) => {
  await world.install();
  const file = editSettings(world, { cleanupPeriodDays: 0 });
  const { hooks } = JSON.parse(readFileSync(file, "utf8"));
  editSettings(world, { hooks: { ...hooks, Stop: [...hooks.Stop, ...hookOn("Stop", {}).Stop] } });
  const session = await world.claude();
  await session.done;
  expect(session.hookRuns()).toEqual([]);

  const [finding, ...others] = await world.list("findings", withClient());
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ kind: "settings-invalid", status: "open" });
  expect(finding.summary).toContain(`${file} has a "cleanupPeriodDays" that Claude Code rejects`);
  expect(finding.summary).toContain("none of its hooks run, hookscope's recorder included");
  const why = await world.list("why", "--event", "Stop");
  expect(why[0]).toMatchObject({ fires: false, reason: expect.stringContaining("cleanupPeriodDays") });
  expect(await world.hookscope("install", withClient())).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("nothing will be recorded"),
    stderr: expect.stringContaining("cleanupPeriodDays"),
  });

  editSettings(world, { model: "opus" });
  expect(await world.list("findings")).toMatchObject([{ status: "open" }]);
  editSettings(world, { cleanupPeriodDays: 30 });
  expect(await world.list("findings", withClient())).toMatchObject([{ status: "resolved" }]);
});

for (const version of ["2.1.213", undefined]) {
  test(`the doctor agrees with ${version ?? "the newest client"} on which files are void`, async ({
    world,
  }) => {
    test.slow();
    const ran = join(world.root, "ran");
    const cases = [
      { includeCoAuthoredBy: "false" },
      { hooks: hookOn("PreToolUse", { shell: "zsh" }) },
      { hooks: hookOn("Stop", { shell: "zsh" }) },
      { permissions: { allow: ["bash("] }, apiKeyHelper: "true", hooks: { _note: "mine" } },
    ];
    for (const [index, settings] of cases.entries()) {
      const hooks = { ...settings.hooks, ...hookOn("SessionStart", { command: `touch ${ran}${index}` }) };
      world.write(join(world.project, ".claude/settings.json"), JSON.stringify({ ...settings, hooks }));
      await (await world.claude({ version })).done;
      const { problems } = await settingsCheck(world, withClient(version));
      expect(problems).toHaveLength(index < 3 ? 1 : 0);
      expect(/so none of its hooks run/.test(problems[0]?.summary)).toBe(!existsSync(ran + index));
    }
  });
}

test("the client is shown no secret and nothing to run, once for each version, and leaves nothing", async ({
  world,
}) => {
  const seen = join(world.root, "seen");
  const script = `#!/bin/sh
[ "$1" = doctor ] || { echo "2.1.358 (Claude Code)"; exit; }
{ echo ASKED; env; sed "" "$CLAUDE_CONFIG_DIR/settings.json"; command -v npm git; } >>${seen}
echo Claude Code doctor`;
  const client = world.write(join(world.root, "claude"), script, { mode: 0o755 });
  const http = { type: "http", url: "https://me:hunter2@example.com/hunter2", headers: { a: "hunter2" } };
  const settings = {
    env: { HUNTER2: "hunter2" },
    apiKeyHelper: "echo hunter2",
    awsAuthRefresh: "hunter2",
    statusLine: { type: "command", command: "hunter2" },
    hooks: { Stop: [{ hooks: [http, { type: "command", command: "hunter2", args: ["hunter2"] }] }] },
  };
  world.write(join(world.claudeDir, "settings.json"), JSON.stringify(settings));
  const env = { HOOKSCOPE_CLAUDE: client, ANTHROPIC_API_KEY: "hunter2" };

  await world.list("findings", { env: { ...env, CLAUDE_PROJECT_DIR: world.project } });
  expect(existsSync(seen), "a hook may be waiting").toBe(false);
  await world.list("findings", { env });
  await world.list("findings", { env });
  const shown = readFileSync(seen, "utf8");
  expect(shown.match(/ASKED/g)).toHaveLength(1);
  expect(shown).toContain("apiKeyHelper");
  expect(shown).not.toMatch(/hunter2|\/npm$|\/git$/im);
  expect(shown).not.toContain(world.home);
  expect(readdirSync(world.tmp)).toEqual([]);
});

test("an old client is not asked, and the silence of a file that it voids is the finding", async ({
  world,
}) => {
  const version = "2.1.100";
  await world.install({ version });
  editSettings(world, { includeCoAuthoredBy: "false" });
  expect((await world.hookscope("doctor", withClient(version))).stdout).toMatch(
    /not checked: .*this is 2\.1\.100/,
  );

  await (await world.claude({ version })).done;
  expect(await world.list("findings")).toMatchObject([{ kind: "recording-stopped", status: "open" }]);
  editSettings(world, { includeCoAuthoredBy: false });
  await (await world.claude({ version })).done;
  expect(await world.list("findings")).toMatchObject([{ kind: "recording-stopped", status: "resolved" }]);
});
