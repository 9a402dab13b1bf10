import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import {
  type ApiError,
  isApiError,
  type ModelRequest,
  type Reply,
  replyTo,
  type Script,
  type ToolUse,
} from "./script";

type Content = string | Block[] | undefined;

interface Block {
  type: string;
  text?: string;
  content?: Content;
  is_error?: boolean;
}

/** As much of a request to the Messages API as is read here. */
type Body = {
  model: string;
  messages?: { role: string; content: Content }[];
  tools?: unknown[];
  output_config?: { format?: { schema?: { properties?: { ok?: unknown } } } };
};

/** A server on loopback that speaks the Messages API, and answers from a script. */
export async function startModel(script: Script) {
  const requests: ModelRequest[] = [];

  async function answer(body: Body): Promise<Reply> {
    if (script.verdicts && body.output_config?.format?.schema?.properties?.ok)
      return JSON.stringify(script.verdicts.shift() ?? { ok: true });
    // Titles, summaries of commands and the like come with no tools, and are no part of the conversation.
    if (!body.tools?.length) return "Done.";
    const request = describe(body, requests.length);
    requests.push(request);
    return replyTo(request, script);
  }

  const server = createServer(async (incoming, response) => {
    if (incoming.url?.split("?")[0] !== "/v1/messages") return response.writeHead(404).end();
    const body = (await json(incoming).catch(() => undefined)) as Body | undefined;
    if (!body) return response.destroy(); // The client was killed in mid-request.
    const reply = await answer(body);
    return isApiError(reply) ? refuse(response, reply) : stream(response, body.model, [reply].flat());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

const blocksOf = (content: Content): Block[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

const textIn = (blocks: Block[]) => blocks.flatMap((block) => block.text ?? []).join("\n");

function describe(body: Body, turn: number): ModelRequest {
  const { messages = [] } = body;
  const spoke = messages.findLastIndex(({ role }) => role === "assistant");
  const news = messages.slice(spoke + 1).flatMap(({ content }) => blocksOf(content));
  const toolResults = news
    .filter(({ type }) => type === "tool_result")
    .map(({ content, is_error }) => ({ text: textIn(blocksOf(content)), isError: is_error === true }));
  return { turn, body, text: textIn(news), toolResults };
}

function refuse(response: ServerResponse, { status, error }: ApiError): void {
  response.writeHead(status, { "content-type": "application/json", "x-should-retry": "false" });
  response.end(JSON.stringify({ type: "error", error }));
}

export const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;

function stream(response: ServerResponse, model: string, parts: (string | ToolUse)[]): void {
  const send = (type: string, data = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const usage = { input_tokens: 100, output_tokens: 20 };

  response.writeHead(200, { "content-type": "text/event-stream" });
  send("message_start", {
    message: { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage },
  });
  for (const [index, part] of parts.entries()) {
    const [content_block, delta] =
      typeof part === "string"
        ? [
            { type: "text", text: "" },
            { type: "text_delta", text: part },
          ]
        : [
            { ...part, id: part.id ?? newId("toolu"), input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(part.input) },
          ];
    send("content_block_start", { index, content_block });
    send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  }
  const stop_reason = parts.some((part) => typeof part !== "string") ? "tool_use" : "end_turn";
  send("message_delta", { delta: { stop_reason }, usage });
  send("message_stop");
  response.end();
}
