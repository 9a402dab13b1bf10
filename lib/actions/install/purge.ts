import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "@/domain/errors";
import type { HomePaths } from "@/lib/home/paths";
import { answerCall } from "@/lib/home/reaping";
import { deleteFromTrash, listTrash } from "@/lib/home/trash";
import { findProcesses, readProcess } from "@/lib/platform/processes";
import { namesMatching, removeFrom, removeIfEmpty } from "@/lib/platform/remove";
import type { Places } from "@/lib/runtime/context";
import { settingsBackupName } from "./back-up-settings";
import { rawPayloads } from "./drain-payloads";
import { purgeOwnShare } from "./purge-own-share";
import { removeRecorder } from "./uninstall";

/** What the user chose not to have recorded. Without these, a reinstall would import it from the transcripts. */
const KEPT = /^settings\.json$|^forgotten/;

const DATABASE_BACKUP = /^hookscope\.format-\d+\.db(\.part)?$/;

function refuseWhileServing(home: HomePaths): void {
  const pid = existsSync(home.console) ? Number.parseInt(readFileSync(home.console, "utf8"), 10) : 0;
  // A console that was killed leaves its file behind, and its pid may since have gone to another program.
  if (pid > 0 && /hookscope|next-server/.test(readProcess(pid)?.args.join(" ") ?? "")) {
    throw new Refusal(`The console (process ${pid}) is using the data. Stop it, then try again.`);
  }
}

const BACKGROUND_PATIENCE_MS = 60_000;
const POLL_MS = 100;

/** A drain or a reaper that a hook has left running would make the database again, from the transcripts. */
async function awaitBackgroundWork({ home, claude }: Places): Promise<void> {
  const bundle = join(claude.scripts, "dist", "hookscope.cjs");
  const isWork = (args: string[]) =>
    ["drain", "reaper"].some((job) => args.join(" ").includes(`${bundle} ${job}`));
  const deadline = Date.now() + BACKGROUND_PATIENCE_MS;
  if (existsSync(home.reaperCall)) answerCall(home);
  for (let [work] = findProcesses(isWork); work; [work] = findProcesses(isWork)) {
    if (Date.now() > deadline) {
      throw new Refusal(
        `The hooks are removed, but process ${work.pid} is still storing events. Try again when it has ended.`,
      );
    }
    await sleep(POLL_MS);
  }
}

export interface Purged {
  /** The settings files that had our hooks. */
  files: string[];
  /** The other config dirs that record into the data folder, and whose data stays. */
  sharedWith: string[];
}

/** Uninstalls, and deletes what was recorded under our config dir. */
export async function purge(places: Places, project = process.cwd()): Promise<Purged> {
  refuseWhileServing(places.home);
  const files = removeRecorder(places, project);
  await awaitBackgroundWork(places);
  const sharedWith = await purgeOwnShare(places);
  if (sharedWith.length === 0) await purgeAll(places.home);
  return { files, sharedWith };
}

/** Deletes everything that was recorded, the trash and the backups. */
async function purgeAll(home: HomePaths): Promise<void> {
  const { root, spool, tap, trash, backups, ...files } = home;
  for (const item of await listTrash(home)) await deleteFromTrash(home, item);
  removeFrom(trash, namesMatching(trash, /^[\da-f]{12}\.json$/));
  for (const file of rawPayloads(home)) rmSync(file, { recursive: true, force: true });
  [spool, tap].forEach(removeIfEmpty);
  removeFrom(
    backups,
    [settingsBackupName, DATABASE_BACKUP].flatMap((pattern) => namesMatching(backups, pattern)),
  );

  const names = Object.values(files)
    .map((file) => basename(file))
    .filter((name) => !KEPT.test(name));
  const sqliteCompanions = names.flatMap((name) =>
    ["-wal", "-shm", "-journal", ".damaged", ".lock"].map((ending) => name + ending),
  );
  removeFrom(root, [...names, ...sqliteCompanions]);
}
