import { sqliteLoads } from "@/db/sqlite-build";
import { askClientVersion } from "@/lib/claude/ask-version";
import { readLedger } from "@/lib/claude/settings/installed";
import { inventoryHooks } from "@/lib/claude/settings/inventory";
import type { Places } from "@/lib/runtime/context";
import type { Problem } from "./check";
import { hookChecks } from "./hook-checks";
import { ownChecks } from "./own-checks";
import { sandboxCheck } from "./sandbox-check";
import { tapCheck } from "./tap-check";

const checks = [...ownChecks, sandboxCheck, tapCheck, ...hookChecks];

export interface CheckResult {
  check: string;
  claim: string;
  status: "ok" | "failed" | "skipped";
  problems: Problem[];
}

/** Runs every check on the set-up that sessions in `project` get. It changes nothing. */
export function doctor(places: Places, project: string): CheckResult[] {
  const inventory = inventoryHooks(places.claude, project);
  const ledger = readLedger(places);
  const installs = inventory.files.filter(
    ({ file, hooks }) => ledger[file] || hooks.some(({ ours }) => ours),
  );
  const [clientVersion, hasSqlite] = [askClientVersion(places.env), sqliteLoads()];
  const setup = { ...places, ...inventory, project, installs, clientVersion, hasSqlite };

  return checks.map(({ name: check, claim, needsInstall, needsSqlite, examine }) => {
    const isSkipped = (needsInstall && installs.length === 0) || (needsSqlite && !hasSqlite);
    if (isSkipped) return { check, claim, status: "skipped", problems: [] };
    const problems = [...examine(setup)];
    return { check, claim, status: problems.length > 0 ? "failed" : "ok", problems };
  });
}
