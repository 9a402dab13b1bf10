import type { Db } from "@/db/open";
import { historyOf } from "@/db/queries/history";
import { activeLoops, getLoop, latestLoopsAt } from "@/db/queries/loops";
import { keepingKnown } from "@/domain/cleanup/retention";
import type { DataOf } from "@/domain/kinds";
import { type Loop, type LoopState, loopStateSchema } from "@/domain/loops/loop";
import { isOwnLoop } from "@/domain/loops/own-loop";
import {
  findLoopFiles,
  isStateOf,
  isSwitchedOff,
  isUnreadable,
  type LoopFile,
} from "@/lib/claude/loops/state";
import { originOf } from "@/lib/findings/analysis/loops/starts";
import type { HomePaths } from "@/lib/home/paths";
import type { Batch } from "@/lib/ingest/log";
import { redact } from "@/lib/ingest/redact";
import { stateFilesInUse } from "./guard-runs";

/** A hook that was running when its loop was cancelled can put the file back, until that is removed too. */
const COMEBACK = { withinMs: 600_000, forMs: 5000 };
/** A file that is rewritten in place is empty for an instant. */
const REWRITE_MS = 1000;

export interface Folder {
  folder: string;
  worktree: string;
}

type Sighted = LoopFile & { worktree: string };

/** Logs the loops that have started, moved or ended, in these folders and wherever one was active. */
export function scanLoops(batch: Batch, db: Db, home: HomePaths, folders: readonly Folder[]): void {
  const inUseBefore = stateFilesInUse(home);
  const active = activeLoops(db);
  const worktrees = new Map([...folders, ...active].map(({ folder, worktree }) => [folder, worktree]));
  const found = [...worktrees].flatMap(([folder, worktree]) =>
    findLoopFiles(folder)
      .filter((file) => !isSwitchedOff(file))
      .map((file) => ({ ...file, worktree })),
  );
  const beingWritten = found.filter(isMidRewrite).map(({ path }) => path);
  const files = found
    .filter(({ path }) => !beingWritten.includes(path))
    .map((file) => withIdentity(db, file, active));

  // The loop guard may yet undo what a hook does to these. A turn can begin or end as the files are read.
  const inUse = new Set([...inUseBefore, ...stateFilesInUse(home)]);

  for (const loop of active) {
    const file =
      files.find(({ loopId }) => loopId === loop.id) ?? files.find(({ path }) => path === loop.path);
    if (file ? file.loopId === loop.id : inUse.has(loop.path) || beingWritten.includes(loop.path)) continue;
    const data = {
      loopId: loop.id,
      path: loop.path,
      reason: endReason(loop, file),
      iteration: loop.iteration,
    };
    // Our hook's own word on the end may still be in the spool, and is to pair with this however old it is.
    const since = isOwnLoop(loop) ? loop.startedAt : null;
    batch.found(loop.owner, { kind: "loop.end", data }, { at: file?.startedAt ?? new Date(), since });
  }

  for (const file of files) {
    const data = redact(batch.kept("note.loop", loopStateSchema.parse(file)));
    const known = active.find(({ id }) => id === file.loopId) ?? getLoop(db, file.loopId);
    if (known?.status === "active") {
      if (hasMoved(known, data) && !inUse.has(file.path))
        batch.found(known.owner, { kind: "note.loop", data }, { at: file.modifiedAt });
    } else if (!known || !isComeback(known, file)) {
      const history = historyOf(db, file.worktree, new Date());
      const { owner } = originOf(history, { ...data, startedAt: file.startedAt });
      batch.found(owner, { kind: "loop.start", data }, { at: known ? file.modifiedAt : file.startedAt });
    }
  }
}

/** Neither damage nor a write that is under way makes a loop another loop. */
function withIdentity(db: Db, file: Sighted, active: readonly Loop[]): Sighted {
  const loop =
    active.find((loop) => isStateOf(loop, file)) ??
    latestLoopsAt(db, file.worktree, file.path).find((loop) => isStateOf(loop, file));
  if (!loop || loop.id === file.loopId) return file;
  const lastRead = isUnreadable(file) && { ...loop, damage: file.damage };
  return { ...file, ...lastRead, loopId: loop.id, prompt: file.prompt || loop.prompt };
}

const isMidRewrite = ({ damage, modifiedAt, prompt }: LoopFile) =>
  damage !== null && prompt === "" && Math.abs(Date.now() - modifiedAt.getTime()) < REWRITE_MS;

const isComeback = ({ status, endReason, endedAt }: Loop, { modifiedAt }: LoopFile) =>
  (status === "cancelled" || endReason === "isolated") &&
  Date.now() - Number(endedAt) < COMEBACK.withinMs &&
  Date.now() - Number(modifiedAt) < COMEBACK.forMs;

/** A loop may know its plugin by a better name than its file does, and a text that is now withheld. */
const hasMoved = (loop: Loop, { loopId: _, plugin: __, ...state }: LoopState) =>
  Object.entries(state).some(([field, value]) => {
    const known = loop[field as keyof typeof state];
    return known !== keepingKnown(known, value);
  });

function endReason({ iteration, maxIterations }: Loop, successor?: LoopFile): DataOf<"loop.end">["reason"] {
  if (successor) return "replaced";
  return maxIterations && iteration && iteration >= maxIterations ? "limit" : "removed";
}
