import { basename } from "node:path";
import type { Db } from "@/db/open";
import { eventsAfter } from "@/db/queries/events";
import { historyOf } from "@/db/queries/history";
import { cursorStore } from "@/db/writes/cursors";
import { groupBy, memoized, unique } from "@/domain/collections";
import { snapshotPosition } from "@/domain/events/snapshot";
import type { History } from "@/domain/findings/history";
import type { FileTrace } from "@/domain/findings/origin";
import { isImported } from "@/domain/sessions/session";
import { saysRegardless } from "@/lib/claude/hook-code/depends";
import { peersAt } from "@/lib/findings/analysis/origin/deeds";
import {
  hasValue,
  isLog,
  isSameFile,
  isStateFile,
  marks,
  mayBeFlag,
  namesIn,
  sessionIdsIn,
  valuesIn,
} from "@/lib/findings/analysis/origin/files";
import { authorOfSaying } from "@/lib/findings/analysis/origin/inquiry";
import { excerptsOf, sharedWith, wordingOf } from "@/lib/findings/analysis/origin/passage";
import { isRefusal, type Saying, sayingKinds, sayingOf } from "@/lib/findings/analysis/origin/sayings";
import { unescaped } from "@/lib/findings/analysis/origin/terms";
import type { Batch } from "@/lib/ingest/log";
import type { Env } from "@/lib/platform/env";
import { filesNearHooks, type NearFile } from "./trace-files";

const CURSOR = "traces";
/** The disk says little about anything older. */
const FRESH_MS = 86_400_000;
const MAX_EVENTS = 5000;
const MAX_SAYINGS = 50;
const MAX_KEPT = 8;
const MAX_STATE_BYTES = 4000;

/**
 * A script or a hook writes files of which no event tells. So when a hook has said something new, this logs which
 * files hold its words, point at the files that it names or are state that it reads, and when they were written.
 */
export function scanTraces(batch: Batch, db: Db, env: Env): void {
  const cursors = cursorStore(db);
  const now = new Date();
  const fresh = { kinds: sayingKinds, from: new Date(+now - FRESH_MS) };
  const events = eventsAfter(db, cursors.peek(CURSOR)?.offset ?? 0, fresh, MAX_EVENTS);
  const last = events.at(-1);
  if (!last) return;
  cursors.save({ path: CURSOR, stamp: "", offset: last.id, tail: "", memory: {} });
  if (batch.isMetadataOnly()) return;

  const historyIn = memoized((worktree: string) => historyOf(db, worktree, now));
  const near = filesNearHooks(env);
  const sayings = events.flatMap(({ id, sessionId }) => {
    const session = sessionId === null ? undefined : batch.session(sessionId);
    if (!session?.worktree || isImported(session.worktree)) return [];
    const history = historyIn(session.worktree);
    const event = history.event("stop.block", id) ?? history.event("hook.run", id);
    const saying = event && sayingOf(event);
    return saying ? { saying, history, session } : [];
  });

  const distinct = [...groupBy(sayings, ({ saying }) => saying.sessionId + saying.key).values()];
  for (const [{ saying, history, session }] of distinct.slice(-MAX_SAYINGS)) {
    const { sessionId, at, key } = saying;
    const { definitions } = authorOfSaying(history, saying);
    const files = tracesOf(history, saying, (names) => near(session, saying.run, definitions, names));
    const live = peersAt(history, at).flatMap(({ id, status }) =>
      status === "live" && id !== sessionId ? id : [],
    );
    if (files.length + live.length === 0) continue;
    const position = snapshotPosition("traces", key);
    batch.record({
      source: "scan",
      sessionId,
      position,
      at,
      kind: "note.traces",
      data: { saying: key, files, live },
    });
  }
}

type Near = (names: string[]) => { code: string; files: NearFile[] };

function tracesOf({ worktree }: History, saying: Saying, near: Near): FileTrace[] {
  const wording = wordingOf(saying.text);
  const names = namesIn(wording.text);
  const { code, files } = near(names);
  const givens = files.filter(({ path, isRead }) => isRead && !isStateFile(path, worktree) && !isLog(path));
  // A cache repeats what the hook's code, or a file of the work, had before.
  const isGiven = (value: string, at: number) =>
    hasValue(code, value) || givens.some(({ text, writtenAt }) => writtenAt < at && hasValue(text(), value));
  return files
    .filter(({ writtenAt, isRead }) => isRead || writtenAt <= +saying.at)
    .flatMap(({ text, ...file }) => {
      const isState = isStateFile(file.path, worktree);
      const isItsState = isState && file.isRead;
      const holds = excerptsOf(wording, sharedWith(wording, text())).slice(0, MAX_KEPT);
      const marked = isState ? names.filter((name) => marks(text(), name)) : [];
      const sessionIds = isState ? unique(sessionIdsIn(text())).slice(0, MAX_KEPT) : [];
      const values = (isItsState && file.bytes <= MAX_STATE_BYTES ? valuesIn(unescaped(text())) : [])
        .filter((value) => hasValue(wording.text, value) && !isGiven(value, file.writtenAt))
        .slice(0, MAX_KEPT);
      const isNamed =
        names.some((name) => isSameFile(file.path, name)) ||
        sessionIds.some((id) => id !== saying.sessionId && saying.text.includes(id.slice(0, 8)));
      const isFlag = isItsState && mayBeFlag(file, isRefusal(saying));
      const isAside = isFlag && saysRegardless(code, saying.text, basename(file.path));
      return holds.length + marked.length + values.length > 0 || isNamed || isFlag
        ? { ...file, isAside, holds, marks: marked, sessionIds, values }
        : [];
    })
    .sort((a, b) => b.holds.join().length - a.holds.join().length)
    .slice(0, 2 * MAX_KEPT);
}
