import { isDeepStrictEqual } from "node:util";
import { WITHHELD } from "@/domain/cleanup/retention";
import type { EventRow } from "@/domain/events/event";
import type { History } from "@/domain/findings/history";
import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import { HOOK_MEMORY_MS, type Verdict } from "@/domain/hooks/run";
import { launchOf } from "@/domain/sessions/launch";
import { isOver, type Session } from "@/domain/sessions/session";
import { isObject } from "@/domain/text/json";
import { hasTool } from "@/lib/claude/dispatch/events";
import { selectHooks } from "@/lib/claude/dispatch/select";
import { triggerOf } from "@/lib/claude/dispatch/trigger";
import { clientHas, NEWEST_CLIENT } from "@/lib/claude/versions";
import type { FaultyHook } from "./failures";

const isSameHook =
  ({ tally, behind, command, definition }: FaultyHook) =>
  (hook: HookDefinition) =>
    hook.event === tally.event &&
    (command ? [command] : behind.map(commandOfHook)).includes(commandOfHook(hook)) &&
    (!definition || definition.plugin?.name === hook.plugin?.name);

/** A `--plugin-dir` is read when a session starts, and at no other time. */
const cameWith = (session: Session, { definition }: FaultyHook) =>
  launchOf(session)?.pluginDirs.some((folder) => folder === definition?.plugin?.root) ?? false;

/** How the hook is registered today. */
export function registeredNow(history: History, faulty: FaultyHook): HookDefinition[] {
  const later = cameWith(faulty.session, faulty) ? history.sessions(faulty.last.at) : [];
  const latest = later
    .filter((session) => cameWith(session, faulty))
    .reduce((a, b) => (b.startedAt > a.startedAt ? b : a), faulty.session);
  return history.hooksOf(latest).filter((hook) => hook.inEffect && isSameHook(faulty)(hook));
}

/** An update gives a plugin a new folder. */
const essenceOf = ({ matcher, condition, plugin }: HookDefinition) =>
  JSON.stringify([matcher, condition, plugin?.root]);

/** Its definition has gone or is another, or its script has been rewritten. If the fault recurs, it opens again. */
export function hasChanged(history: History, faulty: FaultyHook): boolean {
  const { last, behind, script } = faulty;
  const then = behind.filter(({ inEffect }) => inEffect).map(essenceOf);
  const isAsItWas = (hook: HookDefinition) => then.includes(essenceOf(hook));
  if (then.length > 0 && !registeredNow(history, faulty).some(isAsItWas)) return true;
  if (script && !script.problem && (script.times?.modified ?? 0) > +last.at) return true;
  // Where no scan would ever see it go, time has to do.
  return (!script || cameWith(faulty.session, faulty)) && +history.now - +last.at > HOOK_MEMORY_MS;
}

/** The events whose hooks leave a row in the transcript whenever they go wrong. */
const tracedEvents = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "UserPromptSubmit",
  "SessionStart",
  "Stop",
];

/** Those at which a hook may do different things, according to its input. */
const hasInput = (event: string) =>
  hasTool(event) || event === "UserPromptSubmit" || event === "SessionStart";

const wellVerdicts: readonly Verdict[] = ["passed", "answered", "blocked"];

/**
 * Whether the hook has since passed on an input like the one on which it last went wrong. With `anyInput` the
 * fault is one that it would have had on every input.
 */
export function hasPassed(history: History, faulty: FaultyHook, { anyInput = false } = {}): boolean {
  const { event } = faulty.tally;
  const isPicky = !anyInput && hasInput(event);
  if (!isPicky && wasSeenToPass(history, faulty)) return true;
  return tracedEvents.includes(event) && passedSilently(history, faulty, isPicky);
}

const wasSeenToPass = (history: History, faulty: FaultyHook) =>
  history
    .hookTallies({ event: faulty.tally.event, from: faulty.last.at, verdicts: wellVerdicts })
    .filter(({ hook }) => hook && hook === faulty.tally.hook)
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

/** A silent pass leaves no row. What shows it is a later event at which the hook fired, and left no fault. */
function passedSilently(history: History, faulty: FaultyHook, isPicky: boolean): boolean {
  const { event, toolUseId, via } = faulty.last.data;
  const { at, sessionId } = faulty.last;
  // A call's PreToolUse comes before every run of its hooks.
  const model = history
    .rows([hasTool(event) ? "PreToolUse" : event], { sessionId: sessionId ?? "", to: at, latest: 200 })
    .findLast((row) => !toolUseId || row.toolUseId === toolUseId);
  if (isPicky && !model) return false;

  const like = isPicky && model ? model : undefined;
  const tool = like?.tool ?? (faulty.behind.length === 0 ? faulty.last.data.tool : undefined);
  const later = history.rows([event], {
    from: at,
    tools: tool ? [tool] : undefined,
    mentioning: like?.label ? [like.label] : undefined,
  });
  return later.some((firing) => {
    if (like && !isAlike(history, event, like, firing)) return false;
    const session = history.session(firing.sessionId ?? "");
    if (!session || !clientHas(session.clientVersion ?? NEWEST_CLIENT, "hook-rows")) return false;
    if (!didFire(history, faulty, session, firing)) return false;
    if (+firing.at < (clearFrom(history, faulty, session.id) ?? Infinity)) return false;
    // The transcript must have been read beyond it.
    const [reply] = history.rows(["model.reply"], { sessionId: session.id, latest: 1 });
    const isLastWord = event === "Stop" && via !== "async" && isOver(session.status);
    return reply !== undefined && (isLastWord || reply.at > firing.at);
  });
}

/** A guard may object to any part of its input. For another hook the same file or command is enough. */
function isAlike(history: History, event: string, one: EventRow, other: EventRow): boolean {
  if (one.label !== other.label) return false;
  if (event !== "PreToolUse" && event !== "UserPromptSubmit") return true;
  const [mine, theirs] = [one, other].map(({ kind, id }) => {
    const { tool_input: input, prompt }: Record<string, unknown> = history.event(kind, id)?.data ?? {};
    return isObject(input) ? { ...input, description: null, timeout: null } : prompt;
  });
  return mine !== undefined && mine !== WITHHELD && isDeepStrictEqual(mine, theirs);
}

function didFire(
  history: History,
  faulty: FaultyHook,
  session: Session,
  { kind, id, at }: EventRow,
): boolean {
  // A hook that is in no file came with the session that ran it, and other sessions may never have had it.
  if (faulty.behind.length === 0) return session.id === faulty.session.id;
  const trigger = triggerOf(kind, history.event(kind, id)?.data, {
    project: session.project ?? undefined,
    clientVersion: session.clientVersion ?? undefined,
  });
  return selectHooks(trigger, history.hooksOf(session, at)).some(
    ({ definition, fires }) => fires && isSameHook(faulty)(definition),
  );
}
