import { WITHHELD } from "@/domain/cleanup/retention";
import { isCustom, isOwnKind, type OwnKind } from "@/domain/kinds/index";
import { isObject } from "@/domain/text/json";
import { isTaskTool } from "@/lib/claude/tasks/calls";
import type { Memory } from "@/lib/claude/transcript/memory";

/* What metadata-only mode keeps. These are allow-lists: a field that is not named here is dropped. */

type Rule = (value: unknown) => unknown;

/** For what hookscope itself has put together from paths, processes and settings. */
const whole: Rule = (value) => value;
const plain: Rule = (value) => (typeof value === "object" && value !== null ? undefined : value);
const instead =
  (text: string): Rule =>
  (value) =>
    typeof value === "string" ? text : plain(value);
const withheld = instead(WITHHELD);
/** A field that a later client fills with a sentence is no longer safe. */
const word: Rule = (value) => (typeof value === "string" && /^\S{0,200}$/.test(value) ? value : undefined);
const each =
  (rule: Rule): Rule =>
  (value) =>
    Array.isArray(value) ? value.map(rule) : undefined;

/** An object with the `kept` fields as they are, the `ruled` ones as their rules say, and no others. */
function fields(kept: string, ruled: Record<string, Rule> = {}): Rule {
  const rules = [
    ...(kept.match(/\S+/g) ?? []).map((name) => [name, plain] as const),
    ...Object.entries(ruled),
  ];
  return (value) => {
    if (!isObject(value)) return undefined;
    const entries = rules.map(([name, rule]) => [name, rule(value[name])]);
    return Object.fromEntries(entries.filter(([, field]) => field !== undefined));
  };
}

const taskText = { subject: withheld, description: withheld };
const taskInput = fields("", {
  ...taskText,
  taskId: word,
  status: word,
  addBlocks: each(plain),
  addBlockedBy: each(plain),
});

const payloadWith = (more: Record<string, Rule>) =>
  fields("session_id transcript_path cwd hook_event_name agent_id tool_use_id duration_ms stop_hook_active", {
    tool_name: word,
    agent_type: word,
    permission_mode: word,
    notification_type: word,
    ...more,
  });

const anyPayload = payloadWith({});
const taskCall = payloadWith({
  tool_input: taskInput,
  tool_response: fields("success", { task: fields("", { id: word }) }),
});
const payloads = new Map([
  ["SessionStart", payloadWith({ source: word, model: word })],
  ["SessionEnd", payloadWith({ reason: word })],
  ...["Setup", "PreCompact", "PostCompact"].map((kind) => [kind, payloadWith({ trigger: word })] as const),
]);

const loopState = fields("loopId path folder worktree plugin declaredOwner active iteration maxIterations", {
  prompt: withheld,
  cue: withheld,
  completionPromise: withheld,
  damage: withheld,
});
const assignment = fields("name file line lastLine count expands extends variant", { value: withheld });
const SESSION = "project worktree repository branch clientVersion costUsd parentId";

const facts: Record<OwnKind, Rule> = {
  "session.setup": fields("path trigger cwd"),
  "env.export": assignment,
  "env.skipped": assignment,
  // A block's command is read from the front of its reason, and so may be a part of that.
  "stop.block": fields("cwd", { reason: withheld }),
  "stop.override": fields("", { message: withheld }),
  "hijack.prevented": fields("owner plugin stateFile command hookRan statePutBack lapse", {
    prompt: withheld,
    alsoWithheld: withheld,
  }),
  "hook.run": fields(
    "command event outcome exitCode durationMs guardMs timeoutMs via tool toolUseId plugin pluginRoot cwd",
    {
      dropped: fields("cause decision line column field", { reason: instead("a fault") }),
      // That it said something is kept, or a finding would tell of a hook that "said nothing".
      stderr: (text) => text && withheld(text),
      stateBefore: whole,
      stateAfter: whole,
    },
  ),
  "json.rejected": fields("what place line column list", { text: withheld, reason: instead("a fault") }),
  "task.write": fields("list path writer writerSessionId intent restoredFrom", {
    task: fields("id status", { ...taskText, blocks: each(plain), blockedBy: each(plain) }),
  }),
  "settings.change": whole,
  "model.reply": fields("model tokens"),
  "detector.failed": whole,
  "recording.gap": whole,
  "retention.prune": whole,
  "loop.start": loopState,
  "loop.end": fields("loopId path reason iteration"),
  action: fields("action path loopId trashId findingId", { summary: withheld }),
  "note.session": fields(`${SESSION} transcript taskList`),
  "note.process": whole,
  "note.release": whole,
  "note.holders": whole,
  "note.imported-session": fields(`${SESSION} id activity startedAt lastEventAt eventCount tokens`, {
    title: () => null,
  }),
  "note.imported-finding": fields(""),
  "note.halt": fields(""),
  "note.loop": loopState,
  "note.env": fields("", {
    files: each(fields("file bytes partial tornLine", { exports: each(assignment) })),
  }),
  "note.hook-script": whole,
  "note.task": fields("list path"),
};

/** An observation's data without its content. It still has its kind's shape, and a second pass changes nothing. */
export function metadataOf(kind: string, data: object): unknown {
  if (isOwnKind(kind)) return facts[kind](data);
  if (isCustom(kind)) return {};
  const isTaskCall = "tool_name" in data && isTaskTool(data.tool_name);
  return (isTaskCall ? taskCall : (payloads.get(kind) ?? anyPayload))(data);
}

const openCall = fields("name");
const openTaskCall = fields("name", { input: taskInput });

const memoryRule = fields("lastAt repliedAt stopped lastBlock beganAt inheriting", {
  runs: each(fields("of nth ms blocked")),
  cancelled: each(fields("key event firing")),
  noted: fields(`${SESSION} transcript`),
  calls: (calls) =>
    Object.fromEntries(
      Object.entries(calls as Memory["calls"]).map(([id, call]) => [
        id,
        (isTaskTool(call.name) ? openTaskCall : openCall)(call),
      ]),
    ),
});

/** The same for what a transcript's reader remembers. */
export const metadataOfMemory = (memory: Memory): unknown => memoryRule(memory);
