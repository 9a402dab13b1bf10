import * as z from "zod";
import { loose } from "@/domain/events/payload";

const text = loose(z.string());
const number = loose(z.number());
const flag = loose(z.boolean());

const blockSchema = z.object({
  type: z.string(),
  text,
  id: text,
  name: text,
  input: z.unknown().optional(),
  tool_use_id: text,
  content: z.unknown().optional(),
  is_error: flag,
});

const attachmentSchema = z.object({
  type: z.string(),
  hookEvent: text,
  hookName: text,
  toolUseID: text,
  command: text,
  stdout: text,
  stderr: text,
  exitCode: number,
  durationMs: number,
  content: loose(z.union([z.string(), z.array(z.string())])),
  message: text,
  decision: text,
  response: loose(
    z.object({ systemMessage: text, hookSpecificOutput: loose(z.object({ additionalContext: text })) }),
  ),
  met: flag,
  failed: flag,
  sentinel: flag,
  timedOut: flag,
  timeoutMs: number,
  blockingError: loose(z.object({ blockingError: text, command: text })),
});

/** The fields that we read, of all types of row. Rows change by version, so none of them is required. */
const rowSchema = z.object({
  type: z.string(),
  subtype: text,
  content: text,
  uuid: text,
  timestamp: text,
  sessionId: text,
  cwd: text,
  version: text,
  gitBranch: text,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  requestSessionId: text,
  forkedFrom: loose(z.object({ sessionId: text })),
  operation: text,
  message: loose(
    z.object({
      id: text,
      model: text,
      content: loose(z.union([z.string(), z.array(blockSchema)])),
      usage: loose(
        z.object({ input_tokens: number, output_tokens: number, cache_creation_input_tokens: number }),
      ),
    }),
  ),
  toolUseResult: z.unknown().optional(),
  attachment: loose(attachmentSchema),
  toolUseID: text,
  hookInfos: loose(z.array(z.object({ command: text, durationMs: number }))),
  hookErrors: loose(z.array(z.string())),
  preventedContinuation: flag,
  totalCostUSD: number,
  customTitle: text,
  aiTitle: text,
});

export type Row = z.infer<typeof rowSchema>;
export type Block = z.infer<typeof blockSchema>;
export type Attachment = z.infer<typeof attachmentSchema>;

const compiledRow = z.compile(rowSchema);

export function parseRow(line: string): Row | undefined {
  // These are most of a transcript's bytes, and repeat what the other rows say.
  if (line.startsWith('{"type":"api-request')) return undefined;
  try {
    return compiledRow.safeParse(JSON.parse(line.trim())).data;
  } catch {
    return undefined;
  }
}

export function blocksOf({ message }: Row): Block[] {
  const content = message?.content ?? [];
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export const textsOf = (blocks: readonly Block[]) => blocks.flatMap((block) => block.text ?? []);

/** A tool result's content is text, or blocks of it. */
export const resultText = ({ content }: Block) =>
  typeof content === "string"
    ? content
    : textsOf(z.array(blockSchema).safeParse(content).data ?? []).join("\n");
