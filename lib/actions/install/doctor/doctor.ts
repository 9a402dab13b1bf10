import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sqliteLoads } from "@/db/sqlite-build";
import { isRecorderEntry } from "@/domain/hooks/hook";
import { askClientVersion } from "@/lib/claude/ask-version";
import { askClient } from "@/lib/claude/doctor/verdicts";
import { readLedger } from "@/lib/claude/settings/installed";
import { type InventoryOptions, inventoryHooks } from "@/lib/claude/settings/inventory";
import { statOf } from "@/lib/platform/files";
import type { Places } from "@/lib/runtime/context";
import type { Problem } from "./check";
import { hookChecks } from "./hook-checks";
import { ownChecks } from "./own-checks";
import { protectionCheck } from "./protection-check";
import { sandboxCheck } from "./sandbox-check";
import { tapCheck } from "./tap-check";

const checks = [...ownChecks, sandboxCheck, tapCheck, ...hookChecks, protectionCheck];

export interface CheckResult {
  check: string;
  claim: string;
  status: "ok" | "failed" | "skipped";
  problems: Problem[];
  /** What it could not look at, each with the reason. */
  unchecked: string[];
  notes: string[];
}

/** Runs every check on the set-up that sessions in `project` get. It changes none of it. */
export function doctor(places: Places, project: string, pluginDirs: readonly string[] = []): CheckResult[] {
  const [clientVersion, hasSqlite] = [askClientVersion(places.env), sqliteLoads()];
  const inventory = judgedInventory(places, project, { pluginDirs, clientVersion });
  const ledger = readLedger(places);
  const installs = inventory.files.filter(({ file, hooks }) => ledger[file] || hooks.some(isRecorderEntry));
  const setup = { ...places, ...inventory, project, installs, clientVersion, hasSqlite };

  return checks.map(({ name: check, claim, needsInstall, needsSqlite, examine, unchecked, notes }) => {
    const isSkipped = (needsInstall && installs.length === 0) || (needsSqlite && !hasSqlite);
    if (isSkipped) return { check, claim, status: "skipped", problems: [], unchecked: [], notes: [] };
    const problems = [...examine(setup)];
    const status = problems.length > 0 ? "failed" : "ok";
    return {
      check,
      claim,
      status,
      problems,
      unchecked: unchecked?.(setup) ?? [],
      notes: notes?.(setup) ?? [],
    };
  });
}

/** What the client says is kept for the ingest, unless that would take making a data folder. */
function judgedInventory({ env, home, claude: own }: Places, project: string, options: InventoryOptions) {
  const scratch = statOf(home.root)
    ? undefined
    : mkdtempSync(join(env.TMPDIR || tmpdir(), "hookscope-doctor-"));
  const claude = scratch ? { ...own, verdicts: join(scratch, "verdicts") } : own;
  try {
    const unjudged = askClient({ claude, env }, inventoryHooks(claude, project, options).files, {
      afresh: true,
    });
    return { ...inventoryHooks(claude, project, options), unjudged };
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}
