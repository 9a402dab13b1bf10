import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { HookOutput } from "@/domain/loops/guard";
import { type Candidate, noteOf, outputOf, tapPidOf } from "@/lib/home/guard-files";
import { statOf } from "@/lib/platform/files";
import { processTree, signalAll } from "@/lib/platform/process-tree";
import { readProcess } from "@/lib/platform/processes";
import type { StateVersion } from "./put-back-plan";
import { isSameVersion, readVersion } from "./state";

const POLL_MS = 5;
/** Asking after a process costs one on macOS. */
const TAP_POLL_MS = 100;
const KILL_AFTER_MS = 200;
/** As a shell reports SIGKILL. */
const KILLED = 137;

export interface WatchedRun {
  output: HookOutput;
  endedAt: number;
  watchedFrom: number;
  /** It said and changed nothing, and the shell has gone on without a ruling. */
  isQuiet: boolean;
  /** We ended it, because the owner asked for its turn. */
  hasYielded: boolean;
  /** By each file's path. */
  versions: Map<string, StateVersion[]>;
}

/** Follows a hook to its end, and notes each version that the state files go through. */
export async function watchHook(
  run: string,
  candidates: readonly Candidate[],
  mayYield: () => boolean,
): Promise<WatchedRun> {
  const versions = new Map(candidates.map(({ path, copy }) => [path, [readVersion(path, copy)]]));
  function look(): void {
    for (const [path, seen] of versions) {
      const [last, now] = [seen.at(-1), readVersion(path)];
      if (!last || !isSameVersion(last, now)) seen.push(now);
    }
  }
  look();
  const watchedFrom = Date.now();

  let tapSeenAt = watchedFrom;
  function isTapGone(): boolean {
    if (Date.now() - tapSeenAt < TAP_POLL_MS) return false;
    tapSeenAt = Date.now();
    return !readProcess(tapPidOf(run));
  }

  let yielding: Promise<void> | undefined;
  while (!noteOf(run, "status") && !isTapGone()) {
    const hook = !yielding && mayYield() && statOf(join(run, "yield")) && noteOf(run, "hook");
    if (hook) yielding = endHook(Number(hook));
    await sleep(POLL_MS);
    look();
  }
  await yielding;
  look();

  const status = noteOf(run, "status") ?? KILLED;
  return {
    output: outputOf(run, Number(status) || 0),
    endedAt: statOf(join(run, "status"))?.mtimeMs ?? Date.now(),
    watchedFrom,
    isQuiet: status === "quiet",
    hasYielded: yielding !== undefined,
    versions,
  };
}

/** As the client does at a timeout. */
async function endHook(pid: number): Promise<void> {
  const tree = processTree(pid);
  const survivors = () => tree.filter((member) => readProcess(member));
  signalAll(tree, "SIGTERM");
  for (const until = Date.now() + KILL_AFTER_MS; survivors().length > 0 && Date.now() < until; ) {
    await sleep(POLL_MS);
  }
  signalAll(survivors().flatMap(processTree), "SIGKILL");
}
