import { transcriptPath } from "@/cli/demo/client-files";
import { toolCall } from "./calls";
import type { Chance } from "./chance";
import { prose } from "./text";

export interface Payload extends Record<string, unknown> {
  session_id: string;
  cwd: string;
  hook_event_name: string;
}

const CALLS_A_TURN = 10;
export const EVENTS_A_TURN = 2 + 2 * CALLS_A_TURN;

/** What a session's hooks are given, without end: turns of tool calls, each with `size` characters of code. */
export function* payloadsOf(
  chance: Chance,
  claudeDir: string,
  cwd: string,
  size: number,
): Generator<Payload> {
  const session_id = chance.uuid();
  const head = { session_id, transcript_path: transcriptPath(claudeDir, cwd, session_id), cwd };
  yield { ...head, hook_event_name: "SessionStart", source: "startup" };
  for (;;) {
    const turn = { ...head, prompt_id: chance.uuid(), permission_mode: "default" };
    yield { ...turn, hook_event_name: "UserPromptSubmit", prompt: prose(chance, 200) };
    for (let step = 0; step < CALLS_A_TURN; step++) {
      const { tool_response, ...call } = toolCall(chance, cwd, size);
      yield { ...turn, hook_event_name: "PreToolUse", ...call };
      yield { ...turn, hook_event_name: "PostToolUse", ...call, tool_response };
    }
    yield { ...turn, hook_event_name: "Stop", stop_hook_active: false };
  }
}
