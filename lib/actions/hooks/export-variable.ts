import type { OwnObservation } from "@/domain/kinds";
import { exportVariable } from "@/lib/claude/sessions/env-file";
import type { Env } from "@/lib/platform/env";

/** Exports a variable from a hook, and logs what came of it. False when the client gave the hook no env file. */
export function exportFromHook(
  env: Env,
  name: string,
  value: string,
  log: (observation: OwnObservation) => void,
): boolean {
  const file = env.CLAUDE_ENV_FILE;
  if (!file) log({ kind: "env.skipped", data: { name, value } });
  else if (exportVariable(file, name, value)) log({ kind: "env.export", data: { name, value, file } });
  return Boolean(file);
}
