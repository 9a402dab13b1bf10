import { messageOf, Refusal } from "@/domain/errors";
import { shortId } from "@/domain/text/format";
import { logAction } from "@/lib/actions/cleanup/log-action";
import { hasOwnId, ownLoopPath, removeOwnLoop } from "@/lib/claude/loops/own-loop";
import { readLoopFile } from "@/lib/claude/loops/state";
import { isSafeId } from "@/lib/claude/paths";
import { projectRoot } from "@/lib/claude/sessions/project-root";
import { slashCommandAuthor } from "@/lib/claude/settings/slash-commands";
import type { Places } from "@/lib/runtime/context";
import { trashLoopFile } from "./cancel";
import {
  describeTerms,
  endlessWarning,
  type LoopRequest,
  logIfPossible,
  parseLimit,
  startLoop,
} from "./start";

export interface Submission {
  sessionId: string;
  cwd: string;
  /** As it was typed. */
  prompt: string;
}

/** Carries out `/hookscope:loop` or `/hookscope:cancel`, and returns the UserPromptSubmit hook's answer. */
export async function runSlashCommand(places: Places, submission: Submission) {
  const [, typed, args = ""] = /^\s*\/hookscope:(\S+)(.*)$/s.exec(submission.prompt) ?? [];
  const name = (["loop", "cancel"] as const).find((name) => name === typed);
  if (!name || !isSafeId(submission.sessionId) || slashCommandAuthor(places.claude, name) === "user") return;
  try {
    return name === "loop" ? start(places, submission, args) : tell(await cancel(places, submission));
  } catch (error) {
    return { decision: "block", reason: `hookscope: ${messageOf(error)}` };
  }
}

const tell = (user: string, model = user) => ({
  systemMessage: `hookscope: ${user}`,
  hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext: `hookscope: ${model}` },
});

function start(places: Places, submission: Submission, args: string) {
  const loop = startLoop(places, { ...submission, ...parseLoopArguments(args) });
  const started = `Started loop ${loop.loopId} in this session.`;
  return tell(
    `${started} ${endlessWarning(loop) ?? "/hookscope:cancel ends it early."}`,
    `${started} ${describeTerms(loop)} The task:\n\n${loop.prompt}`,
  );
}

const FLAG = String.raw`--(max-iterations|completion-promise)(?:=|[ \t]+)(?:"([^"]*)"|'([^']*)'|(\S+))`;
const FLAG_AT_AN_END = new RegExp(String.raw`^${FLAG}(?=\s|$)|(?<=\s)${FLAG}$`);

/** Flags count before and after the prompt. Whatever stands between is text, with no quoting rules. */
export function parseLoopArguments(args: string): Omit<LoopRequest, "sessionId" | "cwd"> {
  const text = args.trim();
  const match = FLAG_AT_AN_END.exec(text);
  if (!match) return { prompt: /^"[^"]*"$|^'[^']*'$/.test(text) ? text.slice(1, -1) : text };

  const [flag, value = ""] = match.slice(1).filter((group) => group !== undefined);
  const rest = parseLoopArguments(text.replace(FLAG_AT_AN_END, ""));
  if (flag === "completion-promise") return { ...rest, completionPromise: value };
  const maxIterations = parseLimit(value);
  if (maxIterations === undefined)
    throw new Refusal(`--max-iterations takes a whole number, not "${value}".`);
  return { ...rest, maxIterations };
}

async function cancel(places: Places, { sessionId, cwd }: Submission): Promise<string> {
  const { claude, env, home } = places;
  const loop = readLoopFile(ownLoopPath(projectRoot(claude, env, sessionId, cwd), sessionId));
  const none = "This session has no loop to cancel.";
  if (!loop) return none;

  const { loopId, path, iteration } = loop;
  const owned = { ...loop, id: loopId, owner: sessionId };
  // The loop must end even when the trash is broken.
  const item = await trashLoopFile(home, owned, "its loop was cancelled").catch(() => undefined);
  if (!item && !removeOwnLoop(path)) return none;

  // Only a scan, which finds the file gone, can tell which loop this was.
  if (!hasOwnId(loop)) return "Cancelled the loop.";

  const summary = `Cancelled loop ${shortId(loopId)}.`;
  logIfPossible(places, sessionId, {
    kind: "loop.end",
    data: { loopId, path, reason: "cancelled", iteration },
  });
  if (item) logAction(home, "cancel-loop", summary, item);
  return summary;
}
