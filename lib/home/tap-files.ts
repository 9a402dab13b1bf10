import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

/*
 * What hooks/tap.sh leaves of one run, in files named `<pid>.<part>` or `<pid>-<n>.<part>`:
 *
 *     start     fields, written just before the hook starts: command, cwd, env.*, state, input
 *     out, err  the first megabyte of each stream
 *     relays    the pids of the two processes that write those, a line each
 *     began     empty. The loop guard makes these two, where it runs the hook, as that begins and exits:
 *     exited    the rest of the time from `start` to `end` is the loop guard's
 *     end       fields, written when the hook has exited: state, cancelled, signalled, status
 *
 * A field is `name=value` and a NUL. The modification times of `start` and `end` are the run's clock.
 */
const parts = ["start", "out", "err", "relays", "began", "exited", "end"] as const;

export const TAP_FILE = new RegExp(`^(\\d+(?:-\\d+)?)\\.(?:${parts.join("|")})$`);

export interface TapPart {
  text: string;
  at: Date;
}

export function readTapPart(folder: string, run: string, part: (typeof parts)[number]): TapPart | undefined {
  const path = join(folder, `${run}.${part}`);
  const stat = statSync(path, { throwIfNoEntry: false });
  return stat && { text: readFileSync(path, "utf8"), at: new Date(Math.floor(stat.mtimeMs)) };
}

/** A field that a full disk cut short has no NUL, and is left out. */
export function fieldsOf(part: TapPart | undefined): Record<string, string | undefined> {
  const fields = part?.text.split("\0").slice(0, -1) ?? [];
  return Object.fromEntries(
    fields.map((field) => [field.slice(0, field.indexOf("=")), field.slice(field.indexOf("=") + 1)]),
  );
}

/** `start` goes last: while it is there, the tap gives no other run this name. */
export function removeTapRun(folder: string, run: string): void {
  for (const part of parts.toReversed()) rmSync(join(folder, `${run}.${part}`), { force: true });
}
