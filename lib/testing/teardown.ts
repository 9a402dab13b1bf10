import { spawnSync } from "node:child_process";
import { processTree, signalAll } from "@/lib/platform/process-tree";
import { environmentOf, findProcesses, isLinux, type RunningProcess } from "@/lib/platform/processes";
import type { Sandbox } from "./sandbox";

/** Those that were started in the sandbox, even if they have left their parents: they still have its variables. */
export function processesIn({ env }: Sandbox): RunningProcess[] {
  // No hook has a reason to change this one, as it may have for HOME.
  const mark = env.HOOKSCOPE_MANAGED_DIR;
  const running = findProcesses(() => true);
  if (isLinux()) return running.filter(({ pid }) => environmentOf(pid)?.HOOKSCOPE_MANAGED_DIR === mark);
  const { stdout } = spawnSync("/bin/ps", ["-xwwE", "-o", "pid=,command="], { maxBuffer: 2 ** 28 });
  const lines = String(stdout).split("\n");
  const marked = lines.filter((line) => line.includes(` HOOKSCOPE_MANAGED_DIR=${mark}`));
  return running.filter(({ pid }) => marked.some((line) => Number.parseInt(line, 10) === pid));
}

const MOST_ROUNDS = 50;

/** In rounds, since a process may start another just before it dies. */
export function endProcesses(sandbox: Sandbox): void {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const pids = processesIn(sandbox).flatMap(({ pid }) => processTree(pid));
    if (pids.length === 0) return;
    signalAll(pids, "SIGKILL");
  }
}

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const pending = new Set<() => void>();

/** Runs `cleanUp` if this process exits or is interrupted first. Returns the way to call that off. */
export function beforeDying(cleanUp: () => void): () => void {
  if (pending.size === 0) listen("prependListener");
  pending.add(cleanUp);
  return () => {
    if (pending.delete(cleanUp) && pending.size === 0) listen("off");
  };
}

/** First in line: the listener of our lock files ends the process only if it finds no other. */
function listen(method: "prependListener" | "off"): void {
  process[method]("exit", cleanUpAll);
  for (const signal of signals) process[method](signal, interrupted);
}

function cleanUpAll(): void {
  for (const cleanUp of pending) cleanUp();
  pending.clear();
  // Only now, so that a second Ctrl-C cannot cut the work short.
  listen("off");
}

/** A listener takes a signal's effect away, so it is sent again unless the program has a listener of its own. */
function interrupted(signal: NodeJS.Signals): void {
  cleanUpAll();
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}
