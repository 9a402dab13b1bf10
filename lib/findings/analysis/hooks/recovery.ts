import type { History } from "@/domain/findings/history";
import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import { HOOK_MEMORY_MS, type Verdict } from "@/domain/hooks/run";
import { isOver, type Session } from "@/domain/sessions/session";
import { clientHas, NEWEST_CLIENT } from "@/lib/claude/versions";
import type { FaultyHook } from "./failures";

/** How the hook is registered today. */
export const registeredNow = (history: History, { project, tally, behind, name }: FaultyHook) => {
  const names = name ? [name] : behind.map(commandOfHook);
  const isIt = (hook: HookDefinition) => hook.event === tally.event && names.includes(commandOfHook(hook));
  return history.hooks(project).filter((hook) => hook.inEffect && isIt(hook));
};

/** It is old, or its hook has been taken out or has had its script rewritten. If it recurs, it opens again. */
export function isOutdated(history: History, faulty: FaultyHook): boolean {
  const { last, behind, script } = faulty;
  if (+history.now - +last.at > HOOK_MEMORY_MS) return true;
  if (behind.some(({ inEffect }) => inEffect) && registeredNow(history, faulty).length === 0) return true;
  return !script?.problem && (script?.times?.modified ?? 0) > +last.at;
}

/** Whether the hook has since been seen to end in one of these ways. */
export const ranWell = (history: History, faulty: FaultyHook, verdicts: readonly Verdict[]) =>
  history
    .hookTallies({ event: faulty.tally.event, from: faulty.last.at })
    .filter(({ hook, verdict }) => hook && hook === faulty.tally.hook && verdicts.includes(verdict))
    .some(({ sessionId, lastAt }) => +lastAt >= (clearFrom(history, faulty, sessionId) ?? Infinity));

/**
 * From when a session's firings are later ones than the last that went wrong. Time alone cannot tell, since the
 * rows of one firing are written as its hooks finish, so in that session the model must have replied in between.
 */
function clearFrom(history: History, { tallies, last }: FaultyHook, sessionId: string): number | undefined {
  const own = tallies.findLast((tally) => tally.sessionId === sessionId);
  if (!own) return +last.at + 1;
  const [reply] = history.rows(["model.reply"], { sessionId, from: own.lastAt });
  return reply && Math.max(+reply.at, +last.at + 1);
}

/** The events for which the log shows every firing, and what it fired for. */
const tracedEvents = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop"];

const reportsHooks = ({ clientVersion }: Session) => clientHas(clientVersion ?? NEWEST_CLIENT, "hook-rows");

/**
 * A hook that succeeds silently leaves no row. What shows it is a later firing that the hook must have had, with
 * nothing wrong, in a transcript that has been read beyond it. With `sameInput`, only a call like the last counts.
 */
export function passedSilently(history: History, faulty: FaultyHook, sameInput = false): boolean {
  const { last, project, behind } = faulty;
  const { event, toolUseId, via } = last.data;
  if (!tracedEvents.includes(event) || last.sessionId === null) return false;

  const isOfTool = event.endsWith("ToolUse");
  const model = history
    .rows([isOfTool ? "PreToolUse" : event], { sessionId: last.sessionId, to: last.at })
    .findLast((row) => !toolUseId || row.toolUseId === toolUseId);
  const tool = isOfTool ? (last.data.tool ?? model?.tool) : undefined;
  if (isOfTool && !tool) return false;
  const isPicky = isOfTool
    ? sameInput || behind.some(({ condition }) => condition)
    : event === "SessionStart" || (sameInput && event === "UserPromptSubmit");

  const sessions = history.sessions(last.at).filter(reportsHooks);
  return sessions.reverse().some((session) => {
    // A hook that is in no file came with the session that ran it, and other sessions may never have had it.
    const hadIt = behind.length > 0 ? session.project === project : session.id === last.sessionId;
    const from = hadIt && session.lastEventAt > last.at && clearFrom(history, faulty, session.id);
    if (!from) return false;
    const since = { sessionId: session.id, from: new Date(from) };
    const firing = history
      .rows([event], { ...since, tools: tool ? [tool] : undefined })
      .find(({ label }) => !isPicky || label === model?.label);
    if (!firing) return false;
    const replies = history.rows(["model.reply"], since);
    const isLastWord = event === "Stop" && via !== "async" && isOver(session.status);
    return replies.some(({ at }) => isLastWord || at > firing.at);
  });
}
