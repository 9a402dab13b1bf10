import type { StoredEvent } from "@/db/writes/events";
import type { StoredObservation } from "@/db/writes/log";
import { sources } from "@/domain/events/observation";
import type { HookRun } from "@/domain/hooks/run";
import { canSpell } from "@/domain/hooks/spelling";
import { dataOf } from "@/domain/kinds";
import { decisionIn } from "@/lib/claude/dispatch/answer";
import type { IndexedEvents } from "./search";

/*
 * The tap and the transcript share no id for a run. The transcript omits most silent runs, names no command in
 * some rows, and words a hook's output in its own way. So a pair is chosen by what both say, and then by time.
 */

const TAP = 1 << sources.indexOf("tap");
const TRANSCRIPT = 1 << sources.indexOf("transcript");

/** How far apart the two can be: for a row that is written as the hook ends, and for one that waits for more. */
const APART_MS = { prompt: 5000, late: 600_000 };
/** More than one event has hooks. It bounds how many runs are loaded. */
const CANDIDATES = 100;
/** Within this time it counts for more how much a row confirms. */
const FIRING_MS = 20;

interface ObservedRun {
  run: HookRun;
  at: Date;
}

/** The event that the other of the two sources has made of this run. */
export function sameRun(store: IndexedEvents, seen: StoredObservation): StoredEvent | undefined {
  const isTap = seen.source === "tap";
  if (!isTap && seen.source !== "transcript") return undefined;
  const run = dataOf("hook.run", seen.data);
  const at = seen.at.getTime();
  const isLate = run.via || isPart(run) || !run.outcome || run.outcome === "blocked";
  const [from, to] = isTap
    ? [at - spanOf(run), at + APART_MS.late]
    : [at - (isLate ? APART_MS.late : APART_MS.prompt), at + APART_MS.prompt];
  // A Stop's summary may have told of an async hook before its answer does, and an answer can have several rows.
  const unseen = isTap ? TAP : run.via === "async" || isPart(run) ? 0 : TRANSCRIPT;

  const pairs = store
    .unseenBy(unseen, { sessionId: seen.sessionId, kind: seen.kind, likeness: run.event }, from, to)
    .filter(({ seenBy }) => seenBy & (isTap ? TRANSCRIPT : TAP))
    .filter(({ toolUseId }) => !toolUseId || !run.toolUseId || toolUseId === run.toolUseId)
    .sort((a, b) => Math.abs(+a.at - at) - Math.abs(+b.at - at))
    .slice(0, CANDIDATES)
    .flatMap((event) => {
      const [ours, theirs] = [
        { run, at: seen.at },
        { run: dataOf("hook.run", store.dataOf(event.id)), at: event.at },
      ];
      const distance = isTap ? distanceOf(ours, theirs) : distanceOf(theirs, ours);
      return distance === undefined ? [] : { event, distance };
    });
  return pairs.sort((a, b) => a.distance - b.distance)[0]?.event;
}

const spanOf = ({ durationMs = 0, guardMs = 0 }: HookRun) => durationMs + guardMs;

/** Lower for a likelier pair. Undefined when these cannot be one run. */
function distanceOf(tapped: ObservedRun, told: ObservedRun): number | undefined {
  const wait = +told.at - (+tapped.at - spanOf(tapped.run));
  if (wait < 0 || tapped.run.via || !agree(tapped.run, told.run)) return undefined;
  return wait + (told.run.outcome ? 0 : FIRING_MS) + (told.run.command ? 0 : FIRING_MS);
}

const opening = (text = "") => text.trim().slice(0, 200);

function agree(tapped: HookRun, told: HookRun): boolean {
  const { command, outcome, via, stdout, stderr = "" } = told;
  const isNamed = [tapped.command, tapped.statusMessage].some(
    (name) => name && command && canSpell(name, command),
  );
  if (via === "http" || (command !== undefined && !isNamed)) return false;
  if (isPart(told)) return hasParts(tapped, told);
  // The client calls it a block or an error, by the event, and shows none of the output.
  if (isNamed && told.exitCode === 2 && tapped.exitCode === 2) return true;
  switch (outcome) {
    case undefined:
      return true;
    case "timeout":
    case "cancelled":
      // It may have ended just as the client gave up.
      return isNamed || tapped.outcome === "cancelled";
    case "blocked":
      return tapped.outcome === "blocked" && (isNamed || gives(tapped, opening(stdout || stderr)));
    default:
      // Where metadata-only mode was switched between the two, one has no output to go by.
      if (isNamed && (stdout === undefined) !== (tapped.stdout === undefined))
        return tapped.outcome === outcome;
      return (
        opening(stdout) === opening(tapped.stdout) &&
        stderr.includes(opening(tapped.stderr)) &&
        failAlike(tapped, told)
      );
  }
}

/** Some of an answer, of which the client shows neither the hook nor the output. */
const isPart = ({ command, via, context, message, permission, halted }: HookRun) =>
  command === undefined && !via && (context ?? message ?? permission ?? halted) !== undefined;

function hasParts(tapped: HookRun, { context, contextHash, message, permission, halted }: HookRun): boolean {
  const says = (text: string) =>
    letters(tapped.stdout ?? "").includes(letters(JSON.stringify(opening(text))));
  const decided =
    tapped.outcome === "blocked" ? "deny" : (tapped.permission ?? decisionIn(tapped.stdout ?? ""));
  return (
    (context === undefined ||
      contextHash === tapped.contextHash ||
      (!!tapped.contextHash && says(context))) &&
    (message === undefined || tapped.stdout === undefined || says(message)) &&
    (permission === undefined || permission === decided) &&
    (!halted || !!tapped.halted)
  );
}

/** A transcript's reader can only guess that two parts are one hook's. The tap may know better. */
export function isOtherRun(store: IndexedEvents, keyed: StoredEvent, seen: StoredObservation): boolean {
  if (seen.kind !== "hook.run" || !(keyed.seenBy & TAP)) return false;
  const told = dataOf(seen.kind, seen.data);
  const isGuess = isPart(told) || (told.outcome === "blocked" && told.command === undefined);
  return isGuess && !agree(dataOf(seen.kind, store.dataOf(keyed.id)), told);
}

/** Of two twins that print nothing, one may fail. */
const failAlike = (tapped: HookRun, told: HookRun) =>
  !!opening(told.stdout) || tapped.outcome === told.outcome;

const letters = (text: string) => text.replace(/\\(?:u\w{4}|.)|[^A-Za-z]/g, "");

/** The reason may stand escaped in JSON. Where a hook gives none, the client makes one up. */
const gives = ({ stdout = "", stderr = "" }: HookRun, reason: string) =>
  letters(stdout + stderr).includes(letters(JSON.stringify(reason))) || !(stderr || /reason/i.test(stdout));

/** Only the client knows what it made of a run, however much more the tap saw. */
export function clientsVerdict(
  before: StoredEvent,
  known: StoredObservation["data"],
  seen: StoredObservation,
): Partial<HookRun> {
  if (seen.kind !== "hook.run" || (seen.source === "tap" && !(before.seenBy & TRANSCRIPT))) return {};
  const { outcome, dropped } = dataOf(seen.kind, seen.source === "tap" ? known : seen.data);
  return { ...(outcome && { outcome }), ...(dropped && { dropped }) };
}
