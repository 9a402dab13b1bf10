import { isObject } from "@/domain/text/json";

/** In characters. A longer value is searched by its beginning and its end, where errors are. */
const SEARCH_BOUND = { event: 4000, value: 2000 };

/** Ids, what every payload repeats, and copies of whole files or of what another field has. */
const unsearched =
  /(_id|Id)$|^(id|type|cwd|model|effort|transcript_path|agent_transcript_path|hook_event_name|permission_mode|filePath|originalFile|structuredPatch|oldString|newString|base64)$/;

/** The fields of an event or of a tool's input that no bound applies to: prompts, replies, commands, hooks' answers. */
const searchedWhole = new Set([
  ...["prompt", "command_args", "text", "last_assistant_message", "command"],
  ...["stdout", "stderr", "context", "message", "reason", "stopReason"],
]);

/** The texts that a person might look for. */
export const textsOf = (data: object) => joinValues([], data, false);

/** For data whose fields mean nothing to us: every text and number, after a name. */
export const everyValueOf = (name: string, data: object) => joinValues([name], data, true);

function joinValues(values: string[], data: object, all: boolean): string {
  let room = SEARCH_BOUND.event;

  function add(text: string): void {
    const limit = Math.min(room, SEARCH_BOUND.value);
    const half = Math.ceil(limit / 2);
    values.push(text.length <= limit ? text : `${text.slice(0, half)} … ${text.slice(-half)}`);
    room -= Math.min(text.length, limit) + 1;
  }

  function gather(value: unknown): void {
    if (room <= 0) return;
    if (typeof value === "string" || (all && typeof value === "number")) add(String(value));
    if (typeof value !== "object" || value === null) return;
    for (const key in value) {
      if (room <= 0) return;
      if (all || !unsearched.test(key)) gather((value as Record<string, unknown>)[key]);
    }
  }

  function gatherFields(fields: object): void {
    for (const [key, value] of Object.entries(fields)) {
      if (key === "tool_input" && isObject(value)) gatherFields(value);
      else if (typeof value === "string" && searchedWhole.has(key)) values.push(value);
      else if (!unsearched.test(key)) gather(value);
    }
  }

  (all ? gather : gatherFields)(data);
  return values.filter(Boolean).join("\n | ");
}
