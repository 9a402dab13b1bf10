import { rmSync } from "node:fs";
import { join } from "node:path";
import { guardFolder, removeRun } from "@/lib/home/guard-files";
import type { HomePaths } from "@/lib/home/paths";
import { isRunAlive } from "@/lib/ingest/sources/guard-runs";
import { entriesOf, statOf } from "@/lib/platform/files";
import { endIfAbandoned } from "./turns";

const VERDICT_MS = 30 * 86_400_000;

/** Removes the files of a run that is over, what killed runs have left, and old verdicts. */
export function sweepGuardFiles(home: HomePaths, over: string): void {
  const pathsIn = (part: Parameters<typeof guardFolder>[1]) =>
    entriesOf(guardFolder(home, part)).map(({ name }) => join(guardFolder(home, part), name));

  pathsIn("turns").forEach(endIfAbandoned);
  for (const run of pathsIn("runs")) if (run === over || !isRunAlive(run)) removeRun(run);
  for (const verdict of pathsIn("verdicts")) {
    if (Date.now() - Number(statOf(verdict)?.mtimeMs) > VERDICT_MS) rmSync(verdict, { force: true });
  }
}
