/** What a list shows of an event, so that lists never load payloads. */
export interface Digest {
  /** One line: the prompt, the command, the path, the reason. */
  label: string;
  tool: string | null;
  toolUseId: string | null;
  /** The file that a tool call names. */
  file: string | null;
  failed: boolean;
  durationMs: number | null;
  tokens: number;
}
