import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/* Where the client keeps things and what it writes there, for whatever stands in for it: the demo, and tests. */

interface HookGroup {
  matcher?: string;
  hooks: { command?: string }[];
}

export const matches = (matcher: string | undefined, toolName: unknown) =>
  !matcher || matcher === "*" || !toolName || new RegExp(matcher).test(String(toolName));

/** The commands that settings files register for an event. One that is in several of them runs once. */
export function commandsIn(files: readonly string[], event: string, toolName?: unknown): string[] {
  const commands = files
    .filter(existsSync)
    .flatMap(
      (file): HookGroup[] => JSON.parse(new TextDecoder().decode(readFileSync(file))).hooks?.[event] ?? [],
    )
    .filter(({ matcher }) => matches(matcher, toolName))
    .flatMap(({ hooks }) => hooks.flatMap(({ command }) => command ?? []));
  return [...new Set(commands)];
}

/** `CLAUDE_ENV_FILE` for the nth hook of an event, if that event has one. */
export function envFileOf(
  config: string,
  sessionId: unknown,
  event: string,
  nth: number,
): string | undefined {
  if (event !== "Setup" && event !== "SessionStart") return undefined;
  const name = String(sessionId).replace(/[^\w-]/g, "-");
  const folder = join(config, "session-env", name.slice(0, 128));
  mkdirSync(folder, { recursive: true });
  return join(folder, `${event.toLowerCase()}-hook-${nth}.sh`);
}

export const transcriptPath = (config: string, project: string, sessionId: string) =>
  join(config, "projects", project.replace(/\W/g, "-"), `${sessionId}.jsonl`);

export type TranscriptRow = { type: string } & Record<string, unknown>;

export function promptRow(prompt: string): TranscriptRow {
  const [, name, args] = /^(\/\S+) ?(.*)$/s.exec(prompt) ?? [];
  const content = name
    ? `<command-name>${name}</command-name>\n<command-args>${args}</command-args>`
    : prompt;
  return { type: "user", message: { content } };
}

/** What a hook leaves that blocks a Stop with JSON. */
export const stopBlockRows = (toolUseID: string, command: string, reason: string): TranscriptRow[] => [
  { type: "user", isMeta: true, message: { content: `Stop hook feedback:\n${reason}` } },
  {
    type: "attachment",
    attachment: {
      type: "hook_blocking_error",
      hookEvent: "Stop",
      toolUseID,
      blockingError: { blockingError: reason, command },
    },
  },
];

export const LOOP_STATE = ".claude/ralph-loop.local.md";

/** The state file of a loop plugin. */
export function loopStateText(prompt: string, startedAt: Date, fields: Record<string, unknown> = {}): string {
  const all = {
    active: true,
    iteration: 1,
    max_iterations: 0,
    started_at: `"${startedAt.toISOString()}"`,
    ...fields,
  };
  const matter = Object.entries(all).map(([name, value]) => `${name}: ${value}\n`);
  return `---\n${matter.join("")}---\n\n${prompt}\n`;
}
