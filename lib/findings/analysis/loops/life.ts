import { unique } from "@/domain/collections";
import type { EventOf } from "@/domain/events/event";
import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import type { Loop } from "@/domain/loops/loop";
import { isOwnLoop } from "@/domain/loops/own-loop";
import { oneLine, relativeTo, shortId } from "@/domain/text/format";
import { isFreeStop } from "@/lib/findings/analysis/turns";
import type { DraftStep } from "@/lib/findings/rule";
import { gist } from "./prompt-text";
import { isRalph, type LoopRun } from "./runs";

/* What the rules of loops all ask of one, and how they all speak of it. */

/** Somebody may write a state file by hand for the next session to run. A second one is a bystander. */
export const driverOf = ({ owner, blocks }: LoopRun) => owner ?? blocks[0]?.sessionId ?? null;

export const folderOf = ({ loop, start }: LoopRun) => loop?.folder ?? start?.event.data.cwd;

/** Known from transcripts alone, a loop that a session starts again and again is one. */
export const identityOf = ({ loop, start }: LoopRun) =>
  loop ? loop.id : [start?.sessionId, gist(start?.text ?? "")].join();

export function promptOf({ loop, start, blocks }: LoopRun): string {
  if (loop) return loop.prompt;
  const [given, fed] = [gist(start?.text ?? ""), blocks[0]?.data.reason];
  return fed !== undefined && (start?.form !== "command" || given === gist(fed)) ? fed : given;
}

/** hookscope took the state file away, so it was there, as last read, until `endedAt`. */
export const wasTakenAway = ({ endReason }: Loop) =>
  ["cancelled", "isolated", "reaped"].includes(endReason ?? "");

/** The Stop at which the loop's hook let go. A scan may learn that a file has gone only days later. */
export function lastStopOf(history: History, run: LoopRun): EventOf<string> | undefined {
  const { loop, blocks, startedAt } = run;
  if (loop && (loop.status === "active" || wasTakenAway(loop))) return undefined;
  const last = blocks.at(-1);
  const span = { from: last?.at ?? startedAt, to: loop?.endedAt ?? undefined };

  const stops = unique([run.owner, last?.sessionId]).flatMap((sessionId) => {
    // Without its transcript, a session's every Stop looks free.
    if (!sessionId || !history.session(sessionId)?.tokens) return [];
    const steps = history.rows(["Stop", "stop.block", "UserPromptSubmit"], { sessionId, ...span });
    for (const [index, { id }] of steps.entries()) {
      const stop = isFreeStop(history, steps, index) ? history.event("Stop", id) : undefined;
      if (stop && !isAstray(run, stop.data.cwd)) return stop;
    }
    return [];
  });
  return stops.sort((a, b) => +a.at - +b.at)[0];
}

/** A plugin's hook looks for its file from the session's working directory. Ours looks in the project. */
export function isAstray(run: LoopRun, cwd: string | undefined): boolean {
  const folder = folderOf(run);
  if (!cwd || !folder || cwd === folder || (run.loop && isOwnLoop(run.loop))) return false;
  // Any other path may be the same folder, through a link.
  return cwd.startsWith(`${folder}/`) || run.start?.event.data.cwd === folder;
}

/** With no state file to ask, a loop runs while its owner lives and has not been let go. Ralph's we would see. */
export const isRunning = (history: History, run: LoopRun): boolean =>
  run.loop
    ? run.loop.status === "active"
    : !isRalph(run) && history.session(run.owner ?? "")?.status === "live" && !lastStopOf(history, run);

/** Opens a sentence. */
export function nameOf(run: LoopRun): string {
  const [owner, prompt] = [driverOf(run), oneLine(promptOf(run), 60)];
  return `The loop${prompt && ` "${prompt}"`}${owner ? ` of session ${shortId(owner)}` : ""}`;
}

export const stateFileOf = ({ folder, path }: Loop) => relativeTo(folder, path);

export function beginning(history: History, { loop, start }: LoopRun): DraftStep {
  if (start) {
    return { text: `${shortId(start.sessionId)} started a loop with ${start.name}.`, event: start.event };
  }
  return { text: `A loop began in ${loop && stateFileOf(loop)}.`, event: loop && history.loopStart(loop) };
}

export const cancelFix = ({ id }: Loop): Fix => ({
  action: "cancel-loop",
  loopId: id,
  label: "Cancel the loop",
  detail: "Its state file is kept in the trash, from where it can be restored.",
});
