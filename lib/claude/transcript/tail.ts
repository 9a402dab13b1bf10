import { closeSync, openSync, readSync } from "node:fs";
import { isObject, parseJson } from "@/domain/text/json";
import { statOf } from "@/lib/platform/files";

/* The end of a transcript, for a hook: it cannot afford the whole file, or zod. */

export interface Message {
  role: "user" | "assistant";
  id: unknown;
  at: number;
  /** Written by the client, as a slash command's expansion is. */
  isMeta: boolean;
  blocks: Record<string, unknown>[];
}

const TAIL_BYTES = 4_000_000;

/** The last rows of the session's own conversation, oldest first. */
export function lastMessages(path: unknown): Message[] {
  if (typeof path !== "string") return [];
  return tailOf(path)
    .split("\n")
    .filter((line) => /"type": ?"(user|assistant)"/.test(line))
    .flatMap((line) => {
      const row = parseJson(line).value;
      if (!isObject(row) || !isObject(row.message) || row.isSidechain) return [];
      if (row.type !== "user" && row.type !== "assistant") return [];
      const { id, content } = row.message;
      const blocks = Array.isArray(content) ? content.filter(isObject) : [{ type: "text", text: content }];
      return { role: row.type, id, at: Date.parse(String(row.timestamp)), isMeta: !!row.isMeta, blocks };
    });
}

export const textIn = ({ blocks }: Message) =>
  blocks.flatMap(({ text }) => (typeof text === "string" ? text : [])).join("\n");

const FLUSH = { tries: 30, everyMs: 50 };

/** The model's last message. Rows are flushed late, so this waits a little for one written after `since`. */
export function lastReply(path: unknown, since: Date): string {
  for (let tries = 1; ; tries++) {
    const messages = lastMessages(path);
    const last = messages.at(-1);
    const isReply = last?.role === "assistant" && !last.blocks.some(({ type }) => type === "tool_use");
    if (isReply && ((last.at >= since.getTime() && textIn(last) !== "") || tries === FLUSH.tries)) {
      const rows = last.id ? messages.filter(({ id }) => id === last.id) : [last];
      return rows.map(textIn).join("\n");
    }
    if (tries === FLUSH.tries) return "";
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FLUSH.everyMs);
  }
}

/** What the session's commands printed: the Bash tool's, a slash command's, and those typed after `!`. */
export function commandOutputs(messages: readonly Message[]): string[] {
  const calls = messages.flatMap(({ blocks }) => blocks.filter(({ type }) => type === "tool_use"));
  const otherTools = new Set(calls.filter(({ name }) => name !== "Bash").map(({ id }) => id));
  return messages
    .filter(({ role }) => role === "user")
    .flatMap((message) => {
      const text = textIn(message);
      const results = message.blocks
        .filter(({ type, tool_use_id }) => type === "tool_result" && !otherTools.has(tool_use_id))
        .map(({ content }) => JSON.stringify(content ?? ""));
      return message.isMeta || text.startsWith("<bash-stdout>") ? [text, ...results] : results;
    });
}

/** The commands of the hooks that the last rows tell of. */
export function hooksNamedSince(path: string | null, since: Date): string[] {
  return tailOf(path ?? "")
    .split("\n")
    .filter((line) => /"hookInfos"|"hookEvent"/.test(line))
    .flatMap((line) => {
      const row = parseJson(line).value;
      if (!isObject(row) || Date.parse(String(row.timestamp)) < +since) return [];
      return [row.hookInfos, row.attachment].flat().filter(isObject);
    })
    .flatMap(({ command }) => (typeof command === "string" ? command : []));
}

function tailOf(path: string): string {
  const stat = statOf(path);
  if (!stat?.isFile()) return "";
  const buffer = Buffer.alloc(Math.min(stat.size, TAIL_BYTES));
  const file = openSync(path, "r");
  try {
    return buffer.toString("utf8", 0, readSync(file, buffer, { position: stat.size - buffer.length }));
  } finally {
    closeSync(file);
  }
}
