import { appendFileSync, type FSWatcher, watch } from "node:fs";
import { join } from "node:path";
import { entriesOf } from "@/lib/claude/files";
import { createHome } from "@/lib/home/paths";
import type { Sources } from "./ingest";

/** Tells of each new payload and each transcript that grows, and of the end of a turn. */
export function watchSources({ home, claude }: Sources, onNews: () => void, onTurnEnd: () => void) {
  const watchers = new Map<string, FSWatcher>();
  const changed = new Set<string>();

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

  /** Once is enough to know that there is something in it, and each hook would wake this thread three times. */
  const watchSpool = () =>
    add(home.spool, () => {
      remove(home.spool);
      onNews();
    });

  return {
    close,
    /** A folder that was removed and made again needs a new watcher. */
    renew(): void {
      close();
      createHome(home);
      watchSpool();
      add(claude.transcripts, noteProject);
      for (const { name } of entriesOf(claude.transcripts)) add(join(claude.transcripts, name), noteChange);
      add(home.turnEnded, onTurnEnd);
    },
    /** Until the client has made its folder of transcripts, there is nothing to watch. */
    missTranscripts: () => !watchers.has(claude.transcripts) && entriesOf(claude.transcripts).length > 0,
    /** For a caller that is about to read the spool: the transcripts that have changed since it last asked. */
    takeChanged(): string[] {
      watchSpool();
      const paths = [...changed];
      changed.clear();
      return paths;
    },
  };
}
