import type { History } from "@/domain/findings/history";
import type { PluginHook, StateFile } from "@/domain/loops/guard";
import { provenanceOf, quotes } from "./guard-claims";
import { hasJoined } from "./joined";

export interface StopAttempt {
  sessionId: string;
  hook: PluginHook;
  /** All that the hook could find from where it runs. */
  files: readonly StateFile[];
}

/** A loop that names no owner, and that this hook's plugin started. */
export interface UnscopedLoop {
  file: StateFile;
  owner: string;
  /** It would capture this session, which has not chosen to join it. In any doubt it is not foreign, and its block stands. */
  isForeign: boolean;
}

export function unscopedLoops(history: History, { sessionId, hook, files }: StopAttempt): UnscopedLoop[] {
  const loops = files.flatMap((file) => {
    const provenance = provenanceOf(history, file, hook);
    if (provenance?.plugin !== undefined && provenance.plugin !== hook.plugin) return [];
    const isLoop = file.loopShaped || (provenance && hasBeenFed(history, provenance.owner, file));
    return isLoop ? [{ file, provenance }] : [];
  });

  // A hook gives one block, and in a session that has a loop of its own it may be that loop's.
  const hasOwnLoop = loops.some(
    ({ file, provenance }) =>
      file.declaredOwner === sessionId ||
      file.path.includes(sessionId) ||
      (file.declaredOwner === null && provenance?.claimants.includes(sessionId)),
  );

  return loops.flatMap(({ file, provenance }) =>
    file.declaredOwner === null && provenance?.plugin === hook.plugin
      ? {
          file,
          owner: provenance.owner,
          isForeign: !hasOwnLoop && !hasJoined(history, sessionId, { ...file, owner: provenance.owner }),
        }
      : [],
  );
}

/** A file that keeps no count is a loop's once its owner has been sent back to work with its prompt. */
const hasBeenFed = (history: History, owner: string, { prompt, startedAt }: StateFile) =>
  history
    .events(["stop.block"], { sessionId: owner, from: startedAt ?? undefined })
    .some(({ data }) => quotes(data.reason, prompt));
