import { unique } from "@/domain/collections";
import type { HookCode } from "@/domain/hooks/code";
import type { HookEntry, HookFile, HookOrigin } from "@/domain/hooks/hook";
import { readHookFile } from "@/lib/claude/settings/hook-file";
import type { Surroundings } from "@/lib/claude/settings/hook-script";
import { misreadsOf } from "./misreads";
import { sourcesOf } from "./sources";
import { startsClient } from "./starts-client";

/** Reads a hook's command and scripts, and runs nothing. It gives no `code` where there is nothing to tell. */
export function inspectHook(
  hook: HookEntry & HookOrigin,
  surroundings: Surroundings,
  others = (): readonly HookEntry[] => readHookFile(hook).hooks,
): { code?: HookCode; scripts: string[] } {
  if (hook.ours || hook.command === undefined || hook.shell === "powershell") return { scripts: [] };
  const { sources, paths: scripts } = sourcesOf(hook, surroundings);
  const misreads = misreadsOf(hook, sources, others);
  const starts = startsClient(sources);
  if (misreads.length === 0 && !starts) return { scripts };
  return { code: { misreads, ...(starts && { startsClient: starts }) }, scripts };
}

/** A file whose hooks have their `code`, and the scripts whose change could change that. */
export function inspectHookFile<File extends HookFile>(file: File, surroundings: Surroundings) {
  const inspected = file.hooks.map((hook) => ({
    hook,
    ...inspectHook({ ...file, ...hook }, surroundings, () => file.hooks),
  }));
  return {
    file: { ...file, hooks: inspected.map(({ hook, code }) => (code ? { ...hook, code } : hook)) },
    scripts: unique(inspected.flatMap(({ scripts }) => scripts)),
  };
}
