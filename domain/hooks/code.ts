import * as z from "zod";

/** Something that a hook reads, and that the client never gives it. */
const misreadSchema = z.object({
  kind: z.enum(["variable", "argument", "placeholder", "field"]),
  /** As its author knows it: `$CLAUDE_TOOL_INPUT`, `$1`, `{{file}}`, `.toolInput`. */
  name: z.string(),
  /** The field of the payload that was meant, such as `tool_input.command`. Its event may not have that either. */
  meant: z.string().optional(),
  /** Absent when it stands in the hook's command. */
  script: z.object({ path: z.string(), line: z.number() }).optional(),
});

/** What reading a hook's command and its scripts has shown. It holds names and places, and none of their text. */
export const hookCodeSchema = z.object({
  misreads: z.array(misreadSchema),
  /** It starts Claude Code with hooks on: under some condition, or at every run. */
  startsClient: z.enum(["maybe", "always"]).optional(),
});

export type Misread = z.infer<typeof misreadSchema>;
export type HookCode = z.infer<typeof hookCodeSchema>;
