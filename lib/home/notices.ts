import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { attempt, entriesOf, statOf } from "@/lib/platform/files";
import type { HomePaths } from "./paths";

/**
 * Says that a notice awaits a session, in a way that `sh` can test for without a process. The ingest and the mod set
 * it, and the recorder takes it by emptying it. It holds no recorded text: a notice is worded when it is given.
 */
const dueMark = (home: HomePaths, sessionId: string) => join(home.notices, "due", sessionId);

const toldFile = (home: HomePaths, sessionId: string, findingId: string) =>
  join(home.notices, "told", `${sessionId}.${findingId}`);

/** Whether it was written. A notice is not worth failing an ingest for. */
const write = (file: string, flag: "w" | "wx"): boolean =>
  attempt(() => {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, "\n", { flag, mode: 0o600 });
    return true;
  }) ?? false;

export const setDue = (home: HomePaths, sessionId: string): void => void write(dueMark(home, sessionId), "w");

export const clearDue = (home: HomePaths, sessionId: string): void =>
  attempt(() => rmSync(dueMark(home, sessionId), { force: true }));

export const wasTold = (home: HomePaths, sessionId: string, findingId: string): boolean =>
  statOf(toldFile(home, sessionId, findingId)) !== undefined;

/** True for one caller only, ever: the file outlasts the database. */
export const claimTelling = (home: HomePaths, sessionId: string, findingId: string): boolean =>
  write(toldFile(home, sessionId, findingId), "wx");

/** Removes what is kept here about the sessions that are no longer in the log. */
export function removeNotices(home: HomePaths, isGone: (sessionId: string) => boolean): void {
  for (const folder of ["due", "told"].map((name) => join(home.notices, name))) {
    for (const { name } of entriesOf(folder)) {
      if (isGone(parse(name).name)) attempt(() => rmSync(join(folder, name)));
    }
  }
}
