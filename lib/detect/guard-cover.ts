import type { History } from "@/lib/events/history";
import { filesFor, latestOf } from "@/lib/events/settings";
import { provenanceOf } from "./guard-claims";
import { folderOf, promptOf } from "./loop-life";
import type { LoopRun } from "./loop-runs";

/** What the guard can do about a loop. `gap` is a sentence that says why it does nothing. */
export type Cover = { plugin: string; gap?: undefined } | { gap: string };

/** Undefined where the guard was not installed at that time. */
export function coverOf(history: History, run: LoopRun, at: Date): Cover | undefined {
  const project = history.session(run.owner ?? "")?.project ?? folderOf(run) ?? history.worktree;
  const settings = latestOf(history.settings().filter(({ event }) => event.at <= at));
  if (!filesFor(settings, project).some(({ guard }) => guard)) return undefined;

  const { startedAt, loop } = run;
  const because = (reason: string) => ({ gap: `The guard does nothing here, because ${reason}.` });
  const provenance = provenanceOf(history, { prompt: promptOf(run), startedAt, modifiedAt: startedAt });
  // As it stops, the guard knows a plugin's scripts by their folder, which the log may not show.
  const proof = history
    .events(["hijack.prevented"], { from: startedAt, to: loop?.endedAt ?? undefined })
    .find(({ data }) => data.stateFile === loop?.path && data.owner === run.owner);
  const plugin = provenance?.plugin ?? proof?.data.plugin;

  if (!provenance && !proof) {
    return because("the owner is unknown: no command with this prompt was recorded as the loop began");
  }
  if (!plugin)
    return because("the plugin is unknown: what started the loop was no plugin's command or script");
  const hasNoShell = history
    .hooks(project)
    .some((hook) => hook.event === "Stop" && hook.args && hook.plugin?.name.startsWith(`${plugin}@`));
  return hasNoShell && !proof
    ? because(`the Stop hook of ${plugin} runs with no shell, out of the tap's reach`)
    : { plugin };
}

/** For a hijack that happened all the same. Empty where there was no guard. */
export function whyUnguarded(history: History, run: LoopRun, at: Date): string {
  const cover = coverOf(history, run, at);
  if (!cover) return "";
  const unseen = run.loop ? "" : "found no state file of a shape that it knows, ";
  return (
    cover.gap ??
    `The guard did not prevent it: it ${unseen}could not rule the victim out as an owner in time, or was installed after that session began.`
  );
}
