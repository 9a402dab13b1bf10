import { join } from "node:path";
import { commandsIn, envFileOf } from "@/cli/demo/client-files";

/**
 * Gives a payload to the hooks in the world's settings as the client would, and returns each one's result.
 * It is for input that no real client sends. A payload that is not an object is sent as it is, and needs
 * `event`. `pid` stands for the client's process.
 */
export function playPayload(
  world,
  payload,
  {
    event = payload.hook_event_name,
    sessionId = payload.session_id ?? "",
    cwd = payload.cwd ?? world.project,
    pid = process.pid,
    env = {},
  } = {},
) {
  const input =
    typeof payload === "string" || Buffer.isBuffer(payload) ? payload : JSON.stringify({ cwd, ...payload });
  const client = {
    CLAUDE_PROJECT_DIR: world.project,
    CLAUDE_CODE_SESSION_ID: sessionId,
    CLAUDE_PID: String(pid),
  };
  const settings = [
    join(world.claudeDir, "settings.json"),
    join(world.project, ".claude", "settings.json"),
    join(world.project, ".claude", "settings.local.json"),
  ];

  return Promise.all(
    commandsIn(settings, event, payload.tool_name).map(async (command, index) => {
      const envFile = envFileOf(world.claudeDir, sessionId, event, index);
      const hook = world.start("/bin/sh", ["-c", command], {
        cwd,
        input,
        env: { ...client, CLAUDE_ENV_FILE: envFile, ...env },
      });
      return { command, envFile, ...(await hook.done) };
    }),
  );
}
