import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, Refusal } from "@/domain/errors";
import type { Env } from "@/lib/platform/env";

export interface HookCall {
  argv: [program: string, ...args: string[]];
  input: string;
  cwd: string;
  env: Env;
  timeoutMs: number;
}

export interface HookEnding {
  /** Null when a signal ended it. */
  exitCode: number | null;
  signal: string | null;
  timedOut: boolean;
  durationMs: number;
  stdout: string;
  stderr: string;
}

/** For a hook to tidy up after SIGTERM, and for a child that it left in the background to finish a line. */
const GRACE_MS = 500;
const MOST_BYTES = 10_000_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs a hook as the client does. At its limit, or when `interrupt` aborts, its children end with it. */
export async function runHook(call: HookCall, interrupt?: AbortSignal): Promise<HookEnding> {
  const [program, ...args] = call.argv;
  const began = performance.now();
  const child = spawn(program, args, { cwd: call.cwd, env: call.env as NodeJS.ProcessEnv, detached: true });
  const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
  // A hook need not read its input.
  child.stdin.on("error", () => {}).end(call.input);
  const closed = new Promise((resolve) => child.on("close", resolve));

  function signalGroup(signal: NodeJS.Signals): void {
    try {
      if (child.pid) process.kill(-child.pid, signal);
    } catch {
      // They have all gone.
    }
  }
  let ending: Promise<void> | undefined;
  function end(): void {
    signalGroup("SIGTERM");
    ending ??= sleep(GRACE_MS).then(() => signalGroup("SIGKILL"));
  }
  const timer = setTimeout(end, Math.min(call.timeoutMs, LONGEST_TIMER_MS));
  interrupt?.addEventListener("abort", end);

  try {
    await new Promise((resolve, reject) => child.on("exit", resolve).on("error", reject));
  } catch (error) {
    throw new Refusal(`The hook could not be started: ${messageOf(error)}. Check its command.`);
  } finally {
    clearTimeout(timer);
    interrupt?.removeEventListener("abort", end);
  }
  const durationMs = Math.round(performance.now() - began);
  await ending;
  await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();

  const timedOut = ending !== undefined && !interrupt?.aborted;
  const { exitCode, signalCode: signal } = child;
  return { exitCode, signal, timedOut, durationMs, stdout: stdout(), stderr: stderr() };
}

function collect(stream: Readable): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on("data", (chunk: Buffer) => {
    if (bytes < MOST_BYTES) chunks.push(chunk);
    bytes += chunk.length;
  });
  return () => Buffer.concat(chunks).toString();
}
