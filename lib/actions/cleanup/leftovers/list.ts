import { setTimeout as sleep } from "node:timers/promises";
import { activeLoops } from "@/db/queries/loops";
import type { Inventory, SizingProgress } from "@/domain/cleanup/leftover";
import type { LeftoverList, Work } from "@/domain/cleanup/leftover-list";
import { messageOf, Refusal } from "@/domain/errors";
import { listTrashWithExpiry } from "@/lib/actions/cleanup/list-trash";
import { statOf } from "@/lib/platform/files";
import type { Context } from "@/lib/runtime/context";
import type { Candidate } from "./candidate";
import { findLeftovers } from "./find";
import { type Measure, measure } from "./measure";
import { runningSessions } from "./usage";

/** A page waits this long for a count, which spares a small machine the progress bar. */
const PATIENCE_MS = 200;
/** The list is made again after this long, for what changed with no sign that is cheap to see. */
const LIST_LASTS_MS = 60_000;
const SIZE_LASTS_MS = 15 * 60_000;
/** A button may be pressed on a page that is this many lists behind. */
const LISTS_KEPT = 5;

/** It counts in the background, and only while somebody looks. */
export function createLeftoverList(context: Context): LeftoverList {
  let sizes = new Map<string, { size: Measure | undefined; at: number; running: boolean }>();
  let inventories: Inventory[] = [];
  let progress: SizingProgress | null = null;
  let work: Work | null = null;
  let failure: string | undefined;
  let counted = { signs: "", at: 0 };

  /** What changes when a session starts or ends, or when something is reaped or restored. */
  function signsOfChange(running: string[]): string {
    const { db, home, claude } = context;
    const folders = [home.trash, claude.sessionFolders, claude.sessionEnv, claude.tasks];
    const loops = activeLoops(db).map(({ id }) => id);
    return [...running.toSorted(), ...loops, ...folders.map((folder) => statOf(folder)?.mtimeMs)].join();
  }

  async function count(runningIds: ReadonlySet<string | null>): Promise<void> {
    const known = sizes;
    sizes = new Map();
    async function sizeOf({ path, sessionId }: Candidate) {
      const running = runningIds.has(sessionId);
      const old = known.get(path);
      const holds = old?.running === running && Date.now() - old.at < SIZE_LASTS_MS;
      const entry = holds ? old : { size: await measure(path), at: Date.now(), running };
      sizes.set(path, entry);
      return entry.size;
    }
    const onProgress = (latest: SizingProgress) => {
      progress = latest;
    };
    const found = await findLeftovers(context, { onProgress }, sizeOf);
    const latest = { ...found, trash: await listTrashWithExpiry(context.home), at: Date.now() };
    inventories = [latest, ...inventories].slice(0, LISTS_KEPT);
  }

  function countIfStale(): Promise<void> | undefined {
    if (progress) return undefined;
    const running = runningSessions(context).map(({ id }) => id);
    const signs = signsOfChange(running);
    if (signs === counted.signs && Date.now() - counted.at < LIST_LASTS_MS) return undefined;
    const pass = { signs, at: Date.now() };
    counted = pass;
    progress = { done: 0, total: 0 };
    return count(new Set(running))
      .then(() => undefined, messageOf)
      .then((message) => {
        failure = message;
        progress = null;
        pass.at = Date.now();
      });
  }

  return {
    async read() {
      const counting = countIfStale();
      if (counting) await Promise.race([counting, sleep(PATIENCE_MS)]);
      return { inventory: inventories[0], progress, failure };
    },

    shownAt(at: number): Inventory {
      const shown = inventories.find((inventory) => inventory.at === at);
      if (!shown) throw new Refusal("The list has changed since it was shown. Look again.");
      return shown;
    },

    forgetSizes(paths: Iterable<string> = sizes.keys()): void {
      counted = { signs: "", at: 0 };
      for (const path of paths) sizes.delete(path);
    },

    track: (verb, act) =>
      act((latest) => {
        work = { verb, ...latest };
      }).finally(() => {
        work = null;
      }),

    work: () => work,
  };
}
