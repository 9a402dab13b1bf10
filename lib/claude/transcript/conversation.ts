import { isNotification } from "@/domain/events/notification";
import { HALT, readHalt, readPermissionReason, readRefusal } from "./hook-answers";
import { noteAbort, readAttachment, readDenial, readFeedback, readSummary, readTimeouts } from "./hook-rows";
import type { Reading, RowObservation } from "./memory";
import { type Attachment, type Block, blocksOf, type Row, resultText, textsOf } from "./row";

/** How long before its row a session's first prompt may have been typed: a slash command runs in between. */
const FIRST_PROMPT_LEAD_MS = 600_000;

const REFUSED_PROMPT = /^UserPromptSubmit operation blocked by hook:\r?\n/;
const ORIGINAL_PROMPT = "\n\nOriginal prompt: ";
/** A system row, or in older clients one of the user's. */
const STOPPED_PROMPT = /^Operation stopped by hook(?:: |$)/;

const onPrompt = { event: "UserPromptSubmit" };

/** What one row says happened, in the words that a hook's payload would have used. */
export function readConversation(reading: Reading): RowObservation[] {
  const { row, memory } = reading;
  if (row.type === "user") return readUser(reading);
  if (row.type === "assistant") return readAssistant(reading);
  if (row.attachment?.type === "goal_status") return readGoal(row.attachment);
  if (row.attachment) {
    const observations = readAttachment(row.attachment, reading);
    return observations.some(({ kind, key }) => kind === "stop.block" && !key)
      ? [...stop(reading), ...observations]
      : observations;
  }
  if (row.subtype === "stop_hook_summary") {
    const halt = row.preventedContinuation && !reading.transcript.agentId ? [HALT] : [];
    return [...stop(reading), ...readSummary(row, stopEvent(reading), memory), ...halt];
  }
  return row.type === "system" ? readNotice(row.content ?? "", reading) : [];
}

/** A `sentinel` only repeats the `/goal` that was typed. */
const readGoal = ({ sentinel, met, failed }: Attachment): RowObservation[] =>
  !sentinel && (met || failed) ? [{ kind: "note.goal", data: { verdict: met ? "met" : "impossible" } }] : [];

function readNotice(text: string, reading: Reading): RowObservation[] {
  if (text.startsWith("A hook blocked the turn from ending"))
    return [{ kind: "stop.override", data: { message: text } }];
  if (STOPPED_PROMPT.test(text))
    return readHalt(onPrompt, text.replace(STOPPED_PROMPT, "") || undefined, reading);
  if (!REFUSED_PROMPT.test(text)) return [];

  // A prompt that is refused has no row of its own.
  const [reason, ...prompt] = text.replace(REFUSED_PROMPT, "").split(ORIGINAL_PROMPT);
  const typed = prompt.length > 0 ? [submission(prompt.join(ORIGINAL_PROMPT), reading)] : [];
  return [...typed, ...readRefusal(onPrompt, reason, reading), HALT];
}

/** What the user typed, if this row is a prompt. */
export function promptOf(row: Row): string | undefined {
  const blocks = blocksOf(row);
  if (row.type !== "user" || row.isMeta || row.isCompactSummary || blocks.some(isResult)) return undefined;
  // Context from an editor comes in blocks before the user's own.
  const text = textsOf(blocks).at(-1);
  if (text === undefined || /^(<(local-command|bash)-|\[Request interrupted)/.test(text)) return undefined;
  if (isNotification(text)) return undefined;

  const name = text.startsWith("<command-") ? tagged(text, "command-name") : undefined;
  return name === undefined ? text : `${name} ${tagged(text, "command-args") ?? ""}`.trim();
}

function readUser(reading: Reading): RowObservation[] {
  const { row, transcript, memory } = reading;
  const blocks = blocksOf(row);
  if (blocks.some(isResult)) return blocks.filter(isResult).flatMap((block) => readResult(block, reading));

  const [text = ""] = textsOf(blocks);
  const block = row.isMeta ? readFeedback(row, text, memory) : undefined;
  if (block) return [...stop(reading), block];
  if (!row.isMeta) noteAbort(memory);
  if (text.startsWith("[Request interrupted")) return [payload(reading, "Interrupt", {})];

  if (!row.isMeta && STOPPED_PROMPT.test(text)) return readNotice(text, reading);

  if (!row.isMeta) memory.open = undefined;
  const prompt = promptOf(row);
  if (prompt === undefined || (transcript.agentId && memory.lastAt)) return [];
  return [submission(prompt, reading)];
}

function submission(prompt: string, reading: Reading): RowObservation {
  const { at, transcript, memory } = reading;
  const kind = transcript.agentId ? "SubagentStart" : "UserPromptSubmit";
  return { ...payload(reading, kind, { prompt }), since: memory.lastAt ?? at - FIRST_PROMPT_LEAD_MS };
}

function readAssistant(reading: Reading): RowObservation[] {
  const { row, at, memory } = reading;
  const blocks = blocksOf(row);
  const text = textsOf(blocks).join("\n") || undefined;
  if (row.isApiErrorMessage)
    return [{ ...payload(reading, "StopFailure", { error: text }), since: memory.lastAt }];
  Object.assign(memory, { repliedAt: at, stopped: false, lastBlock: undefined, open: undefined });

  // A message is written as one row for each of its blocks, and each row repeats its usage.
  const { id, model, usage } = row.message ?? {};
  const tokens =
    (usage?.input_tokens ?? 0) + (usage?.output_tokens ?? 0) + (usage?.cache_creation_input_tokens ?? 0);
  const reply = { kind: "model.reply", key: id && `reply:${id}`, data: { text, model, tokens } };

  const calls = blocks.flatMap(({ type, id, name, input }) => {
    if (type !== "tool_use" || !id) return [];
    memory.calls[id] = { name, input };
    return payload(reading, "PreToolUse", { tool_name: name, tool_input: input, tool_use_id: id });
  });
  return [...readTimeouts(memory), reply, ...calls];
}

function readResult(block: Block, reading: Reading): RowObservation[] {
  const { calls } = reading.memory;
  const id = block.tool_use_id ?? "";
  const call = { tool_name: calls[id]?.name, tool_input: calls[id]?.input, tool_use_id: id };
  delete calls[id];

  if (!block.is_error) {
    const tool_response = reading.row.toolUseResult ?? block.content;
    return [payload(reading, "PostToolUse", { ...call, tool_response })];
  }
  const error = resultText(block);
  if (!error.startsWith("Exit code")) noteAbort(reading.memory, id);
  const failure = payload(reading, "PostToolUseFailure", { ...call, error });
  return readDenial(error, id, reading) ?? [...readPermissionReason(id, error, reading), failure];
}

/** A Stop has no row of its own. Its hooks leave any number, and the first stands for it. */
function stop(reading: Reading): RowObservation[] {
  const { memory } = reading;
  if (memory.stopped) return [];
  memory.stopped = true;
  return [{ ...payload(reading, stopEvent(reading), {}), since: memory.repliedAt }];
}

const stopEvent = ({ transcript }: Reading) => (transcript.agentId ? "SubagentStop" : "Stop");

function payload(
  { row, transcript }: Reading,
  kind: string,
  fields: Record<string, unknown>,
): RowObservation {
  const { sessionId, agentId } = transcript;
  return {
    kind,
    data: {
      session_id: sessionId,
      cwd: row.cwd,
      agent_id: agentId ?? undefined,
      hook_event_name: kind,
      ...fields,
    },
  };
}

const isResult = (block: Block) => block.type === "tool_result";

function tagged(text: string, tag: string): string | undefined {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return start < 0 || end < start ? undefined : text.slice(start + tag.length + 2, end);
}
