import { unique } from "@/domain/collections";
import type { HookEntry } from "@/domain/hooks/hook";
import type { HookRun } from "@/domain/hooks/run";
import { compareNaturally } from "@/domain/text/version";
import type { ClaudePaths } from "@/lib/claude/paths";
import { inventoryHooks } from "@/lib/claude/settings/inventory";
import { readPlugin } from "@/lib/claude/settings/plugins";
import { fieldsOf, readTapPart, removeTapRun, TAP_FILE, type TapPart } from "@/lib/home/tap-files";
import type { Batch, Log } from "@/lib/ingest/log";
import { entriesOf } from "@/lib/platform/files";
import { readProcess } from "@/lib/platform/processes";
import { readTappedRun } from "./tap-run";

const GRACE_MS = {
  /** A child of the hook can keep its streams open. The client stops listening well before this. */
  relays: 1000,
  /** For a run with no end: once the tap has gone, or however that may be, since its pid can be reused. */
  tapGone: 2000,
  anyway: 3_600_000,
};

/** Moves every run that is over from the tap's folder into the log, oldest first. */
export async function drainTap(log: Log, folder: string, claude: ClaudePaths): Promise<void> {
  const statusMessageOf = statusMessages(claude);
  const runs = unique(entriesOf(folder).flatMap(({ name }) => TAP_FILE.exec(name)?.[1] ?? []));
  const queue = runs.sort(compareNaturally).reverse();
  while (queue.length > 0) {
    await log.write((batch) => {
      do take(batch, folder, queue.pop() ?? "", statusMessageOf);
      while (queue.length > 0 && !batch.isFull());
    });
  }
}

function take(
  batch: Batch,
  folder: string,
  name: string,
  statusMessageOf: (run: HookRun) => string | undefined,
): void {
  const read = (part: Parameters<typeof readTapPart>[2]) => readTapPart(folder, name, part);
  const end = read("end");
  const hasEnded = end !== undefined && fieldsOf(end).status !== undefined;
  if (hasEnded && isStillRelayed(end, read("relays"))) return;
  const start = read("start");
  if (!hasEnded && start && mayBeRunning(Number.parseInt(name, 10), start)) return;

  const ending = hasEnded ? end : undefined;
  const observation = start && readTappedRun({ start, end: ending, out: read("out"), err: read("err") });
  if (observation) {
    const times = ownTimes(observation.data, read("began"), read("exited"));
    const data = { ...observation.data, ...times, statusMessage: statusMessageOf(observation.data) };
    batch.record({ ...observation, data, source: "tap", position: `${start.at.getTime()}:${name}` });
  }
  batch.afterCommit(() => removeTapRun(folder, name));
}

/** Parts the time of a run under the loop guard into the hook's and ours. */
function ownTimes({ durationMs: totalMs }: HookRun, began?: TapPart, exited?: TapPart): Partial<HookRun> {
  if (totalMs === undefined || !began || !exited) return {};
  const durationMs = Math.max(0, +exited.at - +began.at);
  return { durationMs, guardMs: Math.max(0, totalMs - durationMs) };
}

/** Looks a run's hook up in the files that define it, each of which is read once. */
function statusMessages(claude: ClaudePaths) {
  const known = new Map<string | undefined, HookEntry[]>();
  return ({ event, command, pluginRoot: root, env }: HookRun) => {
    const folder = root ?? env?.CLAUDE_PROJECT_DIR;
    const hooks =
      known.get(folder) ??
      (root
        ? readPlugin({ name: root, root }).flatMap((file) => file.hooks)
        : inventoryHooks(claude, folder).hooks);
    known.set(folder, hooks);
    return hooks.find((hook) => hook.event === event && hook.command === command)?.statusMessage;
  };
}

const ageOf = ({ at }: TapPart) => Math.abs(Date.now() - at.getTime());

const isStillRelayed = (end: TapPart, relays?: TapPart) =>
  ageOf(end) < GRACE_MS.relays && (relays?.text.match(/\d+/g) ?? []).some((pid) => readProcess(Number(pid)));

const mayBeRunning = (pid: number, start: TapPart) =>
  readProcess(pid) ? Date.now() - start.at.getTime() < GRACE_MS.anyway : ageOf(start) < GRACE_MS.tapGone;
