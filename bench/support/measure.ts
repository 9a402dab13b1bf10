import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { commandsIn, envFileOf } from "@/cli/demo/client-files";
import { sum } from "@/domain/collections";
import { expect } from "@/e2e/support/world";
import type { Payload } from "./payloads";

const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export interface Run {
  command: string;
  input: string;
  env: Record<string, string | undefined>;
}

/** A payload as the client gives it to a hook: to ours, unless another command is named. */
export function runOf(world, payload: Payload, command?: string): Run {
  const { session_id, hook_event_name: event, cwd, tool_name } = payload;
  return {
    command: command ?? commandsIn([join(world.claudeDir, "settings.json")], event, tool_name)[0],
    input: JSON.stringify(payload),
    env: {
      CLAUDE_PROJECT_DIR: cwd,
      CLAUDE_CODE_SESSION_ID: session_id,
      CLAUDE_ENV_FILE: envFileOf(world.claudeDir, session_id, event, 0),
    },
  };
}

/** Each run's wall time, and the CPU time of them all. */
export async function stopwatch(
  world,
  runs: Run[],
  pauseMs = 0,
): Promise<{ times: number[]; cpuMs: number }> {
  const args = ["-c", 'node "$0" && times', beside("stopwatch.mjs")];
  const { code, stdout, stderr } = await world.start("/bin/sh", args, {
    input: JSON.stringify({ runs, pauseMs }),
  }).done;
  expect(code, stderr).toBe(0);
  const [answer, _shell, children] = stdout.split("\n");
  const { times, ownCpuMs } = JSON.parse(answer);
  const seconds = [...children.matchAll(/(\d+)m([\d.]+)s/g)].map(([, m, s]) => 60 * Number(m) + Number(s));
  return { times, cpuMs: 1000 * sum(seconds) - ownCpuMs };
}

/** The seconds that bare.cjs takes over a folder of `spool` files or `transcripts`. */
export async function bareIngest(world, source: string, folder: string): Promise<number> {
  const began = performance.now();
  const { code, stderr } = await world.start("node", [beside("bare.cjs"), source, folder]).done;
  expect(code, stderr).toBe(0);
  return (performance.now() - began) / 1000;
}

/** A console that can be asked what it has used. */
export async function probedConsole(world) {
  const served = await world.serve({
    env: { NODE_OPTIONS: `--require ${JSON.stringify(beside("probe.cjs"))}` },
  });
  let asked = 0;
  return {
    ...served,
    async usage(): Promise<{ cpuMs: number; residentMb: number; peakMb: number }> {
      process.kill(served.pid, "SIGUSR2");
      const [, usage] = await served.printed(new RegExp(`usage ${++asked} (.*)\n`));
      return JSON.parse(usage);
    },
    /** Reads an answer to its end. */
    async load(path: string, headers = {}): Promise<void> {
      const response = await served.fetch(path, { headers });
      await response.arrayBuffer();
      if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    },
  };
}

/** One value from the database, read directly: a command would ingest too, and a request would add load. */
export function peek(world, query: string, ...values: unknown[]) {
  const db = new Database(join(world.env.HOOKSCOPE_HOME, "hookscope.db"), { readonly: true });
  const value = db
    .prepare(query)
    .pluck()
    .get(...values);
  db.close();
  return value;
}

export async function until(isDone: () => boolean, everyMs = 50): Promise<void> {
  while (!isDone()) await sleep(everyMs);
}
