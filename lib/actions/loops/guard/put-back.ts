import { basename } from "node:path";
import { toolArgument } from "@/domain/events/payload";
import type { History } from "@/domain/findings/history";
import { wasTakenAway } from "@/lib/findings/analysis/loops/life";
import type { Candidate } from "@/lib/home/guard-files";
import { type BystanderRun, planPutBack } from "./put-back-plan";
import { replaceVersion } from "./state";
import { holdsTurn } from "./turns";

export type PutBackResult = "left" | "restored" | "unsure";

/** Undoes what a bystander's hook did to a state file, and nothing that anybody else did. */
export function putBack(candidate: Candidate, run: BystanderRun): PutBackResult {
  const plan = planPutBack(run);
  const last = run.versions.at(-1);
  if (plan.action === "leave" || !last) return "left";
  if (plan.action !== "restore" || !holdsTurn(candidate)) return "unsure";
  // If this fails somebody has just written the file, and theirs is the state to keep.
  return replaceVersion(candidate.path, last, plan.version) ? "restored" : "unsure";
}

/** Whether one of our actions, or a session's command, has removed a state file since then. */
export function wasCancelled(history: History, path: string, from: Date): boolean {
  const removes = (command = "") =>
    command
      .split(/[;&|\n]/)
      .some((part) => /^\s*(?:rm|unlink|trash)\s/.test(part) && part.includes(basename(path)));
  return (
    history.loops.some((loop) => loop.path === path && wasTakenAway(loop) && Number(loop.endedAt) >= +from) ||
    history
      .events(["PostToolUse"], { from, tools: ["Bash"] })
      .some(({ data }) => removes(toolArgument(data, "command")))
  );
}
