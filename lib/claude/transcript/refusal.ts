import type { HookRun } from "@/domain/hooks/run";

const PLUGIN_NOTE = /\nThis hook comes from the ([^@\s]+)\S* plugin\.\s*$/;

interface Refusal {
  command?: string;
  reason: string;
  plugin?: string;
}

/**
 * After exit 2 the client writes `[command]: reason`, and then whose plugin it is. After a JSON block, the reason
 * alone. Where the row names the command too, that says where it ends.
 */
export function splitReason(text: string, named?: string): Refusal {
  const end = text.startsWith(`[${named}]: `) ? `[${named}`.length : text.indexOf("]: ");
  if (!text.startsWith("[") || end < 0) return { reason: text.trim() };
  const said = text.slice(end + 3);
  const [, plugin] = PLUGIN_NOTE.exec(said) ?? [];
  return { command: text.slice(1, end), reason: said.replace(PLUGIN_NOTE, "").trim(), plugin };
}

export function refusalOf(text: string, named?: string): Partial<HookRun> {
  const { command, reason, plugin } = splitReason(text, named);
  const isExit = command !== undefined && (named ?? command) === command;
  const answer = isExit ? { command, exitCode: 2, stderr: reason, plugin } : { stdout: text.trim() };
  return { outcome: "blocked", ...answer };
}
