import { existsSync } from "node:fs";
import { Refusal } from "@/domain/errors";
import { type Flip, type FlipPreview, type Switches, switchNames } from "@/domain/hooks/switches";
import { type Scope, scopes, settingsFile } from "@/lib/claude/settings/edit";
import { hasTap, tapLimit } from "@/lib/claude/settings/shell-prefix";
import type { Places } from "@/lib/runtime/context";
import { hasOwnHooks, type InstallOptions, install, isInstalled, planInstall, tapState } from "./install";
import { tapRisk } from "./install-tap";
import { installsForGuard } from "./remember-install";

/** With no project, only the user's settings count. */
const scopesWith = ({ claude }: Places, project: string | null, has: (file: string) => boolean): Scope[] =>
  scopes.filter((scope) => (project || scope === "user") && has(settingsFile(claude, scope, project ?? "")));

/** As the sessions of one project feel them. */
export function switchesIn(places: Places, project: string | null): Switches {
  const { tap, guard } = tapState(places);
  const reaches = scopesWith(places, project, hasTap).length > 0;
  return {
    tap: tap && reaches,
    guard: guard && reaches,
    exportSessionId: existsSync(places.claude.sessionIdSwitch),
    notices: isInstalled(places, project ? [project] : []) && !existsSync(places.claude.noticesOffSwitch),
  };
}

/** A tap that is there is changed where it is. A new one reaches no further than the project's recorder does. */
function installsOf(places: Places, { part, on, project, way }: Flip): InstallOptions[] {
  if (part === "exportSessionId" && on && !isInstalled(places)) {
    throw new Refusal("It takes hookscope's SessionStart hook to export it. Install the hooks first.");
  }
  if (part === "notices" && !isInstalled(places, project ? [project] : [])) {
    throw new Refusal("It takes hookscope's hooks to give a notice. Install the hooks first.");
  }
  const tapped = scopesWith(places, project, hasTap);
  const [recorded = "user"] = scopesWith(places, project, hasOwnHooks);
  const fresh: Scope = project && (way === "local" || recorded !== "user") ? "local" : "user";
  const targets = part === "tap" && !on ? tapped : [tapped[0] ?? fresh];
  const broughtByGuard = part === "guard" && !on ? installsForGuard(places) : [];
  const where =
    broughtByGuard.length > 0 ? broughtByGuard : targets.map((scope) => ({ scope, project: project ?? "" }));
  return where.map((target) => ({ ...target, [part]: on, isSwitch: true, force: way === "force" }));
}

/** What a flip would write, or why it is refused and which ways are open. It writes nothing. */
export function previewFlip(places: Places, flip: Flip): FlipPreview {
  const preview = attempt(places, flip);
  if (!("refusal" in preview)) return preview;
  const ways = (["local", "force"] as const).filter(
    (way) => !("refusal" in attempt(places, { ...flip, way })),
  );
  return { ...preview, ways };
}

function attempt(places: Places, flip: Flip): FlipPreview {
  try {
    const plans = installsOf(places, flip).map((options) => planInstall(places, options));
    const [plan] = flip.on && (flip.part === "tap" || flip.part === "guard") ? plans : [];
    const limit = plan?.clientVersion ? tapLimit(plan.clientVersion) : undefined;
    return {
      changes: plans.flatMap(({ changed, file, before, after }) => (changed ? { file, before, after } : [])),
      warnings: plan ? [tapRisk(places, plan.file), limit ?? []].flat() : [],
    };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message, ways: [] };
    throw error;
  }
}

export function flipSwitch(places: Places, flip: Flip): string {
  const done = installsOf(places, flip).map((options) => install(places, options));
  const isForNewSessions =
    flip.part === "exportSessionId" || (flip.on && done.some(({ changed }) => changed));
  const when = isForNewSessions ? " for sessions that start from now on" : "";
  return `The ${switchNames[flip.part]} is ${flip.on ? "on" : "off"}${when}.`;
}
