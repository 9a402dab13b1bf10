import type { HookOutput, StateFile } from "@/domain/loops/guard";
import { withCounter } from "@/lib/claude/loops/counter";
import { withholdBlock } from "./withhold";

/*
 * What to do about a loop's state file after a bystander's Stop hook has had its turn. Only the hook's own write is
 * undone, and that can only be the last: whatever another session wrote meanwhile stays, or comes back.
 */

/** One version of the file. */
export interface StateVersion {
  /** When it was first seen, in milliseconds. */
  at: number;
  /** Undefined when the file was not there. */
  bytes: Buffer | undefined;
  /** Undefined when it held no running loop. */
  file: StateFile | undefined;
}

export interface BystanderRun {
  /** Oldest first, from the file as it was before the hook began. */
  versions: readonly StateVersion[];
  output: HookOutput;
  endedAt: number;
  /** When the file was first watched. A change before that has no time of its own. */
  watchedFrom: number;
  lastMessage: string;
  /** The log shows that somebody removed the file on purpose during the run. */
  wasCancelled: boolean;
}

/** `unsure` leaves the file too, but the hook may have changed it. */
export type PutBack = { action: "leave" | "unsure" } | { action: "restore"; version: StateVersion };

/** A file that is being rewritten is empty or gone for less than this. */
const REWRITE_MS = 200;
/** A hook that ends its loop exits sooner than this. */
const EXIT_MS = 500;

const isSameLoop = (before: StateFile, after: StateFile) =>
  before.terms === after.terms && after.prompt.startsWith(before.prompt);

const isStep = ({ file: before }: StateVersion, { file: after }: StateVersion) =>
  before !== undefined &&
  after !== undefined &&
  isSameLoop(before, after) &&
  after.progress === (before.progress === null ? null : before.progress + 1);

const wasKilled = ({ exitCode }: HookOutput) => exitCode > 128;

const isSilent = ({ exitCode, stdout }: HookOutput) => exitCode === 0 && stdout.trim() === "";

const settled = (versions: readonly StateVersion[]) =>
  versions.filter(({ file, at }, index) => file || (versions[index + 1]?.at ?? Infinity) - at >= REWRITE_MS);

export const hasStepped = (versions: readonly StateVersion[]) =>
  versions.some((after, index) => versions.slice(0, index).some((before) => isStep(before, after)));

export function planPutBack(run: BystanderRun): PutBack {
  const earlier = settled(run.versions);
  const last = earlier.pop();
  const previous = earlier.at(-1);
  if (!last || !previous || previous.bytes?.equals(last.bytes ?? Buffer.of())) return { action: "leave" };
  if (!last.file) return afterEnding(run, earlier, last);

  // A hook that moves its loop on also answers. With no answer, the step was that of a session we do not guard.
  if (isSilent(run.output)) return { action: "leave" };
  if (earlier.some((version) => isStep(version, last))) {
    const gone = { at: last.at, bytes: undefined, file: undefined };
    return { action: "restore", version: run.wasCancelled ? gone : previous };
  }
  const hasMoved = Math.abs(last.file.progress ?? 0) > 1 && last.file.progress !== previous.file?.progress;
  if (!hasMoved) return { action: "leave" };

  // A new loop can begin and be moved on between two looks. A block with its prompt shows whose step that was.
  const isNew = previous.file?.prompt !== last.file.prompt;
  if (isNew && withholdBlock(run.output, { files: [last.file], hasStepped: false }))
    return { action: "restore", version: stepBack(last, last.file) };
  return { action: run.output.stdout.includes('"block"') ? "unsure" : "leave" };
}

function stepBack(version: StateVersion, { path, progress, counter }: StateFile): StateVersion {
  const text = withCounter(path, String(version.bytes), Math.abs(Number(progress) - 1), counter);
  return { ...version, bytes: Buffer.from(text) };
}

const SAYS_IT_ENDED =
  /^(?!.*\bno\b.{0,20}\bloop).*(?:loop|ralph).*(?:stop|end|finish|complet|reach|detect)/im;

/** A cancel and the hook's own ending leave the same nothing behind, so the hook must have had a reason. */
function afterEnding(run: BystanderRun, earlier: readonly StateVersion[], ending: StateVersion): PutBack {
  const { output, lastMessage, endedAt, watchedFrom, wasCancelled } = run;
  const [before, previous] = [earlier.at(-2), earlier.at(-1)];
  if (wasCancelled || !previous?.file) return { action: "leave" };

  const { isNearLimit, promise } = previous.file;
  const hadReason = isNearLimit || lastMessage.includes(promise ?? "<promise>");
  const wentOn = ending.at - watchedFrom > REWRITE_MS && endedAt - ending.at > EXIT_MS;
  const isTorn = wasKilled(output) && ending.bytes?.length === 0;
  if (isTorn || SAYS_IT_ENDED.test(`${output.stdout}\n${output.stderr}`) || (hadReason && !wentOn)) {
    return { action: "restore", version: before && isStep(before, previous) ? before : previous };
  }
  return { action: wentOn && !hadReason ? "leave" : "unsure" };
}
