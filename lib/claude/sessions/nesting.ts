import type { ClaudePaths } from "@/lib/claude/paths";
import { withAncestors } from "@/lib/platform/process-tree";
import { environmentOf, readProcess } from "@/lib/platform/processes";
import { isClient } from "./clients";
import { sessionHeldBy } from "./current";

/** The Bash tool ends each command by noting the folder that it is in. */
const BASH_TOOL = /\bpwd -P >/;

/** The session from whose hook this client was started, if it was. */
export function sessionWhoseHookStarted(claude: ClaudePaths, client: number): string | undefined {
  const inherited = environmentOf(client);
  // Hooks are given it, and the Bash tool is not. On Linux, nearly every session is done with here.
  if (inherited && !inherited.CLAUDE_PROJECT_DIR) return undefined;

  for (const pid of withAncestors(client).slice(1)) {
    const { args = [] } = readProcess(pid) ?? {};
    if (BASH_TOOL.test(args.join(" "))) return undefined;
    if (inherited?.CLAUDE_PID === String(pid)) break;
    if (isClient(args)) return sessionHeldBy(claude, pid);
  }
  // These outlast the ancestry, which is lost by a client that is sent to the background.
  return (inherited?.CLAUDE_PID && inherited.CLAUDE_CODE_SESSION_ID) || undefined;
}
