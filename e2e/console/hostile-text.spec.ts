import { existsSync } from "node:fs";
import { join } from "node:path";
import { loopStateText, promptRow, stopBlockRows, transcriptPath } from "@/cli/demo/client-files";
import { eventRows, expect, open, test } from "@/e2e/support/console";

const MARKUP = "<img src=x onerror=alert(1)><b id=injected>";
const HOSTILE = `${MARKUP}\u001b[2J\u009b1m\u202e'"; touch pwned; $(touch pwned) \`touch pwned\` %s %zz ?#&`;

/** Two sessions, a loop and a task, with the text in every field that is recorded. */
async function record(world) {
  await world.install();
  const project = join(world.root, HOSTILE);
  const prompt = `migrate every table ${HOSTILE}`;
  world.write(
    join(project, ".claude/ralph-loop.local.md"),
    loopStateText(prompt, new Date(), { session_id: "owner" }),
  );
  const hooks = {
    Stop: [{ matcher: HOSTILE, hooks: [{ type: "command", command: HOSTILE }] }],
    [HOSTILE]: [],
  };
  world.write(join(project, ".claude/settings.json"), JSON.stringify({ hooks }));

  for (const id of ["owner", HOSTILE]) {
    const transcript = transcriptPath(world.claudeDir, project, id);
    const common = { session_id: id, cwd: project, transcript_path: transcript, agent_type: HOSTILE };
    const options = { env: { CLAUDE_PROJECT_DIR: project, CLAUDE_CODE_TASK_LIST_ID: "list" } };
    const play = (event, fields) =>
      world.play({ ...common, hook_event_name: event, ...fields }, { ...options, event: "Notification" });
    await play("SessionStart", { source: HOSTILE });
    await play("UserPromptSubmit", { prompt: id === "owner" ? `/ralph:loop ${prompt}` : HOSTILE });
    await play(HOSTILE, { message: HOSTILE, agent_id: HOSTILE, [HOSTILE]: HOSTILE });
    await play("PostToolUseFailure", {
      tool_name: HOSTILE,
      tool_input: { command: HOSTILE },
      error: HOSTILE,
    });
    await play("PostToolUse", { tool_name: "Write", tool_input: { file_path: join(project, HOSTILE) } });

    const blocks = id === "owner" ? [] : stopBlockRows("firing", HOSTILE, prompt);
    const rows = [{ type: "user", ...promptRow(HOSTILE) }, ...blocks].map((row, n) =>
      JSON.stringify({
        uuid: `row${n}`,
        timestamp: new Date(),
        cwd: project,
        gitBranch: HOSTILE,
        version: HOSTILE,
        ...row,
      }),
    );
    world.write(transcript, `${rows.join("\n")}\n`);
  }
  const task = {
    id: "1",
    subject: HOSTILE,
    description: HOSTILE,
    status: "pending",
    blocks: [],
    blockedBy: [],
  };
  world.write(join(world.claudeDir, "tasks/list/1.json"), JSON.stringify(task));
  world.write(join(world.claudeDir, "tasks/list", `${HOSTILE}.json`), HOSTILE);
  return project;
}

test("recorded text stays text in every list", async ({ world }) => {
  const cwd = await record(world);
  for (const command of ["sessions", "events", "findings", "loops", "tasks", "hooks"]) {
    for (const flags of [[], ["--json"]]) {
      const { stdout, stderr } = await world.hookscope(command, ...flags, { cwd });
      expect(stdout, command).toContain("<img");
      expect(stdout + stderr, command).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
    }
  }
  expect(await world.list("sessions")).toContainEqual(
    expect.objectContaining({ id: HOSTILE, branch: HOSTILE }),
  );
});

test("recorded text stays text on every page", async ({ world, page }) => {
  await record(world);
  expect(await world.list("findings")).toContainEqual(expect.objectContaining({ victim: HOSTILE }));
  const server = await world.serve();
  await open(page, server.url);
  for (const path of [
    "",
    "sessions",
    "findings",
    "interference",
    "loops",
    "tasks",
    "hooks",
    "cleanup",
    `sessions/${encodeURIComponent(HOSTILE)}`,
  ]) {
    await open(page, `${server.origin}/${path}`);
    if (path !== "cleanup") await expect(page.getByRole("main"), path).toContainText(MARKUP);
    await expect(page.locator("#injected, img[src=x]"), path).toHaveCount(0);
  }
  await expect(eventRows(page).first()).toBeVisible();
  for (const row of await eventRows(page).all()) {
    await row.click();
    await expect(page.getByRole("complementary").getByRole("tabpanel")).not.toBeEmpty();
    await expect(page.locator("#injected, img[src=x]")).toHaveCount(0);
  }
});

test("no session id or folder is run by the shell that reads the env file", async ({ world }) => {
  await world.install();
  const folders = join(world.tmp, HOSTILE);
  for (const id of ["plain", HOSTILE]) {
    const envFile = world.write(join(world.root, "env", id, "hook.sh"), "");
    const env = { CLAUDE_ENV_FILE: envFile, HOOKSCOPE_SESSIONS_DIR: folders };
    await world.play({ session_id: id, hook_event_name: "SessionStart", source: HOSTILE }, { env });
    const { stdout } = await world.start("/bin/sh", [
      "-c",
      '. "$0"; printf %s "$CLAUDE_SESSION_DIR"',
      envFile,
    ]).done;
    expect(stdout).toBe(id === "plain" ? join(folders, id) : "");
  }
  expect(existsSync(join(world.project, "pwned"))).toBe(false);
});
