import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { type ClientRequest, type IncomingMessage, STATUS_CODES } from "node:http";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import * as z from "zod";
import { parseJson } from "@/domain/text/json";
import { attempt } from "@/lib/platform/files";

export interface Acceptance {
  accepted: true;
  /** How many of the spans it will not keep. OTLP forbids sending those again. */
  rejected: number;
  message?: string;
}

export interface Failure {
  accepted: false;
  /** Follows the backend's name: "answered 503 Service Unavailable". */
  reason: string;
  /** Whether the same request may succeed later with nothing changed. */
  passing: boolean;
  retryAfterMs?: number;
  tooLarge?: boolean;
}

export type Answer = Acceptance | Failure;

const partialSchema = z.object({
  rejectedSpans: z.coerce.number().default(0),
  errorMessage: z.string().optional(),
});

const responseSchema = z.object({ partialSuccess: partialSchema.nullish() });

/** Undefined for anything but OTLP's response. */
export function acceptanceOf(response: unknown): Acceptance | undefined {
  const { data } = responseSchema.safeParse(response);
  const partial = data?.partialSuccess;
  return data && { accepted: true, rejected: partial?.rejectedSpans ?? 0, message: partial?.errorMessage };
}

const MAX_BODY_BYTES = 1 << 20;

/**
 * Reads the HTTP answers that this process gets until `stop`. The exporters keep them to themselves, and call a
 * success what is none: a login page, an answer that breaks off and, for Zipkin, a redirect.
 */
export function watchAnswers() {
  const requests: ClientRequest[] = [];
  const responses: { response: IncomingMessage; chunks: Buffer[] }[] = [];

  const onRequest = (message: unknown) => requests.push((message as { request: ClientRequest }).request);
  function onResponse(message: unknown): void {
    const { response } = message as { response: IncomingMessage };
    const chunks: Buffer[] = [];
    let bytes = 0;
    responses.push({ response, chunks });
    response.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_BODY_BYTES) response.destroy();
      else chunks.push(chunk);
    });
  }
  subscribe("http.client.request.start", onRequest);
  subscribe("http.client.response.finish", onResponse);

  return {
    /** Ends any request that is still waiting. There are several answers where the exporter has tried again. */
    stop(): Answer[] {
      unsubscribe("http.client.request.start", onRequest);
      unsubscribe("http.client.response.finish", onResponse);
      const answers = responses.map(({ response, chunks }) => judge(response, Buffer.concat(chunks)));
      for (const request of requests) request.destroy();
      return answers;
    },
  };
}

function judge({ statusCode: status = 0, headers, complete }: IncomingMessage, body: Buffer): Answer {
  if (status >= 300) {
    return {
      accepted: false,
      reason: `answered ${status} ${STATUS_CODES[status] ?? ""}`.trim(),
      passing: [408, 429, 502, 503, 504].includes(status),
      retryAfterMs: delayOf(headers["retry-after"]),
      tooLarge: status === 413,
    };
  }
  if (!complete) return { accepted: false, reason: "broke off its answer", passing: true };
  const isPage = /html/i.test(headers["content-type"] ?? "");
  const acceptance = isPage ? undefined : acceptanceOf(parseBody(body));
  return acceptance ?? { accepted: false, reason: "did not answer as a collector does", passing: false };
}

const parseBody = (body: Buffer): unknown =>
  parseJson(body.toString().trim() || "{}").value ??
  attempt(() => ProtobufTraceSerializer.deserializeResponse(body));

/** `Retry-After` is seconds or a date. */
function delayOf(header = ""): number | undefined {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? ms : undefined;
}
