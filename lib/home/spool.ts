import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CustomObservation, OwnObservation } from "@/domain/kinds";
import { createHome, type HomePaths } from "./paths";

/*
 * A spool file is a body, then a trailer that marks it complete:
 *
 *     body NUL "hookscope" NUL (name "=" value NUL)* "end" LF
 *
 * It is named `<pid>` or `<pid>.<n>`, and its modification time is the time of the event. The recorder
 * writes this with `cat` and `printf`, so the format asks for nothing that `sh` lacks.
 */
const OPENING = "\0hookscope\0";
const CLOSING = "\0end\n";

export interface Trailer {
  /**
   * What the body is. `payload`: a hook's standard input. `fact`: what `spoolObservation` wrote. `tasks`: a
   * `ListSnapshot`. Installed hooks write these words, so they never change.
   */
  type?: string;
  /** The hook event that the recorder was registered for. */
  event?: string;
  /** `CLAUDE_CODE_SESSION_ID`, which names the session when the body cannot. */
  session?: string;
  /** `CLAUDE_PROJECT_DIR`. */
  project?: string;
  /** `CLAUDE_CODE_TASK_LIST_ID`. */
  list?: string;
  /** The client's process. */
  pid?: string;
}

export interface SpoolRecord {
  body: Buffer;
  trailer: Trailer;
  /** Its writer never finished. The body may be whole all the same. */
  cut?: boolean;
  /** Why it cannot be taken, whatever the body says. */
  fault?: string;
}

/** The complete records of a spool file, and whatever follows the last of them. */
export function splitSpoolFile(content: Buffer): { records: SpoolRecord[]; rest: Buffer } {
  const records: SpoolRecord[] = [];
  let rest = content;
  for (;;) {
    const opening = rest.indexOf(OPENING);
    const closing = opening < 0 ? -1 : rest.indexOf(CLOSING, opening);
    if (closing < 0) return { records, rest };
    const fields = rest.toString("utf8", opening + OPENING.length, closing).split("\0");
    records.push({ body: rest.subarray(0, opening), trailer: Object.fromEntries(fields.map(splitField)) });
    rest = rest.subarray(closing + CLOSING.length);
  }
}

function splitField(field: string): [string, string | undefined] {
  const equals = field.indexOf("=");
  return [field.slice(0, equals), field.slice(equals + 1) || undefined];
}

let written = 0;

/** Returns the file that it wrote. */
export function writeSpoolRecord(home: HomePaths, body: string, trailer: Trailer): string {
  const fields = Object.entries(trailer).map(([name, value]) => `${name}=${value ?? ""}`);
  createHome(home);
  const file = join(home.spool, `${process.pid}.${++written}`);
  writeFileSync(file, body + OPENING + fields.join("\0") + CLOSING, { flag: "a", mode: 0o600 });
  return file;
}

/** Logs one of hookscope's own events. It waits for no lock, so a hook may call it. */
export function spoolObservation(
  home: HomePaths,
  sessionId: string | null,
  observation: OwnObservation | CustomObservation,
): string {
  return writeSpoolRecord(home, JSON.stringify({ sessionId, ...observation }), { type: "fact" });
}
