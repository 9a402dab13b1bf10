import { unique } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import { filesFor, keyOfFile, type SettingsVersion } from "@/domain/hooks/settings";
import { launchOf } from "@/domain/sessions/launch";
import { shared } from "@/lib/findings/analysis/shared";
import type { DraftStep } from "@/lib/findings/rule";

/** The files that applied in one folder at one time. */
export interface View {
  /** Null for what applies in any folder. */
  folder: string | null;
  files: SettingsVersion[];
}

export interface Flaw {
  identity: string;
  /** The file that has it. */
  at: SettingsVersion;
}

/** A flaw from when it last appeared. */
export interface FlawPeriod<Found extends Flaw> {
  identity: string;
  open: boolean;
  first: Found;
  last: Found;
  /** The change with which it began, each time that it did. */
  repeats: SettingsVersion["event"][];
  /** The change that ended it. */
  endedBy?: SettingsVersion;
}

const LAUNCHES_RECALLED = 20;

/** The past, with only those plugins from `--plugin-dir` that the latest session to have any was given. */
function versionsOf(history: History): SettingsVersion[] {
  const versions = history.settings();
  if (!versions.some(({ given }) => given)) return versions;
  const current = history
    .rows(["SessionStart"], { latest: LAUNCHES_RECALLED })
    .map(({ sessionId }) => history.session(sessionId ?? ""))
    .flatMap((session) => (session && launchOf(session)?.given) ?? [])
    .at(-1);
  return versions.filter(({ given, plugin }) => !given || (plugin && given === current));
}

/** A work tree's settings after each scan that saw them change. No session has the files of two config dirs. */
const stepsOf = shared((history) => {
  const versions = versionsOf(history);
  const own = versions.filter(({ worktree }) => worktree === history.worktree);
  const folders = unique(own.map(({ folder }) => folder));
  const steps: { changed: SettingsVersion[]; commons: View[]; views: View[] }[] = [];
  if (folders.length === 0) return steps;

  const files = new Map<string, SettingsVersion>();
  let changed: SettingsVersion[] = [];
  const relevant = folders.includes(null) ? own : versions;
  const configs = unique(relevant.flatMap(({ folder, worktree }) => (folder === null ? worktree : [])));
  const viewsOf = (folder: string | null) =>
    (configs.length > 0 ? configs : [null]).map((config) => {
      const seen = [...files.values()].filter((file) => file.folder !== null || file.worktree === config);
      const given = seen.filter((file) => file.given && file.folder === folder);
      return { folder, files: [...filesFor(seen, folder), ...given] };
    });
  relevant.forEach((version, index) => {
    files.set(keyOfFile(version), version);
    changed.push(version);
    if (relevant[index + 1]?.seenAt === version.seenAt) return;
    steps.push({ changed, commons: viewsOf(null), views: folders.flatMap(viewsOf) });
    changed = [];
  });
  return steps;
});

/**
 * Follows the flaws that `flawsIn` finds through a work tree's past. One that is there in any folder belongs
 * to the config folder, and is left out of each project's.
 */
export function flawPeriods<Found extends Flaw>(
  history: History,
  flawsIn: (view: View) => Found[],
): FlawPeriod<Found>[] {
  const periods = new Map<string, FlawPeriod<Found>>();
  for (const { changed, commons, views } of stepsOf(history)) {
    const everywhere = commons.flatMap(flawsIn);
    const isOwn = ({ identity }: Found) => !everywhere.some((flaw) => flaw.identity === identity);
    const flaws = views.flatMap((view) => (view.folder === null ? everywhere : flawsIn(view).filter(isOwn)));
    const present = new Map(flaws.map((flaw) => [flaw.identity, flaw]));
    const causeOf = ({ at }: Found) =>
      changed.find(({ file }) => file === at.file) ?? (changed.at(-1) as SettingsVersion);

    for (const period of periods.values()) {
      if (!period.open || present.has(period.identity)) continue;
      Object.assign(period, { open: false, endedBy: causeOf(period.last) });
    }
    for (const [identity, flaw] of present) {
      const known = periods.get(identity);
      const repeats = [...(known?.repeats ?? []), causeOf(flaw).event];
      periods.set(
        identity,
        known?.open ? { ...known, last: flaw } : { identity, open: true, first: flaw, last: flaw, repeats },
      );
    }
  }
  return [...periods.values()];
}

export const endOf = ({ endedBy }: FlawPeriod<Flaw>): DraftStep => ({
  text: `It ended when ${endedBy?.file} ${endedBy?.exists ? "changed" : "was removed"}.`,
  event: endedBy?.event,
});
