import type { HookFile, HookProblem } from "@/domain/hooks/hook";
import type { Unjudged } from "@/lib/claude/doctor/verdicts";
import type { Inventory } from "@/lib/claude/settings/inventory";
import type { Places } from "@/lib/runtime/context";

export interface Setup extends Places, Inventory {
  project: string;
  clientVersion: string | null;
  /** Whether SQLite loads in this Node. */
  hasSqlite: boolean;
  /** The settings files that have our hooks, or should have. */
  installs: HookFile[];
  /** The settings files that the client has not judged. */
  unjudged: Unjudged[];
}

export type Problem = Omit<HookProblem, "code"> & { code: string };

export interface Check {
  name: string;
  /** What is true when it passes. */
  claim: string;
  /** It is skipped where hookscope is not installed. */
  needsInstall?: boolean;
  /** It is skipped where SQLite does not load. */
  needsSqlite?: boolean;
  examine(setup: Setup): Iterable<Problem>;
  /** What it had to leave out, each with the reason. */
  unchecked?(setup: Setup): string[];
  /** What it found that is worth knowing, and no problem. */
  notes?(setup: Setup): string[];
}
