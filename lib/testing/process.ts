import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import type { Env } from "@/lib/platform/env";

/** The complete lines of a text, each parsed. */
export const jsonLines = <Line>(text: string): Line[] =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

export interface ProcessOptions {
  env?: Env;
  cwd?: string;
  /** With `null`, its standard input stays open. */
  input?: string | Buffer | null;
}

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

const GRACE_MS = 5000;

export function startProcess(program: string, args: string[], { env = {}, cwd, input = "" }: ProcessOptions) {
  const child = spawn(program, args, { env: env as NodeJS.ProcessEnv, cwd });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  // A program is free to exit without reading.
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);

  const done = once(child, "close").then(([code, signal]): Ending => ({ code, signal, ...output }));

  return {
    pid: child.pid,
    stdin: child.stdin,
    /** What it has printed so far. */
    output,
    done,
    kill(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return done;
    },
    /** Waits for a match in standard output, and fails if the process ends without one. */
    async printed(pattern: RegExp, from = 0) {
      while (!pattern.test(output.stdout.slice(from))) {
        const ended = await Promise.race([done, once(child.stdout, "data").then(() => false)]);
        if (ended) throw new Error(`${program} ended without printing ${pattern}: ${JSON.stringify(ended)}`);
      }
      return output.stdout.slice(from).match(pattern);
    },
    /** Asks first, so that a client ends its own children. */
    async end() {
      child.kill("SIGTERM");
      await Promise.race([done.catch(() => {}), setTimeout(GRACE_MS, undefined, { ref: false })]);
      child.kill("SIGKILL");
    },
  };
}
