import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { startModel } from "@/lib/testing/model";
import { CURRENT_CLIENT, clientProgram } from "./program";

/** The client would ask the model what the user might type next, and use up a reply of the script. */
const NO_SUGGESTIONS = { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false" };

/**
 * Answers the client's questions for a new user. Do it before any session that will still be running when an
 * interactive one starts, since that may write the file again as it first read it.
 */
export function skipOnboarding(world) {
  const answers = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["dummy"], rejected: [] },
    projects: { [world.project]: { hasTrustDialogAccepted: true } },
  };
  const file = join(world.home, ".claude.json");
  if (!existsSync(file) || !readFileSync(file, "utf8").includes("hasCompletedOnboarding"))
    world.write(file, JSON.stringify(answers));
}

/** Runs the real client as a person would, in a tmux server that belongs to this one session. */
export async function startInteractive(
  world,
  { script = [], version = CURRENT_CLIENT, sessionId = randomUUID(), args = [], env = {} } = {},
) {
  const model = await startModel(script);
  world.defer(model.close);

  skipOnboarding(world);

  const socket = join(world.root, `tmux-${sessionId.slice(0, 8)}`);
  const options = {
    env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy", ...NO_SUGGESTIONS, ...env },
  };
  const tmux = (...command) =>
    world.start("tmux", ["-S", socket, "-f", "/dev/null", ...command], options).done;
  const screen = () => tmux("capture-pane", "-p").then(({ stdout, stderr }) => stdout + stderr);
  const shows = (text) => expect.poll(screen, { timeout: 30_000, intervals: [100] }).toContain(text);

  const client = [
    clientProgram(version),
    "--session-id",
    sessionId,
    "--allowedTools",
    "Bash",
    "--permission-mode",
    "default",
    ...args,
  ];
  // A client that dies leaves its last words on the screen.
  const keepScreen = ["set-option", "-g", "remain-on-exit", "on", ";"];
  const started = await tmux(...keepScreen, "new-session", "-d", "-x", "160", "-y", "50", ...client);
  expect(started.code, started.stderr).toBe(0);

  world.defer(async () => {
    // 2.1.17 outlives its terminal.
    const { stdout: pid } = await tmux("display-message", "-p", "#{?pane_dead,0,#{pane_pid}}");
    if (Number(pid) > 0) process.kill(Number(pid), "SIGKILL");
    await tmux("kill-server");
  });
  await shows("for shortcuts");

  return {
    id: sessionId,
    /** What the model was asked: `{ turn, text, toolResults, body }`. */
    requests: model.requests,
    screen,
    shows,
    press: (...keys) => tmux("send-keys", ...keys),
    async prompt(text) {
      await tmux("send-keys", "-l", text);
      // An Enter that comes with the text is taken for part of a paste.
      await shows(text);
      await tmux("send-keys", "Enter");
    },
  };
}
