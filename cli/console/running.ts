import { rmSync, writeFileSync } from "node:fs";
import type { HomePaths } from "@/lib/home/paths";
import { textOf } from "@/lib/platform/files";
import { readProcess } from "@/lib/platform/processes";
import type { Places } from "@/lib/runtime/context";
import type { Address } from "./address";
import { consoleToken } from "./token";

/** The console that is running on this data folder. One that was killed leaves its file, and its pid to others. */
export function runningConsole(home: HomePaths): { pid: number; port: number } | undefined {
  const [, pid, port, start] = /^(\d+) ([1-9]\d*) (.+)$/m.exec(textOf(home.console) ?? "") ?? [];
  return start && readProcess(Number(pid))?.start === start
    ? { pid: Number(pid), port: Number(port) }
    : undefined;
}

const lineFor = (port: number) => `${process.pid} ${port} ${readProcess(process.pid)?.start}\n`;

/** Keeps hooks from starting drains while this process lives, however full the spool gets. No console has port 0. */
export const holdDrains = (home: HomePaths) => writeFileSync(home.console, lineFor(0), { mode: 0o600 });

const RENEW_MS = 2000;

/**
 * Tells hooks and later starts of this console, whenever they know of no other: its files may be deleted, and
 * a second console may outlive the first. Returns the way to take it back.
 */
export function announceConsole(places: Places, { port, token }: Address): () => void {
  const { home } = places;
  const line = lineFor(port);
  function announce(): void {
    try {
      if (textOf(home.console) === line || runningConsole(home)) return;
      consoleToken(places, token);
      writeFileSync(home.console, line, { mode: 0o600 });
    } catch {
      // The disk is full, or the folder has gone. Until the next try, hooks start drains that find little to do.
    }
  }
  announce();
  const timer = setInterval(announce, RENEW_MS).unref();
  return () => {
    clearInterval(timer);
    if (textOf(home.console) === line) rmSync(home.console, { force: true });
  };
}
