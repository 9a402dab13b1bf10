import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { HookOutput } from "@/domain/loops/guard";
import { hashId } from "@/domain/text/hash";
import type { HomePaths } from "./paths";

/*
 * What hooks/guard.sh and its referee share, in `guard/`:
 *
 *     verdicts/<verdict>   empty: this text of this file is no loop of this hook's
 *     turns/<turn>         held by the one run of a hook that may use a state file: its copy's path, then the file's
 *     runs/<tap's pid>-<time>/
 *       loops              "<counts> <turn> <verdict> <path>" for each file that may be a loop's
 *       <turn>             a copy of that file from before the hook began
 *       waits              another run had the turn, and the hook waits for the ruling `run` or `skip`
 *       rulings            a pipe from the referee. Its last line is `pass`, or the exit code to give
 *       referee, hook      their pids
 *       out, err           the hook's streams, which the referee may rewrite
 *       status             the hook's exit code; or `quiet`, if it said and changed nothing and the shell has gone on
 *       yield              the owner is waiting for this run's turn
 *
 * The mod's referee takes turns here too. Its run is named after its own pid, and has only copies and `yield`.
 */

export const guardFolder = ({ root }: HomePaths, part: "verdicts" | "turns" | "runs") =>
  join(root, "guard", part);

/** A file that may be a loop's, by its paths. */
export interface Candidate {
  path: string;
  copy: string;
  turn: string;
  verdict: string;
}

export function candidatesOf(home: HomePaths, run: string): Candidate[] {
  const lines = readFileSync(join(run, "loops"), "utf8").matchAll(/^\d (\d+) (\S+) (.+)$/gm);
  return Array.from(lines, ([, turn = "", verdict = "", path = ""]) => ({
    path,
    copy: join(run, turn),
    turn: join(guardFolder(home, "turns"), turn),
    verdict: join(guardFolder(home, "verdicts"), verdict),
  }));
}

/** The mod has all of a Stop's hooks at once, so its turn is at the file whichever hook uses it. */
export function candidateOfMod(home: HomePaths, run: string, path: string): Candidate {
  const name = hashId(path);
  const [turn, verdict] = [join(guardFolder(home, "turns"), name), join(guardFolder(home, "verdicts"), name)];
  return { path, copy: join(run, name), turn, verdict };
}

export const tapPidOf = (run: string) => Number.parseInt(basename(run), 10);

export const beginningOf = (run: string) => statSync(join(run, "loops")).mtimeMs;

/** Runs end, and take their files with them, at any moment. */
export function noteOf(folder: string, name: string): string | undefined {
  try {
    return readFileSync(join(folder, name), "utf8") || undefined;
  } catch {
    return undefined;
  }
}

export function holderOf(turn: string): { run: string; path: string } | undefined {
  const [copy, path] = noteOf(dirname(turn), basename(turn))?.split("\n") ?? [];
  return copy && path ? { run: dirname(copy), path } : undefined;
}

export const outputOf = (run: string, exitCode: number): HookOutput => ({
  exitCode,
  stdout: noteOf(run, "out") ?? "",
  stderr: noteOf(run, "err") ?? "",
});

/** In place, since the shell has both open. */
export function rewriteOutput(run: string, { stdout, stderr }: HookOutput): void {
  writeFileSync(join(run, "out"), stdout);
  writeFileSync(join(run, "err"), stderr);
}

export const removeRun = (run: string) => rmSync(run, { recursive: true, force: true, maxRetries: 3 });
