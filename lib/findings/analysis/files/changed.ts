import type { EventRow } from "@/domain/events/event";
import { fileEditingTools, toolArgument } from "@/domain/events/payload";
import type { History } from "@/domain/findings/history";
import { readCommandLine } from "@/lib/findings/analysis/origin/shell-writes";

export const fileChangingTools = [...fileEditingTools, "Bash"];

/** The files that a call changed. Of Bash, those in the work tree that its command line shows. */
export function filesChangedBy(history: History, { id, tool, file }: EventRow): string[] {
  if (tool !== "Bash") return file ? [file] : [];
  const call = history.event("PostToolUse", id)?.data;
  const { changed = [] } = call ? readCommandLine(toolArgument(call, "command") ?? "", call.cwd ?? "/") : {};
  return changed.filter((path) => path.startsWith(`${history.worktree}/`));
}
