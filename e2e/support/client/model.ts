import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { replyTo } from "./script";

/** A server on loopback that speaks the Messages API, and answers from a script (see script.ts). */
export async function startModel(script) {
  const requests = [];

  async function answer(body) {
    if (script.verdicts && body.output_config?.format?.schema?.properties?.ok)
      return JSON.stringify(script.verdicts.shift());
    // Titles, summaries of commands and the like come with no tools, and are no part of the conversation.
    if (!body.tools?.length) return "Done.";
    const request = describe(body, requests.length);
    requests.push(request);
    return replyTo(request, script);
  }

  const server = createServer(async (incoming, response) => {
    if (incoming.url.split("?")[0] !== "/v1/messages") return response.writeHead(404).end();
    const body = await json(incoming).catch(() => undefined);
    if (!body) return response.destroy(); // The client was killed in mid-request.
    const reply = await answer(body);
    if (reply.error) refuse(response, reply);
    else stream(response, body.model, [reply].flat());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

const blocksOf = (content) =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

const textOf = (blocks) => blocks.flatMap((block) => block.text ?? []).join("\n");

/** `text` and `toolResults` are what the model has been told since it last spoke. */
function describe(body, turn) {
  const spoke = body.messages.findLastIndex(({ role }) => role === "assistant");
  const news = body.messages.slice(spoke + 1).flatMap(({ content }) => blocksOf(content));
  const toolResults = news
    .filter(({ type }) => type === "tool_result")
    .map(({ content, is_error }) => ({ text: textOf(blocksOf(content)), isError: is_error === true }));
  return { turn, body, text: textOf(news), toolResults };
}

function refuse(response, { status, error }) {
  response.writeHead(status, { "content-type": "application/json", "x-should-retry": "false" });
  response.end(JSON.stringify({ type: "error", error }));
}

const newId = (prefix) => `${prefix}_${randomUUID().replaceAll("-", "")}`;

function stream(response, model, parts) {
  const send = (type, data = {}) =>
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
            { ...part, id: newId("toolu"), input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(part.input) },
          ];
    send("content_block_start", { index, content_block });
    send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  }
  const stop_reason = parts.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  send("message_delta", { delta: { stop_reason }, usage });
  send("message_stop");
  response.end();
}
