import type { Db } from "@/db/open";
import { busyWorktrees, foldersToWatch, sessionsToWatch, unsettledWorktrees } from "@/db/queries/watch";
import { truncateWalIfFree } from "@/db/writes/compact";
import { cursorStore } from "@/db/writes/cursors";
import { configErasure } from "@/db/writes/erase-config";
import { markStale, staleWorktrees } from "@/db/writes/stale";
import { unique } from "@/domain/collections";
import type { ImportProgress } from "@/domain/events/progress";
import type { ClaudePaths } from "@/lib/claude/paths";
import { allTranscripts, transcriptsOf } from "@/lib/claude/transcript/files";
import type { HomePaths } from "@/lib/home/paths";
import type { Env } from "@/lib/platform/env";
import { statOf } from "@/lib/platform/files";
import { locate } from "@/lib/platform/worktree";
import { configDirsOf } from "./config-dirs";
import { findingsUpdater } from "./findings";
import { openLog } from "./log";
import { type Reader, readHere } from "./reading/readers";
import { storedRedaction } from "./redact-stored";
import { retentionOf } from "./retention/retention";
import { scanCarriers } from "./sources/carriers";
import { clears } from "./sources/clears";
import { scanEnv } from "./sources/env";
import { logGap } from "./sources/gap";
import { scanHookScripts } from "./sources/hook-scripts";
import { importIncident } from "./sources/incident";
import { scanLoops } from "./sources/loops";
import { scanProcesses } from "./sources/processes";
import { settingsSource } from "./sources/settings";
import { scanSilence } from "./sources/silence";
import { spoolSource } from "./sources/spool";
import { drainTap } from "./sources/tap";
import { taskCalls } from "./sources/task-calls";
import { taskSource } from "./sources/tasks";
import { scanTraces } from "./sources/traces";
import { transcriptSource } from "./sources/transcripts";

export interface Sources {
  db: Db;
  env: Env;
  home: HomePaths;
  claude: ClaudePaths;
}

/**
 * Work trees whose findings can change with time alone. The `busy` ones may have a session running. The
 * `unsettled` are all such, and are examined whole, which also brings them under the rules of a new version.
 */
export type Ageing = "busy" | "unsettled";

export interface Scan {
  /** These sessions and the live ones. Without it, all. */
  only?: readonly string[];
  folders?: readonly string[];
  ageing?: Ageing;
}

/** Emptying the WAL waits for the disk, which is not worth it for less. */
const LARGE_WAL_BYTES = 1_000_000;

export type Ingest = ReturnType<typeof createIngest>;

/** The steps that bring every source into the log. The scheduler in lib/runtime/ says which run, and when. */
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
  const drainSpool = spoolSource(log, home, readBacklog, tasks.takeSnapshot);
  const readTranscripts = transcriptSource(log, cursors, home, readBacklog);
  let drainedAt = new Date(0);

  /** What is forgotten, and today's rules of redaction, hold for the log before anything is added to it. */
  async function prepareLog(): Promise<void> {
    await retention.keepForgotten();
    await redactStored();
  }

  async function logSpool(): Promise<void> {
    await prepareLog();
    const began = new Date();
    await drainSpool();
    drainedAt = began;
  }

  /** The tap, and the transcripts of whoever is live or was in the spool. Returns the sessions with news. */
  async function logRecent(changed: readonly string[] = []): Promise<string[]> {
    await drainTap(log, home.tap, claude);
    const heard = log.takeTouched();
    await logGap(log, home, heard);
    const paths = sessionsToWatch(db, heard).flatMap(({ transcript }) => transcript ?? []);
    await readTranscripts(unique([...paths, ...changed]).flatMap(transcriptsOf));
    return [...heard, ...log.takeTouched()];
  }

  const scanScripts = () => log.write((batch) => scanHookScripts(batch, db, env));

  /** Processes, state files and settings. */
  async function scan({ only, folders = [], ageing }: Scan): Promise<void> {
    await scanProcesses(log, db, dirs, only);
    await log.write((batch) => {
      const extra = folders.map((folder) => ({ folder, ...locate(folder, env.HOME) }));
      scanLoops(batch, db, home, [...extra, ...foldersToWatch(db, only)]);
      if (ageing === "busy") markStale(db, busyWorktrees(db), { since: new Date() });
      if (ageing === "unsettled") markStale(db, unsettledWorktrees(db));
    });
    await tasks.scan(log, only);
    await scanEnv(log, { db, dirs, cursors }, only);
    await scanSettings(log, only, folders);
    await log.write((batch) => scanTraces(batch, db, env));
    if (!only) await scanScripts();
    // Not at a session's own hook: a plugin may delete its state at the very Stop at which the victim is to be told.
    if (!only) await log.write((batch) => scanCarriers(batch, db));
    await log.write((batch) => scanSilence(batch, db, dirs, drainedAt, only));
  }

  async function reassess(): Promise<void> {
    await scan({ ageing: "unsettled" });
    await updateFindings();
  }

  async function rescan(): Promise<void> {
    await logSpool();
    await logRecent();
    await reassess();
  }

  const retention = retentionOf(log, db, home, { rescan, updateFindings });

  async function replay(): Promise<void> {
    await retention.finish();
    await log.replay();
  }

  const redactStored = storedRedaction(log, db, home, { replay, updateFindings });

  return {
    logSpool,
    logRecent,
    /** Every transcript. Follow it with a scan of all sessions, for it names none to a narrower one. */
    async logHistory(onProgress?: (progress: ImportProgress) => Promise<void> | void): Promise<void> {
      await readTranscripts(allTranscripts(claude.transcripts), onProgress);
      log.takeTouched();
    },
    scan,
    scanScripts,
    hasUrgentNews: () => staleWorktrees(db).some(({ urgent }) => urgent),
    updateFindings,
    prune: retention.prune,
    forget: retention.forget,

    /** SQLite reuses its WAL, but leaves the file at its largest for as long as the database is open. */
    async trimWal(): Promise<void> {
      const bytes = statOf(`${home.database}-wal`)?.size ?? 0;
      if (bytes > LARGE_WAL_BYTES) await log.alone(() => truncateWalIfFree(db));
    },

    async importIncident(path: string) {
      await prepareLog();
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
      await prepareLog();
      await replay();
      await reassess();
    },
  };
}
