import { spawnSync } from "node:child_process";
import type { Env } from "@/lib/platform/env";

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
export const versionIn = (output: string) =>
  (/(\d+\.\d+\.\d+)\S* \(Claude Code\)/.exec(output) ?? /^(\d+\.\d+\.\d+)\S*\s*$/.exec(output))?.[1] ?? null;
