import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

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

  return Promise.all(
    commandsFor(world, event, payload.tool_name).map(async (command, index) => {
      const envFile = envFileOf(world, sessionId, event, index);
      const hook = world.start("/bin/sh", ["-c", command], {
        cwd,
        input,
        env: { ...client, CLAUDE_ENV_FILE: envFile, ...env },
      });
      return { command, envFile, ...(await hook.done) };
    }),
  );
}

/** A command that is in several settings files runs once. */
function commandsFor({ claudeDir, project }, event, toolName) {
  const files = [
    join(claudeDir, "settings.json"),
    join(project, ".claude", "settings.json"),
    join(project, ".claude", "settings.local.json"),
  ];
  const commands = files
    .filter(existsSync)
    .flatMap((file) => JSON.parse(new TextDecoder().decode(readFileSync(file))).hooks?.[event] ?? [])
    .filter(({ matcher }) => !matcher || matcher === "*" || !toolName || new RegExp(matcher).test(toolName))
    .flatMap(({ hooks }) => hooks.flatMap(({ command }) => command ?? []));
  return [...new Set(commands)];
}

function envFileOf({ claudeDir }, sessionId, event, index) {
  if (event !== "Setup" && event !== "SessionStart") return undefined;
  const folder = join(
    claudeDir,
    "session-env",
    String(sessionId)
      .replace(/[^\w-]/g, "-")
      .slice(0, 128),
  );
  mkdirSync(folder, { recursive: true });
  return join(folder, `${event.toLowerCase()}-hook-${index}.sh`);
}
