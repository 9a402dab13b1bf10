import type { Effect } from "./effect";
import type { HookSource } from "./hook";
import { shortNameOf } from "./name";
import type { HookRun } from "./run";

/** One event of the client's, with every hook that was considered for it. */
export interface Firing {
  event: string;
  /** What matchers were tested against: the tool, or the like of `startup`. */
  subject: string | null;
  /** The prompt, the command or the path, on one line. */
  label: string;
  project: string | null;
  /** Null for an imagined firing. */
  recorded: Recorded | null;
  /** Those with an effect first, the skipped ones last. */
  hooks: ConsideredHook[];
  /** What stood once all had answered, the weightiest first. */
  stood: CreditedEffect[];
  /** What could not be checked, in whole sentences. */
  caveats: string[];
}

export interface Recorded {
  sessionId: string;
  /** The event that set the hooks off. Null when the log has only their runs. */
  eventId: number | null;
  /** The other events of the same tool call, each of which is a firing too. */
  siblings: { eventId: number; event: string }[];
}

/** What is null of the fields that say where it is defined is not known: such a hook was only seen running. */
export interface ConsideredHook {
  name: string;
  command: string | null;
  source: HookSource | null;
  plugin: string | null;
  file: string | null;
  line: number | null;
  matcher: string | null;
  condition: string | null;
  /** It is hookscope's recorder. */
  ours: boolean;
  /** Null when that cannot be known. */
  fires: boolean | null;
  /** In whole sentences. */
  reason: string;
  /** For a hook that would run had it been written as its author meant, or in the right place: what to change. */
  fix: string | null;
  /** Null when no run was seen. If it `fires` all the same, that is inferred from the settings. */
  run: FiredRun | null;
  effects: Effect[];
  /** Its effects in words. Null without a run. */
  effect: string | null;
}

export interface FiredRun {
  /** Of the event that tells of it. */
  id: number;
  /** After the first hook's start. Only the tap sees a start. */
  startMs: number | null;
  durationMs: number | null;
}

export interface CreditedEffect extends Effect {
  /** The hook's name. */
  by: string;
}

export const UNNAMED_HOOK = "unnamed hook";

/** The short name of a run, from what it says of itself. */
export const nameOfRun = ({ command, statusMessage, plugin }: HookRun) =>
  command === undefined
    ? UNNAMED_HOOK
    : shortNameOf({ command, statusMessage, plugin: plugin === undefined ? null : { name: plugin } });

/** hookscope's recorder is on every event and explains nothing, unless it has answered. */
export const hooksToShow = ({ hooks }: Firing) => hooks.filter(({ ours, run }) => !ours || run);

export const standings = ["ran", "inferred", "would run", "unknown", "skipped"] as const;

export type Standing = (typeof standings)[number];

export function standingOf({ fires, run }: ConsideredHook, { recorded }: Pick<Firing, "recorded">): Standing {
  if (run) return "ran";
  if (fires === null) return "unknown";
  if (!fires) return "skipped";
  return recorded ? "inferred" : "would run";
}

/** "PreToolUse for Bash". */
export const titleOf = ({ event, subject }: Firing) => (subject ? `${event} for ${subject}` : event);
