import { cpSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openLock } from "@/db/lock";
import { type Candidate, holderOf } from "@/lib/home/guard-files";
import { isRunAlive } from "@/lib/ingest/sources/guard-runs";
import { statOf } from "@/lib/platform/files";

const POLL_MS = 10;
/** For a bystander's referee to start, end its hook and put the state back. */
const YIELD_MS = 2000;

export const holdsTurn = ({ turn, copy }: Candidate) => holderOf(turn)?.run === dirname(copy);

export function endTurn(candidate: Candidate): void {
  if (holdsTurn(candidate)) rmSync(candidate.turn, { force: true });
}

/** Whether the turn came in time. */
export async function awaitTurn(candidate: Candidate, until: number, meanwhile = () => {}): Promise<boolean> {
  while (!holdsTurn(candidate) && !takeTurn(candidate)) {
    if (Date.now() >= until) return false;
    meanwhile();
    await sleep(POLL_MS);
  }
  return true;
}

export function askToYield({ turn }: Candidate): void {
  const holder = holderOf(turn);
  if (holder) attempt(() => writeFileSync(join(holder.run, "yield"), ""));
}

/** For the owner, whose hook runs whatever happens. A holder that loses its turn so puts nothing back. */
export async function demandTurn(candidate: Candidate, patientUntil: number, spareMs = 0): Promise<void> {
  if (await awaitTurn(candidate, patientUntil)) return;
  if (await awaitTurn(candidate, Date.now() + YIELD_MS + spareMs, () => askToYield(candidate))) return;
  rmSync(candidate.turn, { force: true });
  takeTurn(candidate);
}

function takeTurn({ path, copy, turn }: Candidate): boolean {
  endIfAbandoned(turn);
  if (!attempt(() => writeFileSync(turn, `${copy}\n${path}\n`, { flag: "wx" }))) return false;
  if (!attempt(() => cpSync(path, copy, { preserveTimestamps: true, dereference: true })))
    rmSync(copy, { force: true });
  return true;
}

/** Under a lock, or of two that find it abandoned the second would end the turn that the first has taken. */
export function endIfAbandoned(turn: string): void {
  const isAbandoned = () => {
    const holder = holderOf(turn);
    const age = Date.now() - (statOf(turn)?.mtimeMs ?? Infinity);
    return holder ? !isRunAlive(holder.run) && holderOf(turn)?.run === holder.run : age > YIELD_MS;
  };
  if (!isAbandoned()) return;
  const lock = openLock(`${dirname(turn)}.lock`);
  if (!lock.tryAcquire()) return;
  if (isAbandoned()) rmSync(turn, { force: true });
  lock.release();
}

function attempt(act: () => void): boolean {
  try {
    act();
    return true;
  } catch {
    return false;
  }
}
