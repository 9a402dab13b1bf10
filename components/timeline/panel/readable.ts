import { unique } from "@/domain/collections";
import { diffOfCall } from "@/domain/events/change";
import { SHED, SHORTENED } from "@/domain/events/event";
import type { HookRun } from "@/domain/hooks/run";
import { formatDuration, relativeTo } from "@/domain/text/format";

export interface Block {
  title: string;
  text: string;
  form?: "prose" | "diff" | "error";
}

/** Short values as a list, and long ones as blocks under it. */
export interface Readable {
  facts: [name: string, value: string][];
  blocks: Block[];
}

type Data = Record<string, unknown>;

const isData = (value: unknown): value is Data =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const asData = (value: unknown): Data => (isData(value) ? value : {});
export const asText = (value: unknown) =>
  typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");

/** Every payload repeats these. They are in the JSON. */
const routine = new Set([
  SHED,
  SHORTENED,
  "session_id",
  "transcript_path",
  "cwd",
  "hook_event_name",
  "permission_mode",
  "prompt_id",
  "tool_name",
  "tool_use_id",
  "toolUseId",
  "durationMs",
  "duration_ms",
]);

/** Fields that are a block however short they are. */
const blockFields = new Map<string, Omit<Block, "text">>([
  ["prompt", { title: "Prompt", form: "prose" }],
  ["message", { title: "Message", form: "prose" }],
  ["last_assistant_message", { title: "Last reply", form: "prose" }],
  ["text", { title: "Text", form: "prose" }],
  ["summary", { title: "Summary", form: "prose" }],
  ["command", { title: "Command" }],
  ["stdout", { title: "Output" }],
  ["stderr", { title: "Standard error", form: "error" }],
  ["error", { title: "Error", form: "error" }],
]);

/** `exitCode` and `exit_code` are both "Exit code". */
const nameOf = (field: string) =>
  field
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase()
    .replace(/^./, (first) => first.toUpperCase());

function fieldsOf(data: Data): Readable {
  const readable: Readable = { facts: [], blocks: [] };
  for (const [field, value] of Object.entries(data)) {
    const text = value === null ? "" : asText(value);
    if (routine.has(field) || ["", "[]", "{}"].includes(text)) continue;
    const block = blockFields.get(field);
    if (block || text.length > 160 || text.includes("\n"))
      readable.blocks.push({ title: nameOf(field), ...block, text });
    else readable.facts.push([nameOf(field), text]);
  }
  return readable;
}

/** Of an image or another file, the log has a line with its type and size where the body was. */
function textOfBlock({ type, text, data, source, resource }: Data): unknown {
  if (type === "image" || type === "audio" || type === "document") return data ?? asData(source).data;
  return text ?? asData(resource).text ?? asData(resource).blob;
}

/** Subagents and MCP tools answer in blocks. */
function spoken(content: unknown): string | undefined {
  const texts = Array.isArray(content) ? content.map(asData).map(textOfBlock) : [content];
  return texts.every((text) => typeof text === "string") ? texts.join("\n") : undefined;
}

function ofCall({ tool_name, tool_input, tool_response, error, cwd }: Data): Readable {
  const [input, response] = [asData(tool_input), asData(tool_response)];
  const change = diffOfCall({ tool_name, tool_input, tool_response });
  if (change !== undefined) {
    const { facts, blocks } = fieldsOf({ file: relativeTo(asText(cwd), asText(input.file_path)), error });
    return { facts, blocks: [{ title: "Change", text: change, form: "diff" }, ...blocks] };
  }
  const file = asData(response.file);
  const {
    stdout = file.content ?? file.base64 ?? spoken(response.content ?? tool_response) ?? tool_response,
    stderr,
  } = response;
  return fieldsOf({ ...input, stdout, stderr, error });
}

/** Only the tap keeps an input. It is shown as it came when it does not parse, as after shortening. */
function ofTappedRun(run: HookRun): Readable {
  const {
    input = "",
    inputRedacted,
    shortened,
    env = {},
    stateBefore = [],
    stateAfter,
    cwd,
    pluginRoot,
    guardMs,
    ...rest
  } = run;
  const loopGuard = guardMs === undefined ? undefined : `${formatDuration(guardMs)} more, spent by hookscope`;
  const { facts, blocks } = fieldsOf({
    ...rest,
    loopGuard,
    directory: cwd,
    onlyTheStartOf: shortened?.join(", "),
  });
  const stateOf = (state: HookRun["stateAfter"], path: string) => {
    const file = state?.find((one) => one.path === path);
    if (!file) return state ? "absent" : "unknown";
    return file.iteration === null ? "present" : `iteration ${file.iteration}`;
  };
  const states = unique([...stateBefore, ...(stateAfter ?? [])].map(({ path }) => path)).map((path) => {
    const [before, after] = [stateOf(stateBefore, path), stateOf(stateAfter, path)];
    return `${relativeTo(cwd, path)}: ${before === after ? `${before}, unchanged` : `${before} → ${after}`}`;
  });
  const more = [
    { title: inputRedacted ? "Input, less its secrets" : "Input", text: indented(input) },
    {
      title: "Variables",
      text: Object.entries(env)
        .map((pair) => pair.join("="))
        .join("\n"),
    },
  ];
  if (states.length > 0) facts.push(["Loop state", states.join("; ")]);
  return { facts, blocks: [...blocks, ...more.filter(({ text }) => text)] };
}

function indented(json: string): string {
  try {
    return asText(JSON.parse(json));
  } catch {
    return json;
  }
}

const ofSetUp = (steps: { kind: string; data: Data }[]): Readable => ({
  facts: steps.map(({ kind, data }) =>
    kind === "env.export" ? [asText(data.name), asText(data.value)] : ["Folder", asText(data.path)],
  ),
  blocks: [],
});

/** The data of a row's events, for a person. A kind that we do not know shows its fields as they are. */
export function readableOf(events: { kind: string; data: Data }[]): Readable {
  const data: Data = Object.assign({}, ...events.map((event) => event.data));
  if (data.tool_input !== undefined) return ofCall(data);
  if (events.length > 1 && events.some(({ kind }) => kind === "env.export")) return ofSetUp(events);
  if (events[0]?.kind === "hook.run" && data.input !== undefined) return ofTappedRun(data as HookRun);
  if (events[0]?.kind === "hijack.prevented") {
    const { plugin, stateFile, command, hookRan, statePutBack, alsoWithheld, prompt } = data;
    const hook = hookRan ? { hook: command, statePutBack } : { hookNotRun: command };
    return fieldsOf({ plugin, stateFile, ...hook, alsoWithheld, prompt });
  }
  if (events[0]?.kind !== "stop.block") return fieldsOf(data);
  const { facts, blocks } = fieldsOf({ hook: data.command });
  return { facts, blocks: [{ title: "Reason", text: asText(data.reason), form: "prose" }, ...blocks] };
}
