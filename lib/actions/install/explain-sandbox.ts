import { codeOf, messageOf, Refusal } from "@/domain/errors";
import { settingsFile } from "@/lib/claude/settings/edit";
import type { Places } from "@/lib/runtime/context";

/** Where the Bash tool writes on our account, and what for. */
export const sandboxNeeds = ({ home, claude }: Places) => [
  { folder: home.spool, use: "`hookscope emit`" },
  { folder: claude.tasks, use: "`hookscope task add`" },
  { folder: claude.sessionFolders, use: "$CLAUDE_SESSION_DIR" },
];

export function sandboxAdvice(places: Places, needs = sandboxNeeds(places)): string {
  const folders = JSON.stringify(needs.map(({ folder }) => folder));
  return `Add ${folders} to sandbox.filesystem.allowWrite in ${settingsFile(places.claude, "user", "")}.`;
}

/** Node reports a read-only parent of a new folder as ENOENT. */
const DENIALS = ["EROFS", "EPERM", "EACCES", "ENOENT"];

/** A failure to write, as someone whose command ran in Claude Code's sandbox should hear it. */
export function explainSandbox(places: Places, error: unknown): unknown {
  if (!places.env.SANDBOX_RUNTIME || !DENIALS.includes(codeOf(error) ?? "")) return error;
  const cause = `Claude Code's sandbox does not let this command write (${messageOf(error)}).`;
  return new Refusal(`${cause} ${sandboxAdvice(places)}`, { cause: error });
}
