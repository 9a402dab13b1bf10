import { WITHHELD } from "@/domain/cleanup/retention";
import { groupBy, memoized } from "@/domain/collections";
import type { EventOf } from "@/domain/events/event";
import type { History } from "@/domain/findings/history";
import type { SayingKind } from "@/domain/findings/origin";
import type { EffectKind } from "@/domain/hooks/effect";
import type { HookRun } from "@/domain/hooks/run";
import { hashId } from "@/domain/text/hash";
import { effectsOf } from "@/lib/claude/dispatch/effects";
import { shared } from "@/lib/findings/analysis/shared";

/** An event, as far as a story needs it. */
export interface Moment {
  id: number;
  at: Date;
  sessionId: string;
}

/** Something that a hook said to a session. */
export interface Saying extends Moment {
  kind: SayingKind;
  text: string;
  run: HookRun;
  /** The same for each time that a hook says the same thing, whatever its counters stand at. */
  key: string;
}

export const sayingKinds = ["stop.block", "hook.run"] as const;

export const isRefusal = ({ kind }: Pick<Saying, "kind">) => kind === "block" || kind === "denial";

const kinds: Partial<Record<EffectKind, SayingKind>> = {
  halted: "block",
  blocked: "block",
  denied: "denial",
  rewrote: "rewrite",
  context: "context",
};

/** Every text in a tool's input or output, each on its own line. */
export const textsIn = (value: unknown): string =>
  typeof value === "object" && value !== null
    ? Object.values(value).map(textsIn).join("\n")
    : typeof value === "string"
      ? value
      : "";

export function sayingOf(event: EventOf<"stop.block"> | EventOf<"hook.run">): Saying | undefined {
  const { id, at, sessionId, agentId } = event;
  function saying(kind: SayingKind, text: string, run: HookRun): Saying | undefined {
    if (!sessionId || !text.trim() || text === WITHHELD) return undefined;
    const key = hashId(run.event, text.replace(/(?<![\w-])\d+(?![\w-])/g, "0"));
    return { id, at, sessionId, kind, text, run, key };
  }

  if (event.kind === "stop.block") {
    const { reason, command, cwd } = event.data;
    return saying("block", reason, { event: agentId ? "SubagentStop" : "Stop", command, cwd });
  }
  const effects = effectsOf(event.data).filter(({ kind }) => kinds[kind]);
  const text = effects.map(({ text, input, output }) => text ?? textsIn(input ?? output)).join("\n");
  const kind = effects[0] && kinds[effects[0].kind];
  // On a Stop, context keeps the turn going.
  return kind && saying(event.data.event.endsWith("Stop") ? "block" : kind, text, event.data);
}

/** One thing that a hook said to one session, and each time that it did. It is read only when asked for. */
export interface Refrain {
  times: [Moment, ...Moment[]];
  first(): Saying | undefined;
}

const DENIALS_READ = 200;

/** All that hooks have said to a session, in the order in which it was first said. */
export const refrainsOf = shared((history) =>
  memoized((sessionId: string): Refrain[] =>
    [...refusalsOf(history, sessionId), ...answersOf(history, sessionId)].sort(
      ({ times: [a] }, { times: [b] }) => +a.at - +b.at || a.id - b.id,
    ),
  ),
);

/** What a hook says on a Stop is there as a block too. */
const isNoStop = ({ event }: { event: string }) => !event.endsWith("Stop");

function refusalsOf(history: History, sessionId: string): Refrain[] {
  const tallies = history.hookTallies({ sessionIds: [sessionId], verdicts: ["blocked"] }).filter(isNoStop);
  const denials = history
    .hookRuns(tallies, DENIALS_READ)
    .flatMap(({ id }) => history.event("hook.run", id) ?? []);
  const sayings = [...history.events(["stop.block"], { sessionId }), ...denials].flatMap(
    (event) => sayingOf(event) ?? [],
  );
  return Array.from(groupBy(sayings, ({ key }) => key).values(), (times) => ({
    times,
    first: () => times[0],
  }));
}

function answersOf(history: History, sessionId: string): Refrain[] {
  const runs = [
    ...history.hookAnswers({ sessionId, having: "context" }),
    ...history.hookAnswers({ sessionId, having: "rewrite" }).filter(({ contextHash }) => !contextHash),
  ].filter((run) => isNoStop(run) && run.verdict !== "blocked");
  const copies = groupBy(runs, ({ event, contextHash, rewriteHash }) =>
    [event, contextHash, rewriteHash].join(),
  );
  return Array.from(copies.values(), (times) => ({
    times,
    first() {
      const event = history.event("hook.run", times[0].id);
      return event && sayingOf(event);
    },
  }));
}
