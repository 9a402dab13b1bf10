import type { PluginHook, Prevention, StateFile } from "@/lib/events/guard";
import type { History } from "@/lib/events/history";
import { provenanceOf, quotes } from "./guard-claims";

export interface StopAttempt {
  sessionId: string;
  hook: PluginHook;
  /** All that the hook could find from where it runs. */
  files: readonly StateFile[];
}

/** The loops that would capture this session if the hook ran. In any doubt there are none, and it runs. */
export function preventions(history: History, { sessionId, hook, files }: StopAttempt): Prevention[] {
  const loops = files.flatMap((file) => {
    const provenance = provenanceOf(history, file, hook);
    if (provenance?.plugin !== undefined && provenance.plugin !== hook.plugin) return [];
    const isLoop = file.loopShaped || (provenance && hasBeenFed(history, provenance.owner, file));
    return isLoop ? [{ file, provenance }] : [];
  });

  // The hook is all or nothing, and a session that has a loop of its own needs it.
  const needsHook = loops.some(
    ({ file, provenance }) =>
      file.declaredOwner === sessionId ||
      file.path.includes(sessionId) ||
      (file.declaredOwner === null && provenance?.claimants.includes(sessionId)),
  );
  if (needsHook) return [];

  return loops.flatMap(({ file: { declaredOwner, path, prompt }, provenance }) =>
    declaredOwner === null && provenance?.plugin === hook.plugin
      ? { owner: provenance.owner, plugin: hook.plugin, stateFile: path, prompt, command: hook.command }
      : [],
  );
}

/** A file that keeps no count is a loop's once its owner has been sent back to work with its prompt. */
const hasBeenFed = (history: History, owner: string, { prompt, startedAt }: StateFile) =>
  history
    .events(["stop.block"], { sessionId: owner, from: startedAt ?? undefined })
    .some(({ data }) => quotes(data.reason, prompt));
