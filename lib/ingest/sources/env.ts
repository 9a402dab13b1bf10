import { basename, join } from "node:path";
import type { Db } from "@/db/open";
import { listEvents } from "@/db/queries/events";
import { sessionsToWatch } from "@/db/queries/watch";
import type { CursorStore } from "@/db/writes/cursors";
import { WITHHELD } from "@/domain/cleanup/retention";
import { snapshotPosition } from "@/domain/events/snapshot";
import { type DataOf, dataOf, type OwnObservation } from "@/domain/kinds";
import type { EnvFileState } from "@/domain/sessions/env";
import { isOver } from "@/domain/sessions/session";
import { hashId } from "@/domain/text/hash";
import { isSafeId } from "@/lib/claude/paths";
import { readExports } from "@/lib/claude/sessions/env-exports";
import { envFilesIn } from "@/lib/claude/sessions/env-file";
import type { ConfigDirs } from "@/lib/ingest/config-dirs";
import type { Batch, Log } from "@/lib/ingest/log";
import { exportKey } from "@/lib/ingest/projections/identity";
import { redact } from "@/lib/ingest/redact";
import { entriesOf, statOf, textOf } from "@/lib/platform/files";

const MAX_BYTES = 4_000_000;
const MAX_EXPORTS = 500;
/** No hook is left to write the files of a session that has been over for this long. */
const SETTLED_MS = 3_600_000;

interface EnvFolder {
  sessionId: string;
  path: string;
  files: { file: string; bytes: number; at: Date }[];
  /** Changes whenever a file does. */
  stamp: string;
}

/** Logs what hooks have exported in these sessions and the live ones, or in all. */
export async function scanEnv(
  log: Log,
  { db, dirs, cursors }: { db: Db; dirs: ConfigDirs; cursors: CursorStore },
  only?: readonly string[],
): Promise<void> {
  const present = only
    ? undefined
    : new Set(dirs.all().flatMap(({ sessionEnv }) => entriesOf(sessionEnv).map(({ name }) => name)));
  const queue = sessionsToWatch(db, only).flatMap(({ id, transcript, status, lastEventAt }) => {
    if (!isSafeId(id) || (isOver(status) && present?.has(id) === false)) return [];
    const claude = dirs.of({ id, transcript });
    if (!dirs.isVisible(claude.config)) return [];
    const path = join(claude.sessionEnv, id);
    const read = cursors.peek(path);
    if (read && isOver(status) && read.offset - lastEventAt.getTime() > SETTLED_MS) return [];

    const folder = readEnvFolder(id, path);
    const settles = isOver(status) && Date.now() - lastEventAt.getTime() > SETTLED_MS;
    return settles || folder.stamp !== (read?.stamp ?? "") ? { folder, before: read?.stamp ?? "" } : [];
  });

  while (queue.length > 0) {
    await log.write((batch) => {
      for (let next = queue.pop(); next; next = batch.isFull() ? undefined : queue.pop()) {
        const { path, stamp } = next.folder;
        if (stamp !== next.before) record(batch, db, next.folder);
        // A folder has no offset, so its cursor keeps the time of the look there.
        cursors.save({ path, stamp, offset: Date.now(), tail: "", memory: {} });
      }
    });
  }
}

function readEnvFolder(sessionId: string, path: string): EnvFolder {
  const files = envFilesIn(path).flatMap((file) => {
    const stat = statOf(file);
    return stat?.size ? { file, bytes: stat.size, at: stat.mtime } : [];
  });
  return { sessionId, path, files, stamp: files.length > 0 ? hashId(JSON.stringify(files)) : "" };
}

/** An event for each export, and one note of the whole. Positions are stable, so a second reading adds nothing. */
function record(batch: Batch, db: Db, { sessionId, files, stamp }: EnvFolder): void {
  const record = (position: string, at: Date, observation: OwnObservation, key?: string) =>
    batch.record({ source: "scan", sessionId, position, key, at, ...observation });
  const variantOf = numbering();
  const twinOf = numbering();
  const logged = listEvents(db, { sessionId, kinds: ["env.export"] }).items.map(({ data }) =>
    dataOf("env.export", data),
  );

  const states = files.map(({ file, bytes, at }): EnvFileState => {
    const { exports, tornLine } = readExports((bytes <= MAX_BYTES && textOf(file)) || "");
    const kept = exports.slice(0, MAX_EXPORTS);
    for (const { lastLine: _, count: __, ...assignment } of kept) {
      const data = redact(batch.kept("env.export", { ...assignment, file }));
      // Two secrets look the same once redacted, and a hash of either would give it away.
      const twin = twinOf(exportKey(data), assignment.value);
      const key = exportKey(data) + (twin > 0 ? `:${twin}` : "");
      if (!logged.some((known) => isSameInOtherMode(known, data)))
        record(key, at, { kind: "env.export", data }, key);
    }
    return {
      file,
      bytes,
      exports: kept.map((found) => ({ ...found, variant: variantOf(found.name, found.value) })),
      partial: bytes > MAX_BYTES || kept.length < exports.length,
      tornLine,
    };
  });
  record(snapshotPosition("env", stamp), new Date(), { kind: "note.env", data: { files: states } });
}

/** An export is known by its value. Where one of two observations lacks that, it is known by its place. */
const isSameInOtherMode = (known: DataOf<"env.export">, found: DataOf<"env.export">) =>
  known.name === found.name &&
  (known.value === WITHHELD) !== (found.value === WITHHELD) &&
  basename(known.file) === basename(found.file) &&
  (known.line ?? found.line) === found.line;

/** Numbers the distinct values of each group from 0, in the order in which they are met. */
function numbering(): (group: string, value: string) => number {
  const groups = new Map<string, string[]>();
  return (group, value) => {
    const values = groups.get(group) ?? [];
    groups.set(group, values);
    if (!values.includes(value)) values.push(value);
    return values.indexOf(value);
  };
}
