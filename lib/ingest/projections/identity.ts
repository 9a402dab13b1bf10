import { basename } from "node:path";
import { WITHHELD } from "@/domain/cleanup/retention";
import type { Observation } from "@/domain/events/observation";
import { OWN_PLUGIN } from "@/domain/loops/own-loop";
import { oneLine } from "@/domain/text/format";
import { hashId } from "@/domain/text/hash";

const toolEvents = new Set(["PreToolUse", "PostToolUse", "PostToolUseFailure"]);

/** What shows beyond doubt that two observations report the same thing. */
export function keyOf({ kind, data, key }: Observation): string | null {
  if (key) return key;
  if (kind === "loop.start" && data.plugin === OWN_PLUGIN) return `${kind}:${data.loopId}`;
  if (kind === "env.export") return exportKey(data);
  return toolEvents.has(kind) && typeof data.tool_use_id === "string" ? `${kind}:${data.tool_use_id}` : null;
}

/** The hook and the scan may reach the session's folder by different paths. */
export const exportKey = ({ file, name, value }: Observation["data"]) =>
  `env:${hashId(basename(String(file)), String(name), String(value))}`;

/**
 * For events that have no id, but that two sources may see: what both observations will agree on. Such events
 * are paired one to one by time.
 */
export function likenessOf({ kind, data, agentId }: Observation): string | null {
  switch (kind) {
    case "Stop":
    case "StopFailure":
    case "Interrupt":
    case "SubagentStart":
    case "SubagentStop":
      return agentId ?? "";
    case "UserPromptSubmit":
      // A transcript has a plugin's command under its full name, however it was typed.
      return oneLine(String(data.prompt).replace(/^\/[\w-]+:/, "/"), 24);
    case "stop.block":
      // The transcript's reader takes a reason that opens with `[text]: ` to name a command.
      return oneLine(String(data.reason).split("]: ").at(-1) ?? "", 24);
    case "hook.run":
      // The rest is for same-run.ts to weigh.
      return String(data.event);
    case "loop.end":
      return String(data.loopId);
    default:
      return null;
  }
}

/** The likeness of a prompt or a block whose text metadata-only mode has kept out. It can pair with any. */
export const withheldLikeness = (seen: Observation): string | null =>
  seen.kind === "UserPromptSubmit" || seen.kind === "stop.block"
    ? likenessOf({ ...seen, data: { reason: WITHHELD } })
    : null;

/** File times come from a coarser clock than the client's, so a payload can seem this much too early. */
const EARLY_MS = 25;
/** Hooks run side by side, so ours can finish this long after the client wrote down another's answer. */
const LATE_MS = 2000;
/** The longest that a source's `since` is taken to lie before its `at`: a hook's default timeout. */
const LONGEST_MS = 600_000;

interface Timed {
  at: Date;
  since?: Date | null;
}

/** The times between which the other source's observation of the same thing must stand. */
export const searchWindow = ({ at, since }: Timed): [number, number] =>
  since ? windowOf(at, since) : [at.getTime() - LATE_MS, at.getTime() + LONGEST_MS];

export function coincide(a: Timed, b: Timed): boolean {
  const [vague, exact] = a.since ? [a, b] : [b, a];
  const [from, to] = windowOf(vague.at, vague.since ?? new Date(vague.at.getTime() - LATE_MS));
  return from <= exact.at.getTime() && exact.at.getTime() <= to;
}

/** A `since` that is later than its `at` is from before the clock was set back, and tells nothing. */
const windowOf = (at: Date, since: Date): [number, number] => [
  since > at ? at.getTime() - LATE_MS : Math.max(since.getTime() - EARLY_MS, at.getTime() - LONGEST_MS),
  at.getTime() + LATE_MS,
];
