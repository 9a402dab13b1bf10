import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Db } from "@/db/open";
import { presentVersions, sessionsOfList } from "@/db/queries/tasks";
import { sessionsToWatch } from "@/db/queries/watch";
import { cursorStore } from "@/db/writes/cursors";
import { groupBy, unique } from "@/domain/collections";
import type { OwnObservation } from "@/domain/kinds";
import { configFolderOf, type Task, type TaskVersion } from "@/domain/sessions/task";
import { hashId } from "@/domain/text/hash";
import { parseJson } from "@/domain/text/json";
import { askClientVersion } from "@/lib/claude/ask-version";
import { type ClaudePaths, isUuid } from "@/lib/claude/paths";
import { versionOfSession } from "@/lib/claude/sessions/client-version";
import { allLists, type ListSnapshot, listFolder, snapshotOf, taskEntries } from "@/lib/claude/tasks/lists";
import { judgeTaskFile } from "@/lib/claude/tasks/validate";
import type { ConfigDirs } from "@/lib/ingest/config-dirs";
import type { Batch, Log } from "@/lib/ingest/log";
import { around, isWithheld, twinOf } from "@/lib/ingest/projections/task-versions";
import { MAX_REJECTED_TEXT } from "@/lib/ingest/reading/spool-record";
import { redact } from "@/lib/ingest/redact";
import { asStored, startOf } from "@/lib/ingest/shorten";
import type { Env } from "@/lib/platform/env";
import { knownPath, type ListPlace, taskLists } from "./task-lists";

/** A poll leaves a younger file to the next: its writer may be halfway, or about to say who it is. */
const SETTLE_MS = 500;

const snapshotSchema: z.ZodType<ListSnapshot> = z.object({
  config: z.string().optional(),
  list: z.string(),
  at: z.number(),
  files: z.array(z.object({ path: z.string(), modifiedAt: z.number(), text: z.string().nullable() })),
});

/** Logs what task files hold, where that is news: as a scan finds them, and as a hook did before TaskCreate. */
export function taskSource(db: Db, dirs: ConfigDirs, env: Env) {
  const cursors = cursorStore(db);
  const lists = taskLists(db, dirs);
  let installed: string | null | undefined;

  function readerOf({ claude, list }: ListPlace) {
    const [session] = lists.usersOf({ claude, list });
    const sessionId = session?.id ?? (isUuid(list) ? list : null);
    function clientVersion(): string | null {
      const own = sessionId && (versionOfSession(claude, sessionId) ?? session?.clientVersion);
      if (!own && installed === undefined) installed = askClientVersion(env);
      return own || (installed ?? null);
    }
    return { sessionId, clientVersion };
  }

  /** A snapshot that is `current` shows what came last, whatever its files' times say. */
  function compare(
    batch: Batch,
    claude: ClaudePaths,
    snapshot: ListSnapshot,
    { current }: { current: boolean },
  ): void {
    const { list, at } = snapshot;
    const { sessionId, clientVersion } = readerOf({ claude, list });
    const history = lists.versionsOf({ claude, list });
    const known = groupBy(history, ({ path }) => path);
    const files = snapshot.files.map((file) => ({ ...file, path: knownPath(history, file.path) }));

    for (const { path, modifiedAt, text } of files) {
      if (text === null) continue;
      const { observation, content } = readFile(batch, list, path, text, clientVersion);
      const versions: TaskVersion[] = known.get(path) ?? [];
      const last = versions.at(-1);
      const twinAt = (writtenAt: Date) => twinOf(versions, { ...content, intent: null, writtenAt });

      let writtenAt = new Date(Math.min(modifiedAt, at));
      if (current && last && twinAt(writtenAt) !== last) {
        writtenAt = new Date(Math.max(Number(writtenAt), Number(last.removedAt ?? last.writtenAt) + 1));
      }
      const twin = twinAt(writtenAt);
      const tellsLess = twin && isWithheld(content) && !isWithheld(twin);
      const isOld = twin && (tellsLess || isDeepStrictEqual(twin.task, content.task));
      if (!isOld || (current && twin.removedAt)) batch.found(sessionId, observation, { at: writtenAt });
    }

    const there = new Set(files.map(({ path }) => path));
    for (const [path, versions] of known) {
      const { before } = around(versions, new Date(at));
      if (there.has(path) || !before || before.removedAt) continue;
      batch.found(sessionId, { kind: "note.task", data: { list, path } }, { at: new Date(at) });
    }
  }

  /** Changes when the files do, or what we believe of them, or the client that judges them. */
  const stampOf = (place: ListPlace, files: string, present: readonly { id: string }[]) =>
    hashId(files, lists.usersOf(place)[0]?.clientVersion, ...present.map(({ id }) => id));

  const filesOf = ({ claude, list }: ListPlace) =>
    taskEntries(claude, list)
      .map(({ path, stats }) => [path, stats.ino, stats.size, stats.ctimeMs])
      .join();

  const presentIn = (claude: ClaudePaths, names?: readonly string[]) =>
    presentVersions(db, names).filter((version) => lists.isIn(claude, version));

  function changedIn(claude: ClaudePaths, watched?: readonly string[]): ListPlace[] {
    const present = groupBy(presentIn(claude, watched), ({ list }) => list);
    return unique(watched ?? [...allLists(claude), ...present.keys()]).flatMap((list) => {
      const place = { claude, list };
      const [files, believed] = [filesOf(place), present.get(list) ?? []];
      if (files === "" && believed.length === 0) return [];
      return cursors.peek(listFolder(claude, list))?.stamp === stampOf(place, files, believed) ? [] : place;
    });
  }

  function scanList(batch: Batch, place: ListPlace, settleMs: number): void {
    const { claude, list } = place;
    const files = filesOf(place);
    const snapshot = snapshotOf(claude, list);
    for (const file of snapshot.files)
      if (Math.abs(snapshot.at - file.modifiedAt) < settleMs) file.text = null;
    compare(batch, claude, snapshot, { current: true });

    // A file that is written again within one tick of the file system's clock can keep its stamp.
    if (
      snapshot.files.some(({ text, modifiedAt }) => text === null || Math.abs(snapshot.at - modifiedAt) < 50)
    )
      return;
    const stamp = stampOf(place, files, presentIn(claude, [list]));
    cursors.save({ path: listFolder(claude, list), stamp, offset: 0, tail: "", memory: {} });
  }

  return {
    /** The lists of these sessions and the live ones, or all. An unchanged list costs a `stat` a file. */
    async scan(log: Log, only?: readonly string[]): Promise<void> {
      const watched = only && sessionsToWatch(db, only).map(({ id, taskList }) => taskList ?? id);
      const changed = dirs.all().flatMap((claude) => changedIn(claude, watched));
      while (changed.length > 0) {
        await log.write((batch) => {
          for (let place = changed.pop(); place; place = batch.isFull() ? undefined : changed.pop()) {
            scanList(batch, place, only ? SETTLE_MS : 0);
          }
        });
      }
    },

    /** Takes the body of a spool record from the TaskCreate hook. */
    takeSnapshot(batch: Batch, body: string): void {
      const snapshot = snapshotSchema.safeParse(parseJson(body).value).data;
      if (!snapshot) return;
      const config = snapshot.config ?? snapshot.files.map(({ path }) => configFolderOf(path))[0];
      if (config === undefined) return;
      const [user] = dirs.isVisible(config) ? [] : sessionsOfList(db, snapshot.list);
      compare(batch, user ? dirs.of(user) : dirs.pathsOf(config), snapshot, { current: false });
    },
  };
}

/** The observation that a file stands for, and its content as the log will have it. */
function readFile(
  batch: Batch,
  list: string,
  path: string,
  whole: string,
  clientVersion: () => string | null,
) {
  const { value, fault } = judgeTaskFile(path, whole, clientVersion);
  if (value) {
    const observation: OwnObservation = {
      kind: "task.write",
      data: batch.kept("task.write", { list, path, task: value, writer: "unknown" }),
    };
    // Through JSON as the log's copy has been, which has no -0 and no Infinity.
    return {
      observation,
      content: { task: JSON.parse(JSON.stringify(asStored(observation.data).task)) as Task, text: null },
    };
  }
  const text = startOf(whole, MAX_REJECTED_TEXT);
  const observation: OwnObservation = {
    kind: "json.rejected",
    data: { what: "task", list, place: path, text, ...fault },
  };
  return {
    observation,
    content: { task: null, text: redact(batch.kept(observation.kind, observation.data).text) },
  };
}
