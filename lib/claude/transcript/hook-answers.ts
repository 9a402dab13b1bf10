import { CONTEXT_LIMIT } from "@/domain/hooks/effect";
import type { HookRun } from "@/domain/hooks/run";
import { hashId } from "@/domain/text/hash";
import { isObject, parseJson } from "@/domain/text/json";
import { measureContext } from "@/lib/claude/dispatch/measure";
import type { Reading, RowObservation } from "./memory";
import { previewIn, wholeTextOf } from "./preview";
import { refusalOf } from "./refusal";

/*
 * The client gives each part of an answer a row of its own, which names no hook. It belongs to the run whose
 * output has it. Where that output is not shown, it belongs with the row before it, if it can follow that one.
 */

/** In the order of their rows. */
const parts = ["block", "message", "context", "permission", "ending"] as const;

type Part = (typeof parts)[number];

/** The firing that a row tells of. */
export type Firing = Pick<HookRun, "event" | "tool" | "subject" | "toolUseId">;

/** More than the answers of the firings whose rows can be mixed. */
const EXPECTED_KEPT = 64;

const markOf = (event: string, part: Part, text: string) => hashId(event, part, text.trim().slice(0, 200));

/** hookscope's slash commands and loops answer through the recorder, whose runs are not recorded. */
const isOurs = (text: string) => /^hookscope[: ]/.test(text);

export const HALT: RowObservation = { kind: "note.halt", data: {} };

/** Notes what the rows after a run's own may repeat of it, or add to it. */
export function expectParts(run: HookRun, key: string | undefined, { memory }: Reading): void {
  const { event, command, toolUseId, outcome, exitCode, stdout } = run;
  memory.open =
    key && outcome === "blocked" && exitCode === undefined ? { key, event, toolUseId, part: 0 } : undefined;

  const answer = stdout?.trimStart().startsWith("{") && !run.via && parseJson(stdout).value;
  if (!isObject(answer) || run.dropped) return;
  const texts = {
    context: isObject(answer.hookSpecificOutput) && answer.hookSpecificOutput.additionalContext,
    message: answer.systemMessage,
    ending: answer.continue === false && "",
  };
  const added = (["context", "message", "ending"] as const).flatMap((part) => {
    const text = texts[part];
    return typeof text === "string" ? { mark: markOf(event, part, text), key, command } : [];
  });
  memory.expected = [...(memory.expected ?? []), ...added].slice(-EXPECTED_KEPT);
}

function takeExpected(event: string, part: Part, text: string, { memory: { expected = [] } }: Reading) {
  const wanted = markOf(event, part, text);
  const index = expected.findIndex(({ mark }) => mark === wanted);
  return index < 0 ? undefined : expected.splice(index, 1)[0];
}

/** A part of an answer whose output no row shows. */
function observePart(firing: Firing, part: Part, answer: Partial<HookRun>, reading: Reading): RowObservation {
  const { row, memory } = reading;
  const { open } = memory;
  const { event, toolUseId } = firing;
  const place = parts.indexOf(part);
  const follows = open?.event === event && open.toolUseId === toolUseId && open.part < place;
  const key = follows ? open.key : `run:${hashId(row.uuid ?? row.timestamp, open?.key)}`;
  memory.open = { key, event, toolUseId, part: place, denied: answer.permission === "deny" };
  return { kind: "hook.run", key, data: { ...firing, ...answer } };
}

/** One text that the model was given. On a Stop it keeps the turn going, as a block does. */
export function readContext(firing: Firing, given: string, reading: Reading): RowObservation[] {
  const { event } = firing;
  const preview = previewIn(given);
  const opening = preview?.start ?? given;
  if (!opening.trim() || isOurs(opening)) return [];

  const known = takeExpected(event, "context", opening, reading);
  const isStop = event.endsWith("Stop");
  const whole = preview && (isStop || !known) ? wholeTextOf(preview, reading.transcript) : undefined;
  const context = whole ?? opening;
  const contextCut = preview !== undefined;

  const observations: RowObservation[] = [];
  if (!known) {
    const size = preview && whole === undefined && { contextChars: preview.chars };
    const answer = { context, ...measureContext(context), ...size, contextCut };
    observations.push(observePart(firing, "context", answer, reading));
  } else if (known.key && (contextCut || given.length > CONTEXT_LIMIT)) {
    observations.push({ kind: "hook.run", key: known.key, data: { event, contextCut } });
  }
  if (isStop) {
    const data = { reason: context.trim(), command: known?.command, cwd: reading.row.cwd };
    observations.push({ kind: "stop.block", since: reading.memory.repliedAt, data });
  }
  return observations;
}

export function readMessage(firing: Firing, shown: string, reading: Reading): RowObservation[] {
  const message = previewIn(shown)?.start ?? shown;
  if (isOurs(message) || takeExpected(firing.event, "message", message, reading)) return [];
  return [observePart(firing, "message", { message }, reading)];
}

/** A hook answered `continue: false`. */
export function readHalt(firing: Firing, stopReason: string | undefined, reading: Reading): RowObservation[] {
  const halt = reading.transcript.agentId ? [] : [HALT];
  if (takeExpected(firing.event, "ending", "", reading)) return halt;
  return [observePart(firing, "ending", { halted: true, stopReason }, reading), ...halt];
}

export function readPermission(firing: Firing, decision: string, reading: Reading): RowObservation[] {
  if (decision !== "allow" && decision !== "deny") return [];
  const refusal = decision === "deny" && ({ outcome: "blocked" } as const);
  return [observePart(firing, "permission", { permission: decision, ...refusal }, reading)];
}

/** A prompt or a tool call that a hook refused. `text` is missing where the client gives no reason. */
export function readRefusal(firing: Firing, text: string | undefined, reading: Reading): RowObservation[] {
  if (text !== undefined && isOurs(text)) return [];
  const refusal: Partial<HookRun> = text === undefined ? { outcome: "blocked" } : refusalOf(text);
  // After an exit 2 the client reads no answer, so the row before is another hook's.
  if (refusal.command !== undefined) reading.memory.open = undefined;
  return [observePart(firing, "ending", refusal, reading)];
}

/** The error of a call whose permission a hook has just denied is that hook's reason. */
export function readPermissionReason(toolUseId: string, text: string, reading: Reading): RowObservation[] {
  const { open } = reading.memory;
  const isDecided = open?.toolUseId === toolUseId && open.denied;
  return isDecided ? [{ kind: "hook.run", key: open.key, data: { event: open.event, stdout: text } }] : [];
}
