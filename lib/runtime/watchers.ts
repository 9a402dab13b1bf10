import { appendFileSync, existsSync, type FSWatcher, watch } from "node:fs";
import { join } from "node:path";
import { createHome } from "@/lib/home/paths";
import type { Sources } from "@/lib/ingest/ingest";
import { entriesOf } from "@/lib/platform/files";

/** Tells of each transcript that grows, of the end of a turn and, if asked to, of each new payload. */
export function watchSources({ home, claude }: Sources, onNews: () => void, onTurnEnd: () => void) {
  const watchers = new Map<string, FSWatcher>();
  const changed = new Set<string>();
  let hearsPayloads = false;

  function add(path: string, listener: (entry?: string) => void): void {
    if (watchers.has(path)) return;
    try {
      if (path === home.turnEnded) appendFileSync(path, "", { mode: 0o600 });
      const watcher = watch(path, (_, name) => listener(name ? join(path, name) : undefined));
      watchers.set(path, watcher.on("error", close));
    } catch {
      // It is not there yet, or the system has no watches left. The sweep covers for it.
    }
  }

  function remove(path: string): void {
    watchers.get(path)?.close();
    watchers.delete(path);
  }

  const close = () => [...watchers.keys()].forEach(remove);

  function noteChange(path?: string): void {
    if (path) changed.add(path);
    onNews();
  }

  function noteProject(folder?: string): void {
    if (!folder) return;
    add(folder, noteChange);
    for (const { name } of entriesOf(folder)) noteChange(join(folder, name));
  }

  /** The drain's own removals are no news. */
  function notePayload(path?: string): void {
    if (!path || existsSync(path)) onNews();
  }

  /** Not to be switched for each payload: to start a watch, Linux walks every name that the folder has lately held. */
  function hearPayloads(wanted: boolean): void {
    hearsPayloads = wanted;
    if (wanted) add(home.spool, notePayload);
    else remove(home.spool);
  }

  return {
    close,
    hearPayloads,
    /** A folder that was removed and made again needs a new watcher. */
    renew(): void {
      close();
      createHome(home);
      hearPayloads(hearsPayloads);
      add(claude.transcripts, noteProject);
      for (const { name } of entriesOf(claude.transcripts)) add(join(claude.transcripts, name), noteChange);
      add(home.turnEnded, onTurnEnd);
    },
    /** Until the client has made its folder of transcripts, there is nothing to watch. */
    missTranscripts: () => !watchers.has(claude.transcripts) && entriesOf(claude.transcripts).length > 0,
    /** The transcripts that have changed since this was last asked. */
    takeChanged(): string[] {
      const paths = [...changed];
      changed.clear();
      return paths;
    },
  };
}
