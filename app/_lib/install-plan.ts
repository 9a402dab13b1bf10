import { type InstallPlan, planInstall } from "@/lib/actions/install/install";
import { readSettings } from "@/lib/claude/settings/file";
import type { Places } from "@/lib/runtime/context";

const keepMs = 60_000;

let last: { plan: InstallPlan; at: number } | undefined;

/** Planning starts the client to ask its version, which is too slow to do on every live refresh. */
export function currentInstallPlan(places: Places): InstallPlan {
  if (
    !last ||
    Date.now() - last.at > keepMs ||
    (readSettings(last.plan.file).text ?? "") !== last.plan.before
  ) {
    last = { plan: planInstall(places, { scope: "user" }), at: Date.now() };
  }
  return last.plan;
}
