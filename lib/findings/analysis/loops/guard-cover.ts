import type { History } from "@/domain/findings/history";
import { filesFor, latestOf } from "@/domain/hooks/settings";
import { clientHas, firstClientWith } from "@/lib/claude/versions";
import { provenanceOf } from "./guard-claims";
import { folderOf, promptOf } from "./life";
import type { LoopRun } from "./runs";

/** What the guard can do about a loop. `gap` is a sentence that says why it does nothing. */
export type Cover = { plugin: string; gap?: undefined } | { gap: string };

/** Undefined where the guard was not installed at that time. With no victim, the owner's client stands for all. */
export function coverOf(history: History, run: LoopRun, at: Date, victim?: string): Cover | undefined {
  const project = history.session(run.owner ?? "")?.project ?? folderOf(run) ?? history.worktree;
  const settings = latestOf(history.settings().filter(({ event }) => event.at <= at));
  if (!filesFor(settings, project).some(({ guard }) => guard)) return undefined;

  const { startedAt, loop } = run;
  const because = (reason: string) => ({ gap: `The loop guard does nothing here, because ${reason}.` });
  const provenance = provenanceOf(history, { prompt: promptOf(run), startedAt, modifiedAt: startedAt });
  // As it stops, the guard knows a plugin's scripts by their folder, which the log may not show.
  const proof = history
    .events(["hijack.prevented"], { from: startedAt, to: loop?.endedAt ?? undefined })
    .find(({ data }) => data.stateFile === loop?.path && data.owner === run.owner);
  const plugin = provenance?.plugin ?? proof?.data.plugin;

  const client = history.session(victim ?? run.owner ?? "")?.clientVersion;
  if (client && !clientHas(client, "pid-variable") && (victim || !proof)) {
    return because(`it needs Claude Code ${firstClientWith("pid-variable")} or later, and this is ${client}`);
  }
  if (!provenance && !proof) {
    return because("the owner is unknown: no command with this prompt was recorded as the loop began");
  }
  if (!plugin)
    return because("the plugin is unknown: what started the loop was no plugin's command or script");
  const hasNoShell = history
    .hooks(project)
    .some((hook) => hook.event === "Stop" && hook.args && hook.plugin?.name.startsWith(`${plugin}@`));
  const hasMod = history
    .hooks(project)
    .some(({ type, ours, inEffect }) => type === "mod" && ours && inEffect);
  return hasNoShell && !hasMod && !proof
    ? because(`the Stop hook of ${plugin} runs with no shell, out of the tap's reach`)
    : { plugin };
}

/** For a hijack that happened all the same. Empty where there was no guard. */
export function whyUnguarded(history: History, run: LoopRun, at: Date, victim: string): string {
  const cover = coverOf(history, run, at, victim);
  if (!cover) return "";
  const doubt = run.loop
    ? "cannot be sure of the owner in time"
    : "finds no state file of a shape that it knows";
  return (
    cover.gap ??
    `The loop guard let the block stand, as it does when it ${doubt}, or a session began before it was installed.`
  );
}
