import { existsSync, renameSync, unlinkSync } from "node:fs";
import { messageOf } from "@/domain/errors";
import { isOwnLoop, keepsPromise } from "@/domain/loops/own-loop";
import {
  claimTicket,
  ownLoopPath,
  removeOwnLoop,
  setLoopField,
  startObservation,
  unlessMissing,
} from "@/lib/claude/loops/own-loop";
import { findLoopFiles, type LoopFile, readLoopFile } from "@/lib/claude/loops/state";
import { isSafeId } from "@/lib/claude/paths";
import { projectRoot } from "@/lib/claude/sessions/project-root";
import { ownCommand } from "@/lib/claude/settings/own-entries";
import { commandOutputs, lastMessages, lastReply } from "@/lib/claude/transcript/tail";
import { releaseFile } from "@/lib/home/releases";
import { statOf } from "@/lib/platform/files";
import type { Handler, Hook } from "./hook";

interface StopAnswer {
  decision?: "block";
  reason?: string;
  systemMessage?: string;
  continue?: false;
  stopReason?: string;
}

const projectOf = ({ claude, env, sessionId, payload }: Hook) =>
  projectRoot(claude, env, sessionId, String(payload.cwd ?? process.cwd()));

export const claimAfterCommand: Handler = (hook) => {
  const { tool_name, tool_response = "" } = hook.payload;
  if (tool_name === "Bash") claim(hook, () => [JSON.stringify(tool_response)]);
};

/** For commands that are no tool calls, and so have no PostToolUse. */
export const claimFromTranscript: Handler = (hook) =>
  claim(hook, () => commandOutputs(lastMessages(hook.payload.transcript_path)));

function claim(hook: Hook, outputsOf: () => string[]): void {
  const { sessionId, env, log } = hook;
  const project = projectOf(hook);
  const path = ownLoopPath(project, sessionId);
  if (!isSafeId(sessionId) || statOf(path)) return;

  const unclaimed = findLoopFiles(project).filter((loop) => isOwnLoop(loop) && loop.declaredOwner === null);
  const outputs = unclaimed.length > 0 ? outputsOf() : [];
  const loop = unclaimed.find(({ loopId }) => outputs.some((text) => text.includes(claimTicket(loopId))));
  if (!loop || !unlessMissing(() => renameSync(loop.path, path))) return;
  setLoopField(path, "session_id", sessionId);
  log(startObservation({ ...loop, path, declaredOwner: sessionId }, env));
}

export const answerStop: Handler = (hook) => {
  if (!isSafeId(hook.sessionId)) return;
  const answer = release(hook) ?? drive(hook);
  if (answer) process.stdout.write(`${JSON.stringify(answer)}\n`);
};

function release({ claude, sessionId, log }: Hook): StopAnswer | undefined {
  if (!unlessMissing(() => unlinkSync(releaseFile(claude.scripts, sessionId)))) return undefined;
  const summary = "hookscope released this session, whichever hook was holding it.";
  log({ kind: "action", data: { action: "released", summary } });
  return { continue: false, stopReason: summary };
}

function drive(hook: Hook): StopAnswer | undefined {
  const loop = readLoopFile(ownLoopPath(projectOf(hook), hook.sessionId));
  if (!loop?.active) return undefined;
  if (loop.damage) return giveUp(loop, loop.damage);
  try {
    const reason = endOf(hook, loop);
    return reason ? end(hook, loop, reason) : goOn(hook, loop);
  } catch (error) {
    return giveUp(loop, messageOf(error));
  }
}

const giveUp = ({ path }: LoopFile, why: string): StopAnswer => ({
  systemMessage: `hookscope let this session stop, because its loop's state is damaged: ${why}. Mend ${path}, or run /hookscope:cancel.`,
});

function endOf({ payload }: Hook, loop: LoopFile): "promise" | "limit" | undefined {
  const { completionPromise, iteration, maxIterations, modifiedAt } = loop;
  if (completionPromise !== null) {
    const { last_assistant_message: given, transcript_path } = payload;
    const reply = typeof given === "string" ? given : lastReply(transcript_path, modifiedAt);
    if (keepsPromise(reply, completionPromise)) return "promise";
  }
  return maxIterations && Number(iteration) >= maxIterations ? "limit" : undefined;
}

function end({ log }: Hook, loop: LoopFile, reason: "promise" | "limit"): StopAnswer | undefined {
  const { loopId, path, iteration } = loop;
  if (!removeOwnLoop(path)) return undefined;
  log({ kind: "loop.end", data: { loopId, path, reason, iteration } });
  const why = reason === "promise" ? "its promise was kept" : "that was its limit";
  return { systemMessage: `hookscope: the loop ended at iteration ${iteration}: ${why}.` };
}

function goOn({ payload, log }: Hook, loop: LoopFile): StopAnswer | undefined {
  const { path, prompt, maxIterations, completionPromise } = loop;
  const iteration = Number(loop.iteration) + 1;
  if (!setLoopField(path, "iteration", iteration) || !existsSync(path)) return undefined;

  // The transcript tells of this block too, but an old client's does not say whose it was.
  const cwd = typeof payload.cwd === "string" ? payload.cwd : undefined;
  log({ kind: "stop.block", data: { reason: prompt, command: ownCommand("Stop"), cwd } });
  const count = maxIterations ? `${iteration} of ${maxIterations}` : iteration;
  const promise = completionPromise === null ? "" : `<promise>${completionPromise}</promise> or `;
  return {
    decision: "block",
    reason: prompt,
    systemMessage: `hookscope: loop iteration ${count}. To end it: ${promise}/hookscope:cancel`,
  };
}
