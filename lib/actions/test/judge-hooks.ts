import { getEvent } from "@/db/queries/events";
import { listSessions } from "@/db/queries/sessions";
import { groupBy } from "@/domain/collections";
import { describeEffects, type Effect } from "@/domain/hooks/effect";
import type { Firing } from "@/domain/hooks/firing";
import { commandOfHook, type HookDefinition, placeOfHook } from "@/domain/hooks/hook";
import { describeFailure, type HookRun, isFaulty, verdictOf } from "@/domain/hooks/run";
import { dataOf } from "@/domain/kinds";
import { formatDuration, plural } from "@/domain/text/format";
import { hasTool } from "@/lib/claude/dispatch/events";
import { neverFiresProblem } from "@/lib/claude/settings/dead-hook";
import type { Context } from "@/lib/runtime/context";
import type { Bench } from "./bench";
import { callsFor } from "./calls";
import { groundOf } from "./fire-hooks";
import { firingsOf, isHook } from "./firings";
import { lackOf } from "./lacks";
import type { HookResult } from "./result";

interface Run {
  /** Of its event. Null for a silent run that only the client counted. */
  id: number | null;
  data: HookRun;
  effects: Effect[];
  lack: string | undefined;
}

export interface Tried {
  hook: HookDefinition;
  runs: Run[];
  /** The firings of its event, whether or not it ran. */
  firings: Firing[];
}

/** What became of each hook in all the sessions. */
export function triedHooks(bench: Bench, context: Context): Tried[] {
  const firings = listSessions(context.db, {}).items.flatMap(({ id }) => firingsOf(context, id));
  const counted = countedByClient(bench, firings);
  return bench.hooks.map((hook) => {
    const own = firings.filter(({ event }) => event === hook.event);
    const runs = own.flatMap((firing) =>
      firing.hooks.flatMap((seen): Run | [] => {
        if (!isHook(hook, firing, seen) || !(seen.run || (seen.fires && counted.has(firing)))) return [];
        const event = seen.run && getEvent(context.db, seen.run.id);
        const data = event?.kind === "hook.run" ? dataOf("hook.run", event.data) : { event: hook.event };
        return { id: seen.run?.id ?? null, data, effects: seen.effects, lack: lackOf(bench, hook, data) };
      }),
    );
    return { hook, runs, firings: own };
  });
}

/** The tap misses hooks that have no shell. They ran, and well, if the client reports as many as were due. */
function countedByClient({ sessions }: Bench, firings: readonly Firing[]): Set<Firing> {
  const groups = groupBy(firings, ({ recorded, event }) => `${recorded?.sessionId} ${event}`);
  const isCounted = (same: [Firing, ...Firing[]]) => {
    const [{ recorded, event }] = same;
    const reported = sessions.flatMap(({ id, hookRuns }) =>
      id === recorded?.sessionId ? hookRuns(event) : [],
    );
    const due = same.flatMap(({ hooks }) => hooks.filter(({ fires }) => fires));
    const silent = due.filter(({ run }) => !run);
    const quiet = reported.filter(({ outcome }) => outcome === "success");
    return reported.length >= due.length && quiet.length >= silent.length;
  };
  return new Set([...groups.values()].filter(isCounted).flat());
}

export function judgeHook(bench: Bench, tried: Tried, objections: readonly string[]): HookResult {
  const { hook, runs: all } = tried;
  const runs = all.filter(({ data }) => verdictOf(data) !== "cancelled");
  const most = (numbers: (number | undefined)[]) =>
    numbers.some((one) => one !== undefined) ? Math.max(...numbers.map((one) => one ?? 0)) : null;
  // Of each kind, the one that said the most.
  const effects = [
    ...groupBy(
      runs.flatMap((run) => run.effects),
      ({ kind }) => kind,
    ).values(),
  ].map((same) => same.reduce((a, b) => ((b.chars ?? 0) > (a.chars ?? 0) ? b : a)));
  const measures = {
    runs: runs.length,
    effect: runs.length > 0 ? describeEffects(effects) : null,
    durationMs: most(runs.map(({ data }) => data.durationMs)),
    contextChars: most(runs.map(({ data }) => data.contextChars ?? 0)),
  };
  const { name, event, matcher, condition, file, line } = hook;
  const filter = condition ?? (matcher === "*" ? null : matcher);
  const result = (status: HookResult["status"], summary: string): HookResult => ({
    ...{ check: "hook", name: `${name} on ${event}${filter ? ` (${filter})` : ""}`, status, summary },
    details: status === "failed" ? [placeOfHook(hook)] : [],
    ...{ event, command: commandOfHook(hook), file, line, ...measures },
  });

  const dead = runs.length === 0 && neverFiresProblem(hook, bench.world.client.version);
  if (dead) return result("failed", `It can never run. ${dead.summary}`);
  if (hook.type === "prompt" || hook.type === "agent")
    return result("skipped", "Its answer comes from a model, and the scripted one agrees to everything.");
  const broken = runs.find(({ data, lack }) => !lack && isFaulty(verdictOf(data)));
  if (broken) return result("failed", `It ran, and went wrong. ${describeFailure(broken.data)}`);
  if (objections.length > 0)
    return result("failed", `It raised ${objections.join(", ")}. Effect: ${measures.effect ?? "none seen"}.`);
  const lack = all.find((run) => run.lack)?.lack;
  if (lack) return result("skipped", `In the throwaway world it lacks ${lack}.`);
  if (runs.length === 0) return result("skipped", whyUnseen(bench, tried));
  const time = measures.durationMs === null ? "" : `, in ${formatDuration(measures.durationMs)} at most`;
  return result("passed", `It ran ${plural(runs.length, "time")}${time}: ${measures.effect}.`);
}

function whyUnseen(bench: Bench, { hook, runs, firings }: Tried): string {
  const { event, type, off, scope, async } = hook;
  if (off?.cause === "untrusted")
    return "A scripted session loads no hooks of a project's plugins or agents.";
  if (off) return `It is off: ${off.reason}.`;
  if (type === "mod") return "A mod runs inside the client, and leaves no trace.";
  if (runs.length > 0) return "It was still running when its session ended.";
  if (firings.length === 0 && bench.sessions.every(({ requests }) => requests.length === 0))
    return "Its event did not happen, and no prompt got through to the model.";
  if (scope) return `It runs only while the ${scope.kind} ${scope.name} is in use, and was not seen to.`;
  const rows = firings.flatMap((firing) => firing.hooks.filter((seen) => isHook(hook, firing, seen)));
  if (rows.some(({ fires }) => fires !== false))
    return `Its event happened, but nothing shows that it ran${async ? " to its end in the background" : ""}.`;
  const twin = rows.find(({ reason }) => reason.startsWith("The same hook"));
  if (twin) return twin.reason;
  if (hasTool(event) && event !== "PermissionDenied") {
    return callsFor(hook, groundOf(bench)).length === 0
      ? "No harmless call that fits it can be made up."
      : `The call made up for it did not get as far as ${event}: it was refused, or the client lacks the tool.`;
  }
  return rows[0]
    ? `It could not be triggered. ${rows[0].reason}`
    : `A scripted session cannot bring about ${event}.`;
}
