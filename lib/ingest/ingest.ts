import type { Db } from "@/db/open";
import { busyWorktrees, foldersToWatch, sessionsToWatch, unsettledWorktrees } from "@/db/queries/watch";
import { cursorStore } from "@/db/writes/cursors";
import { configErasure } from "@/db/writes/erase-config";
import { markStale, staleWorktrees } from "@/db/writes/stale";
import { unique } from "@/domain/collections";
import type { ImportProgress } from "@/domain/events/progress";
import type { ClaudePaths } from "@/lib/claude/paths";
import { allTranscripts, transcriptsOf } from "@/lib/claude/transcript/files";
import type { HomePaths } from "@/lib/home/paths";
import type { Env } from "@/lib/platform/env";
import { locate } from "@/lib/platform/worktree";
import { configDirsOf } from "./config-dirs";
import { findingsUpdater } from "./findings";
import { openLog } from "./log";
import { type Reader, readHere } from "./reading/readers";
import { storedRedaction } from "./redact-stored";
import { retentionOf } from "./retention/retention";
import { clears } from "./sources/clears";
import { scanEnv } from "./sources/env";
import { logGap } from "./sources/gap";
import { scanHookScripts } from "./sources/hook-scripts";
import { importIncident } from "./sources/incident";
import { scanLoops } from "./sources/loops";
import { scanProcesses } from "./sources/processes";
import { settingsSource } from "./sources/settings";
import { spoolSource } from "./sources/spool";
import { drainTap } from "./sources/tap";
import { taskCalls } from "./sources/task-calls";
import { taskSource } from "./sources/tasks";
import { transcriptSource } from "./sources/transcripts";

export interface Sources {
  db: Db;
  env: Env;
  home: HomePaths;
  claude: ClaudePaths;
}

const SCAN_MS = 900;
/** An import makes news of everything, so while it lasts, scans leave it this many times what they take. */
const IMPORT_TO_SCAN = 15;
/** How often a follower looks for findings that come with time: where no session runs, those come by the day. */
const AGEING_MS = { busy: 30_000, dormant: 3_600_000 };

export type Ingest = ReturnType<typeof createIngest>;

/** Brings every source into the log, at three depths. Any number of processes may do so at once. */
export function createIngest({ db, env, home, claude }: Sources, readBacklog: Reader = readHere) {
  const dirs = configDirsOf({ env, home, claude });
  const inferences = [taskCalls(db, dirs), clears(db)];
  const log = openLog(db, home, env.HOME, (seen, session) =>
    inferences.flatMap((infer) => infer(seen, session)),
  );
  const tasks = taskSource(db, dirs, env);
  const scanSettings = settingsSource(db, dirs, env);
  const updateFindings = findingsUpdater(log, db, home);
  const cursors = cursorStore(db);
  const drainSpool = spoolSource(log, home, readBacklog, tasks.takeLook);
  const readTranscripts = transcriptSource(log, cursors, home, readBacklog);
  const unscanned = new Set<string>();
  let lastScan = { at: Number.NEGATIVE_INFINITY, took: 0 };
  const dueAt = { busy: 0, dormant: 0 };

  async function readSpool(): Promise<void> {
    await retention.keepForgotten();
    await redactStored();
    await drainSpool();
  }

  /** The spool, then the transcripts of whoever is live or has just been heard from. */
  async function readRecent(changed: readonly string[] = []): Promise<string[]> {
    await readSpool();
    await drainTap(log, home.tap, claude);
    const heard = log.takeTouched();
    await logGap(log, home, heard);
    const paths = sessionsToWatch(db, heard).flatMap(({ transcript }) => transcript ?? []);
    await readTranscripts([...new Set([...paths, ...changed])].flatMap(transcriptsOf));
    return [...heard, ...log.takeTouched()];
  }

  function takeTurn(which: keyof typeof dueAt): boolean {
    if (performance.now() < dueAt[which]) return false;
    dueAt[which] = performance.now() + AGEING_MS[which];
    return true;
  }

  /** Processes, state files and findings: for these sessions and the live ones, or for all. */
  async function scan(
    only?: readonly string[],
    extraFolders: readonly string[] = [],
    paced = false,
  ): Promise<void> {
    await scanProcesses(log, db, dirs, only);
    await log.write((batch) => {
      const extra = extraFolders.map((folder) => ({ folder, ...locate(folder, env.HOME) }));
      scanLoops(batch, db, home, [...extra, ...foldersToWatch(db, only)]);
      if (!only && (!paced || takeTurn("dormant"))) markStale(db, unsettledWorktrees(db));
      else if (paced && takeTurn("busy")) markStale(db, busyWorktrees(db));
    });
    await tasks.scan(log, only);
    await scanEnv(log, { db, dirs, cursors }, only);
    await scanSettings(log, only, extraFolders);
    if (!only) await log.write((batch) => scanHookScripts(batch, db, dirs.all(), env));
    await updateFindings({ paced });
  }

  async function refresh(): Promise<void> {
    await readRecent();
    await scan();
  }

  const retention = retentionOf(log, db, home, { rescan: refresh, updateFindings });

  async function replay(): Promise<void> {
    await retention.finish();
    await log.replay();
  }

  const redactStored = storedRedaction(log, db, home, { replay, updateFindings });

  return {
    /** The spool alone. Follow it with a `poll`, for no other process will hear of the sessions that were in it. */
    readSpool,

    /** What is happening now. */
    async poll(): Promise<void> {
      await scan(await readRecent());
    },

    /**
     * Like `poll`, for a caller that will be back within seconds: routine news is logged at once, and the
     * work that follows from it is saved up. `changed` are transcripts that are known to have grown.
     */
    async keepUp(changed: readonly string[], { importing = false } = {}): Promise<void> {
      for (const id of await readRecent(changed)) unscanned.add(id);
      const began = performance.now();
      const isUrgent = staleWorktrees(db).some(({ urgent }) => urgent);
      if (began - lastScan.at < (importing ? IMPORT_TO_SCAN * lastScan.took : isUrgent ? 0 : SCAN_MS)) return;
      await scan([...unscanned], [], true);
      unscanned.clear();
      lastScan = { at: performance.now(), took: performance.now() - began };
    },

    /** All but the import of history, for which an action never waits. */
    refresh,
    prune: retention.prune,
    forget: retention.forget,

    /** Everything. `folders` are searched for loops and settings even though no session is known to have run there. */
    async catchUp(
      options: {
        folders?: readonly string[];
        /** For a caller that will be back, as with `keepUp`. */
        paced?: boolean;
        onProgress?: (progress: ImportProgress) => Promise<void> | void;
      } = {},
    ): Promise<void> {
      await readRecent();
      await readTranscripts(allTranscripts(claude.transcripts), options.onProgress);
      await scan(undefined, options.folders, options.paced);
      log.takeTouched();
    },

    async importIncident(path: string) {
      await retention.keepForgotten();
      await redactStored();
      return importIncident(log, db, path);
    },

    /** Takes out all that came from our own config dir. Nothing may scan afterwards, or it would come back. */
    async eraseOwnHistory(sessionIds: readonly string[]): Promise<void> {
      const configs = unique([claude.config, ...dirs.listed().filter(dirs.isOwn)]);
      await retention.erase(configErasure(db, configs, sessionIds));
      await log.alone(dirs.withdraw);
    },

    /** Makes every projection again from the log. */
    async rebuild(): Promise<void> {
      await retention.keepForgotten();
      await redactStored();
      await replay();
      await scan();
    },
  };
}
