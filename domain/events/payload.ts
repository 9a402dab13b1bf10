import * as z from "zod";

/** A field that the client may leave out, or give another type in a version that we have not met. */
export const loose = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);

const text = loose(z.string());

/** The fields of a hook's payload that hookscope reads. The stored payload keeps all the others. */
export const payloadSchema = z.object({
  cwd: text,
  transcript_path: text,
  agent_id: text,
  agent_type: text,
  prompt: text,
  source: text,
  reason: text,
  trigger: text,
  message: text,
  error: text,
  notification_type: text,
  command_name: text,
  last_assistant_message: text,
  stop_hook_active: loose(z.boolean()),
  tool_name: text,
  tool_use_id: text,
  tool_input: loose(z.record(z.string(), z.unknown())),
  tool_response: z.unknown().optional(),
  duration_ms: loose(z.number()),
});

export type Payload = z.infer<typeof payloadSchema>;

export const fileEditingTools = ["Write", "Edit", "MultiEdit", "NotebookEdit"] as const;

export const isTaskTool = (name: unknown) => name === "TaskCreate" || name === "TaskUpdate";

/** A text argument of a tool call, from the first of `names` that it has. */
export function toolArgument({ tool_input }: Payload, ...names: string[]): string | undefined {
  return names.map((name) => tool_input?.[name]).find((value) => typeof value === "string");
}

export const fileOf = (payload: Payload) => toolArgument(payload, "file_path", "notebook_path");
