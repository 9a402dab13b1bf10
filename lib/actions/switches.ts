import { type Scope, scopes, settingsFile } from "@/lib/claude/settings";
import { hasTap, tapLimit } from "@/lib/claude/shell-prefix";
import type { Flip, FlipPreview, Switches } from "@/lib/events/switches";
import { Refusal } from "@/lib/text/refusal";
import type { Places } from "./context";
import { type InstallOptions, install, planInstall, tapState } from "./install";

/** With no project, only the user's settings count. */
const tappedScopes = ({ claude }: Places, project: string | null): Scope[] =>
  scopes.filter(
    (scope) => (project || scope === "user") && hasTap(settingsFile(claude, scope, project ?? "")),
  );

/** As the sessions of one project feel them. */
export function switchesIn(places: Places, project: string | null): Switches {
  const { tap, guard } = tapState(places);
  const reaches = tappedScopes(places, project).length > 0;
  return { tap: tap && reaches, guard: guard && reaches };
}

/** A tap that is there is changed where it is. A new one goes in the user's settings, unless `way` says otherwise. */
function installsOf(places: Places, { part, on, project, way }: Flip): InstallOptions[] {
  const tapped = tappedScopes(places, project);
  const fresh: Scope = way === "local" && project ? "local" : "user";
  const targets = part === "tap" && !on ? tapped : [tapped[0] ?? fresh];
  return targets.map((scope) => ({ scope, project: project ?? "", [part]: on, force: way === "force" }));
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
    const version = flip.on && plans[0]?.clientVersion;
    return {
      changes: plans.flatMap(({ changed, file, before, after }) => (changed ? { file, before, after } : [])),
      warning: (version && tapLimit(version)) || undefined,
    };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message, ways: [] };
    throw error;
  }
}

export function flipSwitch(places: Places, flip: Flip): string {
  const done = installsOf(places, flip).map((options) => install(places, options));
  const when = flip.on && done.some(({ changed }) => changed) ? " for sessions that start from now on" : "";
  return `The ${flip.part} is ${flip.on ? "on" : "off"}${when}.`;
}
