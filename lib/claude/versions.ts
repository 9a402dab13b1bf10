import { spawnSync } from "node:child_process";
import { isAtLeast } from "@/domain/text/version";
import type { Env } from "@/lib/platform/env";

/** The oldest client that hookscope is tested with, and the one assumed when none is found. */
export const OLDEST_CLIENT = "2.1.17";

/**
 * The events that are recorded, by the first version known to accept them. Before 2.1.101, one event name
 * that the client does not know voids the whole settings file, so a guess must err on the late side.
 *
 * Left out on purpose:
 * - WorktreeCreate and WorktreeRemove: a hook there replaces the client's own handling of work trees.
 * - MessageDisplay: it runs for every piece of text on its way to the screen. Transcripts have that text.
 * - PostToolBatch: it repeats every result that PostToolUse has already brought.
 */
const eventsSince = {
  [OLDEST_CLIENT]: [
    "Setup",
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "PostToolUseFailure",
    "Notification",
    "SubagentStart",
    "SubagentStop",
    "PreCompact",
    "Stop",
    "SessionEnd",
  ],
  "2.1.33": ["TeammateIdle", "TaskCompleted"],
  "2.1.49": ["ConfigChange"],
  "2.1.69": ["InstructionsLoaded"],
  "2.1.76": ["PostCompact", "Elicitation", "ElicitationResult"],
  "2.1.78": ["StopFailure"],
  "2.1.83": ["CwdChanged", "FileChanged"],
  "2.1.84": ["TaskCreated"],
  "2.1.89": ["PermissionDenied"],
  "2.1.219": ["DirectoryAdded"],
  "2.1.358": [
    "UserPromptExpansion",
    "PreSkillShellCommand",
    "Interrupt",
    "PreModelSwitch",
    "PostModelSwitch",
  ],
};

export const recordedEvents = (version: string | null): string[] =>
  Object.entries(eventsSince).flatMap(([since, events]) =>
    isAtLeast(version ?? OLDEST_CLIENT, since) ? events : [],
  );

/** The newest client whose events are all known here. */
export const NEWEST_CLIENT = "2.1.358";

/** The events that are not recorded, and those whose first version is not known and so may be any. */
const alsoAcceptedSince = {
  "2.1.50": ["WorktreeCreate", "WorktreeRemove"],
  "2.1.90": ["PostToolBatch", ...eventsSince[NEWEST_CLIENT]],
  "2.1.152": ["MessageDisplay"],
};

/** Every event that a client may know. A guess errs on the early side, so that no sound hook is blamed. */
export const acceptedEvents = (version: string): string[] =>
  [...Object.entries(eventsSince), ...Object.entries(alsoAcceptedSince)].flatMap(([since, events]) =>
    isAtLeast(version, since) ? events : [],
  );

/** Asks the user's client. Null when there is none, or it does not say. */
export function askClientVersion(env: Env): string | null {
  const { status, stdout } = spawnSync(env.HOOKSCOPE_CLAUDE || "claude", ["--version"], {
    env: env as NodeJS.ProcessEnv,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: 10_000,
    killSignal: "SIGKILL",
  });
  return status === 0 ? versionIn(stdout) : null;
}

/** A version manager's shim may print its own version first. */
const versionIn = (output: string) =>
  (/(\d+\.\d+\.\d+)\S* \(Claude Code\)/.exec(output) ?? /^(\d+\.\d+\.\d+)\S*\s*$/.exec(output))?.[1] ?? null;
