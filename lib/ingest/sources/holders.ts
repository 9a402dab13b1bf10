import type { Db } from "@/db/open";
import { listSnapshots } from "@/db/queries/snapshots";
import type { processesToWatch } from "@/db/queries/watch";
import { snapshotPosition } from "@/domain/events/snapshot";
import type { Holder } from "@/domain/sessions/holders";
import { isOver, type Session } from "@/domain/sessions/session";
import type { Survey } from "@/lib/claude/sessions/liveness";
import type { Batch } from "@/lib/ingest/log";

type Hold = ReturnType<typeof processesToWatch>[number];
type Named = Pick<Holder, "pid" | "start">;

const isProcess = (one: Named) => (other: Named) => one.pid === other.pid && one.start === other.start;

/** The processes that are known to have held a session at the same time as another. */
export function rivalsOf(id: string, holds: readonly Hold[], all: readonly Hold[], survey: Survey): Holder[] {
  const unrecorded = survey.registered.filter(
    (client) => client.sessionId === id && !holds.some(isProcess(client)),
  );
  if (holds.length + unrecorded.length < 2) return [];

  function stillHolds(hold: Hold): boolean {
    if (hold.releasedAt) return false;
    const registration = survey.registered.find(isProcess(hold));
    if (registration) return registration.sessionId === id;
    // An old client starts a fork under its parent's id, and never lets go of that.
    const movedOn = (later: Hold) => later.heldAt > hold.heldAt && isProcess(hold)(later);
    return survey.stateOf(hold) === "running" && !all.some(movedOn);
  }

  // A SessionEnd that names no process releases them all at once, and so shows none to have been alive.
  const endedItself = (hold: Hold) =>
    !holds.some((other) => other !== hold && Number(other.releasedAt) === Number(hold.releasedAt));

  const spans = [
    ...holds.flatMap((hold) => {
      const { pid, start, heldAt, releasedAt } = hold;
      const until = stillHolds(hold) ? Infinity : releasedAt && endedItself(hold) && +releasedAt;
      return until ? { pid, start, heldAt: +heldAt, until } : [];
    }),
    ...unrecorded.map(({ pid, start }) => ({ pid, start, heldAt: undefined, until: Infinity })),
  ];
  type Span = (typeof spans)[number];
  const beginsBeforeEndOf = (one: Span, other: Span) => (one.heldAt ?? Date.now()) < other.until;
  return spans
    .filter((one) =>
      spans.some((other) => other !== one && beginsBeforeEndOf(one, other) && beginsBeforeEndOf(other, one)),
    )
    .sort((a, b) => a.pid - b.pid)
    .map(({ pid, start, heldAt, until }) => ({ pid, start, heldAt, running: until === Infinity }));
}

/** Only a scan can tell whether a process runs, so it logs what it saw whenever that has changed. */
export function noteHolders(
  batch: Batch,
  db: Db,
  { id: sessionId, status }: Pick<Session, "id" | "status">,
  processes: Holder[],
): void {
  if (processes.length === 0 && isOver(status)) return;
  const earlier = listSnapshots(db, "holders", { sessionIds: [sessionId] });
  if (JSON.stringify(processes) === JSON.stringify(earlier.at(-1)?.data.processes ?? [])) return;
  const position = snapshotPosition("holders", String(earlier.length));
  batch.record({
    source: "scan",
    sessionId,
    position,
    at: new Date(),
    kind: "note.holders",
    data: { processes },
  });
}
