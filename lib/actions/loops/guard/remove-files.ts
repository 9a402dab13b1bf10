import { dirname, join } from "node:path";
import { guardFolder } from "@/lib/home/guard-files";
import type { HomePaths } from "@/lib/home/paths";
import { isRunAlive } from "@/lib/ingest/sources/guard-runs";
import { entriesOf, statOf } from "@/lib/platform/files";
import { removeFrom } from "@/lib/platform/remove";

/** For an uninstall. A run that is under way keeps its files, which hold its hook's answer, and removes them itself. */
export function removeGuardFiles(home: HomePaths): void {
  const runs = guardFolder(home, "runs");
  if (!statOf(dirname(runs))) return;
  const over = entriesOf(runs).flatMap(({ name }) => (isRunAlive(join(runs, name)) ? [] : name));
  removeFrom(runs, over);
  if (!statOf(runs)) removeFrom(dirname(runs), ["verdicts", "turns", "turns.lock"]);
}
