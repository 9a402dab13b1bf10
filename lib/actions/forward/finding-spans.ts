import { hostname } from "node:os";
import { type Finding, isForeign, isHijack } from "@/domain/findings/finding";
import { nameOfRun } from "@/domain/hooks/firing";
import { eventSpans, type SpanSource, spanKinds } from "./event-spans";
import { contentOf, rootRef, type Span, type SpanRef } from "./span";

const MAX_LINKS = 32;

/**
 * A finding is a trace, and each state of it a span: a backend cannot change a span, and a search of this week must
 * find what began last month. Two machines can have a finding of one id, such as a flaw in a shared settings file.
 */
export const findingRef = (
  home: string,
  { id, status, count }: Pick<Finding, "id" | "status" | "count">,
): SpanRef => ({
  traceId: rootRef(home, hostname(), id).traceId,
  spanId: rootRef(home, hostname(), id, status, count).spanId,
});

/** A finding's span, after those of its evidence that is sent in no other way. */
export function findingSpans(source: SpanSource, finding: Finding): Span[] {
  const { reader, home, content } = source;
  const { draftOf } = eventSpans(source);
  const { evidence: all, kind, sessionIds, lastAt } = finding;
  const ids = all.length > MAX_LINKS ? [...all.slice(0, MAX_LINKS / 2), ...all.slice(-MAX_LINKS / 2)] : all;
  const events = ids.flatMap((id) => reader.event(id) ?? []);
  const evidence = events.map((event) => ({ kind: event.kind, span: draftOf(event).span }));
  const links = [
    ...new Map(evidence.map(({ span: { traceId, spanId } }) => [spanId, { traceId, spanId }])).values(),
  ];

  const parties = isHijack(finding) || isForeign(finding) ? finding : undefined;
  // The command of a hook that blocked a Stop is read from the front of its reason, and so may be a part of that.
  const mayQuote = parties !== undefined || events.some((event) => event.kind === "stop.block");
  const command = (content || !mayQuote ? finding.hook : undefined) ?? undefined;

  const span = {
    ...findingRef(home, finding),
    name: `finding ${kind}`,
    start: +lastAt,
    end: +lastAt,
    error: finding.title ?? kind,
    links,
    droppedLinks: all.length - ids.length,
    attributes: {
      "session.id": parties?.victim ?? sessionIds.at(-1),
      "error.type": kind,
      "hookscope.project": finding.project,
      "hookscope.finding.id": finding.id,
      "hookscope.finding.kind": kind,
      "hookscope.finding.severity": finding.severity,
      "hookscope.finding.status": finding.status,
      "hookscope.finding.count": finding.count,
      "hookscope.finding.first_at": finding.firstAt.toISOString(),
      "hookscope.finding.sessions": sessionIds.length > 0 ? sessionIds.slice(-MAX_LINKS) : undefined,
      // Zipkin has no links.
      "hookscope.finding.evidence": links.map(({ traceId, spanId }) => `${traceId}-${spanId}`),
      "hookscope.hook.name": command && nameOfRun({ command, event: "" }),
      "hookscope.hook.command": command,
      ...(content && contentOf({ "hookscope.finding.summary": finding.summary })),
    },
  };
  return [...evidence.filter((each) => !spanKinds.includes(each.kind)).map((each) => each.span), span];
}
