import type { Places } from "@/lib/actions/context";
import type { Inventory } from "@/lib/claude/hook-inventory";
import type { HookFile, HookProblem } from "@/lib/events/hook";

export interface Patient extends Places, Inventory {
  project: string;
  clientVersion: string | null;
  /** Whether SQLite loads in this Node. */
  hasSqlite: boolean;
  /** The settings files that have our hooks, or should have. */
  installs: HookFile[];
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
  examine(patient: Patient): Iterable<Problem>;
}
