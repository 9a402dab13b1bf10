import { hostname } from "node:os";
import { DiagLogLevel, diag, SpanKind, SpanStatusCode, TraceFlags } from "@opentelemetry/api";
import { type ExportResult, ExportResultCode, millisToHrTime } from "@opentelemetry/core";
import { OTLPTraceExporter as GrpcExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { ZipkinExporter } from "@opentelemetry/exporter-zipkin";
import {
  defaultResource,
  detectResources,
  envDetector,
  type Resource,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import type { ReadableSpan, SpanExporter } from "@opentelemetry/sdk-trace";
import { codeOf, Refusal } from "@/domain/errors";
import { oneLine } from "@/domain/text/format";
import { parseJson } from "@/domain/text/json";
import { type Answer, acceptanceOf, type Failure, watchAnswers } from "./answer";
import type { Destination } from "./destination";
import type { Span, SpanRef } from "./span";

export type Backend = ReturnType<typeof openBackend>;

const exporters = { "http/protobuf": ProtobufExporter, "http/json": JsonExporter, grpc: GrpcExporter };

/** The codes of gRPC that OTLP lets a client try again. */
const passingCodes = ["1", "4", "8", "10", "11", "14", "15"];

/** The official exporter for a destination. It connects at the first `send`. */
export function openBackend({ protocol, url, timeoutMs, secrets }: Destination, version: string) {
  // Only its log tells of a variable that it cannot use, and of a partial success over gRPC.
  let warnings: unknown[][] = [];
  const [warn, ignore] = [(...parts: unknown[]) => void warnings.push(parts), () => {}];
  diag.setLogger({ error: warn, warn, info: ignore, debug: ignore, verbose: ignore }, DiagLogLevel.WARN);

  const hidden = (text: string) =>
    oneLine(secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text));
  const resource = resourceOf(version);
  const scope = { name: "hookscope", version };
  const exporter: SpanExporter =
    protocol === "zipkin"
      ? new ZipkinExporter({ url })
      : new exporters[protocol]({ url, timeoutMillis: timeoutMs });
  if (warnings[0]) throw new Refusal(`An OTEL_ variable cannot be used. ${hidden(warnings[0].join(" "))}`);

  function exportWithin(spans: Span[], limitMs: number): Promise<ExportResult | undefined> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve(undefined), limitMs);
      const readable = spans.map((span) => readableOf(span, resource, scope));
      exporter.export(readable, (result) => {
        clearTimeout(timer);
        resolve(result);
      });
    });
  }

  function answerOf(result: ExportResult | undefined, overHttp: Answer | undefined): Answer {
    if (overHttp) return overHttp;
    if (!result) return { accepted: false, reason: "did not answer in time", passing: true };
    if (result.code === ExportResultCode.SUCCESS) {
      const [, partial] = warnings.find(([text]) => /partial success/i.test(String(text))) ?? [];
      const partialSuccess = parseJson(String(partial)).value;
      return acceptanceOf({ partialSuccess }) ?? { accepted: true, rejected: 0 };
    }
    const code = codeOf(result.error);
    const reason = `could not be reached: ${hidden(result.error?.message || code || "no reason given")}`;
    return { accepted: false, reason, passing: protocol !== "grpc" || passingCodes.includes(code ?? "") };
  }

  return {
    /** `setback` is a failure that the exporter met on its way, and got past by trying again. */
    async send(spans: Span[], limitMs: number): Promise<{ answer: Answer; setback?: Failure }> {
      warnings = [];
      const watcher = watchAnswers();
      // The second lets the exporter end its own attempt, and say why. Zipkin's has no limit.
      const result = await exportWithin(spans, Math.min(timeoutMs + 1000, limitMs));
      const answers = watcher.stop();
      const answer = answerOf(result, answers.pop());
      if (answer.accepted && answer.message) answer.message = hidden(answer.message);
      return { answer, setback: answers.find((earlier) => !earlier.accepted) };
    },
  };
}

function resourceOf(version: string): Resource {
  const given = detectResources({ detectors: [envDetector] });
  // At one bad entry the detector drops them all, and spans would arrive without their team or machine.
  const [, key] = /([^\s,=][^,=]*)/.exec(process.env.OTEL_RESOURCE_ATTRIBUTES ?? "") ?? [];
  const isRead = (name: string) => [name, encodeURIComponent(name)].includes(key?.trim() ?? "");
  if (key && !Object.keys(given.attributes).some(isRead)) {
    throw new Refusal(
      "OTEL_RESOURCE_ATTRIBUTES is not a list of key=value. Percent-encode any comma, = or % in a value, and keep each under 256 characters.",
    );
  }
  const own = { "service.name": "hookscope", "service.version": version, "host.name": hostname() };
  return defaultResource().merge(resourceFromAttributes(own)).merge(given);
}

const contextOf = ({ traceId, spanId }: SpanRef) => ({ traceId, spanId, traceFlags: TraceFlags.SAMPLED });

/** A tracer would make up ids, and sample. These spans have happened already, and go straight to the exporter. */
const readableOf = (
  span: Span,
  resource: Resource,
  instrumentationScope: ReadableSpan["instrumentationScope"],
): ReadableSpan => ({
  name: span.name,
  kind: SpanKind.INTERNAL,
  spanContext: () => contextOf(span),
  parentSpanContext: span.parentId ? contextOf({ traceId: span.traceId, spanId: span.parentId }) : undefined,
  startTime: millisToHrTime(Math.round(span.start)),
  endTime: millisToHrTime(Math.round(span.end)),
  duration: millisToHrTime(Math.round(span.end) - Math.round(span.start)),
  status: span.error ? { code: SpanStatusCode.ERROR, message: span.error } : { code: SpanStatusCode.UNSET },
  attributes: Object.fromEntries(
    Object.entries(span.attributes).flatMap(([key, value]) => (value == null ? [] : [[key, value]])),
  ),
  links: (span.links ?? []).map((link) => ({ context: contextOf(link) })),
  events: [],
  ended: true,
  resource,
  instrumentationScope,
  droppedAttributesCount: 0,
  droppedEventsCount: 0,
  droppedLinksCount: span.droppedLinks ?? 0,
});
