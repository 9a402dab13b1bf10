import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import * as z from "zod";
import { LOCK_POLL_MS } from "@/db/lock";
import type { Db } from "@/db/open";
import { rewriteFile, truncateWal } from "@/db/writes/compact";
import { cursorStore } from "@/db/writes/cursors";
import {
  dismissedFindings,
  type LogRewriter,
  type LogRow,
  logRewriter,
  moveDismissal,
} from "@/db/writes/rewrite-log";
import { markAllStale } from "@/db/writes/stale";
import { storageFaultOf } from "@/domain/storage-fault";
import type { HomePaths } from "@/lib/home/paths";
import { entriesOf } from "@/lib/platform/files";
import type { Batch, Log } from "./log";
import { exportKey } from "./projections/identity";
import { RULES_VERSION, redact } from "./redact";

/** Progress is a row of `cursors`, so that it is saved with the work that it counts, and moves with the file. */
export const PROGRESS_CURSOR = "redaction";

/** Raise it when a projection gains what only a replay of the log can fill in. */
const PROJECTIONS_VERSION = 1;

const progressSchema = z.object({
  rules: z.number(),
  projections: z.number().default(0),
  /** In this order. Each can be done again after a crash. */
  step: z.enum(["log", "projections", "files", "done"]),
  /** The last row that has been looked at, and whether the projections must be made again. */
  seq: z.number(),
  changed: z.boolean(),
  dismissed: z.array(
    z.object({ id: z.string(), kind: z.string(), worktree: z.string(), firstAt: z.number() }),
  ),
});

type Progress = z.infer<typeof progressSchema>;

interface Projections {
  /** Makes them again from the log, all but the findings. */
  replay(): Promise<void>;
  updateFindings(): Promise<void>;
}

/** Returns a function that applies today's rules to what earlier rules let into the database, unless that is done. */
export function storedRedaction(log: Log, db: Db, home: HomePaths, projections: Projections) {
  const cursors = cursorStore(db);
  const rewriter = logRewriter(db.$client);
  const saved = () => progressSchema.safeParse(cursors.load(PROGRESS_CURSOR)?.memory).data;
  const save = (memory: Progress) =>
    cursors.save({ path: PROGRESS_CURSOR, offset: 0, stamp: "", tail: "", memory });

  function progress(): Progress {
    const last = saved();
    const isOutdated = (last?.projections ?? 0) < PROJECTIONS_VERSION;
    if (last && last.rules >= RULES_VERSION && !isOutdated) return last;
    // Earlier rules may have been interrupted, with the log changed and the findings gone.
    const changed =
      last?.step === "log" || last?.step === "projections" || (isOutdated && rewriter.hasEverHadRows());
    const dismissed = [...(last?.dismissed ?? []), ...dismissedFindings(db.$client)];
    return {
      rules: RULES_VERSION,
      projections: PROJECTIONS_VERSION,
      step: "log",
      seq: 0,
      changed,
      dismissed,
    };
  }

  function redactSomeOfLog(batch: Batch): void {
    const now = progress();
    if (now.step !== "log") return;
    for (let row = rewriter.rowAfter(now.seq); row; row = rewriter.rowAfter(now.seq)) {
      now.changed = redactRow(rewriter, row) || now.changed;
      now.seq = row.seq;
      if (batch.isFull()) return void save(now);
    }
    rewriter.rewriteMemories(redactJson);
    save({ ...now, step: now.changed ? "projections" : "files" });
  }

  async function remakeProjections(): Promise<void> {
    await projections.replay();
    await projections.updateFindings();
    await log.write(() => {
      const now = progress();
      if (now.step !== "projections") return;
      for (const finding of now.dismissed) moveDismissal(db.$client, finding);
      markAllStale(db);
      save({ ...now, step: "files", dismissed: [] });
    });
    await projections.updateFindings();
  }

  /** Free pages and the write-ahead log still hold the old rows, and those of sessions that were pruned. */
  function rewriteFiles(): void {
    const now = progress();
    if (now.step !== "files") return;
    for (const { name } of entriesOf(home.backups)) {
      if (/^hookscope\.format-\d+\.db$/.test(name)) redactBackup(join(home.backups, name));
      if (/^hookscope\.format-\d+\.db\.part$/.test(name)) rmSync(join(home.backups, name), { force: true });
    }
    if (rewriter.hasEverHadRows()) {
      rewriteFile(db);
      if (!truncateWal(db)) return;
    }
    save({ ...now, step: "done", dismissed: [] });
  }

  let hasRun = false;

  return async function redactStored(): Promise<void> {
    if (hasRun) return;
    while (progress().step === "log") {
      await log.write(redactSomeOfLog);
      if (progress().step === "log") await sleep(2 * LOCK_POLL_MS);
    }
    if (progress().step === "projections") await remakeProjections();
    try {
      if (progress().step === "files") await log.alone(rewriteFiles);
    } catch (error) {
      // With no room for a second copy, or a reader in the way, recording goes on and the next process tries again.
      if (storageFaultOf(error) !== "full" && storageFaultOf(error) !== "locked") throw error;
    }
    hasRun = true;
  };
}

function redactJson(json: string): string {
  const value: unknown = JSON.parse(json);
  const redacted = redact(value);
  return redacted === value ? json : JSON.stringify(redacted);
}

/** True if it has changed. */
function redactRow(rewriter: LogRewriter, row: LogRow): boolean {
  const data = redactJson(row.data);
  if (data === row.data) return false;
  if (row.kind !== "env.export" || row.key === null) return rewriter.save({ ...row, data });

  // A scanned export is filed under a hash of its value, which would give the secret away.
  for (let twin = 0; ; twin++) {
    const key = exportKey(JSON.parse(data)) + (twin > 0 ? `:${twin}` : "");
    if (rewriter.save({ ...row, data, key, position: key })) return true;
  }
}

/** Only the hookscope of a copy's format can project its log, so a copy that held a secret is left to be rebuilt. */
function redactBackup(path: string): void {
  const copy = new Database(path);
  try {
    // A copy that was cut to nothing opens as a database with no tables.
    if (copy.pragma("user_version", { simple: true }) === 0) return;
    const rewriter = logRewriter(copy);
    copy.transaction(() => {
      let changed = false;
      for (let row = rewriter.rowAfter(0); row; row = rewriter.rowAfter(row.seq))
        changed = redactRow(rewriter, row) || changed;
      rewriter.rewriteMemories(redactJson);
      if (changed) rewriter.emptyProjections();
    })();
    copy.exec("vacuum");
  } catch (error) {
    if (storageFaultOf(error) !== "damaged") throw error;
    // It can be neither restored nor redacted.
    rmSync(path);
  } finally {
    copy.close();
  }
}
