import { entriesOf } from "@/lib/claude/files";
import { readProcess } from "@/lib/claude/processes";
import { fieldsOf, readTapPart, removeTapRun, TAP_FILE, type TapPart } from "@/lib/home/tap-files";
import type { Batch, Journal } from "@/lib/ingest/journal";
import { unique } from "@/lib/text/group";
import { readTappedRun } from "./tap-run";

const GRACE_MS = {
  /** A child of the hook can keep its streams open. The client stops listening well before this. */
  relays: 1000,
  /** The tap may be in a container, where its pid means nothing to us, or the pid may have been reused. */
  tapGone: 2000,
  anyway: 3_600_000,
};

/** Moves every run that is over from the tap's folder into the log, oldest first. */
export async function drainTap(journal: Journal, folder: string): Promise<void> {
  const runs = unique(entriesOf(folder).flatMap(({ name }) => TAP_FILE.exec(name)?.[1] ?? []));
  const queue = runs.sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  while (queue.length > 0) {
    await journal.write((batch) => {
      do take(batch, folder, queue.pop() ?? "");
      while (queue.length > 0 && !batch.isFull());
    });
  }
}

function take(batch: Batch, folder: string, name: string): void {
  const read = (part: Parameters<typeof readTapPart>[2]) => readTapPart(folder, name, part);
  const end = read("end");
  const hasEnded = end !== undefined && fieldsOf(end).status !== undefined;
  if (hasEnded && isStillRelayed(end, read("relays"))) return;
  const start = read("start");
  if (!hasEnded && start && mayBeRunning(Number.parseInt(name, 10), start)) return;

  const ending = hasEnded ? end : undefined;
  const sighting = start && readTappedRun({ start, end: ending, out: read("out"), err: read("err") });
  if (sighting) batch.record({ ...sighting, source: "tap", position: `${start.at.getTime()}:${name}` });
  batch.afterCommit(() => removeTapRun(folder, name));
}

const ageOf = ({ at }: TapPart) => Math.abs(Date.now() - at.getTime());

const isStillRelayed = (end: TapPart, relays?: TapPart) =>
  ageOf(end) < GRACE_MS.relays && (relays?.text.match(/\d+/g) ?? []).some((pid) => readProcess(Number(pid)));

const mayBeRunning = (pid: number, start: TapPart) =>
  ageOf(start) < (readProcess(pid) ? GRACE_MS.anyway : GRACE_MS.tapGone);
