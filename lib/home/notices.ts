import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt, entriesOf, statOf } from "@/lib/platform/files";
import type { HomePaths } from "./paths";

/**
 * What the recorder needs to know about notices, in files that `sh` can test for without a process. Each is named
 * after a session, and none holds recorded text: a notice is worded when it is given.
 *
 * - `due`: a notice awaits the session. The recorder takes this mark by emptying it.
 * - `guarded`: the session has a hook that guards calls or prompts.
 * - `stopped`: such a session has ended a turn that the rules have yet to judge.
 */
type Mark = "due" | "guarded" | "stopped";

const markFile = (home: HomePaths, mark: Mark, sessionId: string) => join(home.notices, mark, sessionId);

const toldFile = (home: HomePaths, sessionId: string, findingId: string) =>
  join(home.notices, "told", `${sessionId}.${findingId}`);

/** Whether it was written. A notice is not worth failing an ingest for. */
const write = (file: string, flag: "w" | "wx"): boolean =>
  attempt(() => {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, "\n", { flag, mode: 0o600 });
    return true;
  }) ?? false;

export const setMark = (home: HomePaths, mark: Mark, sessionId: string): void =>
  void write(markFile(home, mark, sessionId), "w");

/** The recorder sets `stopped`, and could make its folder only with a process. */
export function markGuarded(home: HomePaths, sessionId: string): void {
  setMark(home, "guarded", sessionId);
  mkdirSync(join(home.notices, "stopped"), { recursive: true, mode: 0o700 });
}

/** One that was set at `before` or later stays. */
export function clearMark(home: HomePaths, mark: Mark, sessionId: string, before = Infinity): void {
  const file = markFile(home, mark, sessionId);
  if ((statOf(file)?.mtimeMs ?? Infinity) < before) attempt(() => rmSync(file));
}

export const sessionsMarked = (home: HomePaths, mark: Mark): string[] =>
  entriesOf(join(home.notices, mark)).map(({ name }) => name);

export const wasTold = (home: HomePaths, sessionId: string, findingId: string): boolean =>
  statOf(toldFile(home, sessionId, findingId)) !== undefined;

/** True for one caller only, ever: the file outlasts the database. */
export const claimTelling = (home: HomePaths, sessionId: string, findingId: string): boolean =>
  write(toldFile(home, sessionId, findingId), "wx");
