import { type ReactNode, useMemo } from "react";
import { FiringView } from "@/components/hooks/firing-view";
import { Link } from "@/components/navigation/link";
import { Named } from "@/components/sessions/named";
import { sessionHref } from "@/components/sessions/session-link";
import { holds } from "@/components/timeline/model/evidence";
import type { Model } from "@/components/timeline/model/model";
import { triggerOf } from "@/components/timeline/model/related";
import { lastBefore, type Row } from "@/components/timeline/model/rows";
import { SHED, SHORTENED } from "@/domain/events/event";
import type { Outline } from "@/domain/events/timeline";
import { type Finding, isHijack } from "@/domain/findings/finding";
import { shortId } from "@/domain/text/format";
import { JsonBlock } from "./json-block";
import { OriginNote } from "./origin-note";
import { asText, type Block, readableOf } from "./readable";
import { RegressionTest } from "./regression-test";
import { TextBlock } from "./text-block";
import { useFirings } from "./use-firings";
import { type FullEvent, useFullEvents } from "./use-full-events";

interface DetailsProps {
  model: Model;
  findings: Finding[];
  row: Row;
  events: FullEvent[];
  hookEvent: string | undefined;
  onSelect(id: number): void;
}

export function Details({ model, findings, row, events, hookEvent, onSelect }: DetailsProps) {
  const { facts, blocks } = useMemo(() => readableOf(events), [events]);
  const trigger = useMemo(() => hookEvent && triggerOf(model, row, hookEvent), [model, row, hookEvent]);
  const { firings, origins, replay, tests } = useFirings(
    events.map(({ id }) => id),
    model.rows.length,
  );
  const loop =
    row.head.kind === "hijack.prevented" ? (
      <ForeignLoop owner={asText(events[0]?.data.owner)} />
    ) : (
      row.head.kind === "stop.block" && loopOf(model, findings, row)
    );
  // What the hooks were asked about comes before them: the prompt, the command or the change.
  const leading = hookEvent ? 0 : 1;
  const listed: [string, ReactNode][] = loop ? [["Loop", loop], ...facts] : facts;

  return (
    <>
      {events.some(({ data }) => SHORTENED in data) && (
        <p role="note" className="rounded bg-warning-soft px-2 py-1 text-warning">
          <b className="font-semibold">Shortened.</b> This event was too large to keep whole: long texts have
          their start and end, and long lists their start.
        </p>
      )}
      {events.some(({ data }) => SHED in data) && (
        <p role="note" className="rounded bg-warning-soft px-2 py-1 text-warning">
          <b className="font-semibold">Content shed.</b> The database was over its size limit, so this event
          has lost its large tool input or output.
        </p>
      )}
      {listed.length > 0 && (
        <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-0.5">
          {listed.map(([name, value]) => (
            <div key={name} className="contents">
              <dt className="max-w-40 truncate text-muted">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ))}
        </dl>
      )}
      {blocks.slice(0, leading).map(textBlock)}
      {origins.map((origin) => (
        <OriginNote key={`${origin.sourceId} ${origin.words}`} origin={origin} />
      ))}
      {firings.map((firing, place) => (
        <FiringView
          key={firing.event}
          // The two ends of a call have the same blind spots.
          firing={place === firings.length - 1 ? firing : { ...firing, caveats: [] }}
          current={row.head.id}
          onSelect={onSelect}
        />
      ))}
      {replay && <TextBlock title="Run it again, in a terminal" text={replay} />}
      {tests.map((test) => (
        <RegressionTest key={test.event} {...test} />
      ))}
      {blocks.slice(leading).map(textBlock)}
      {trigger && events[0]?.data.input === undefined && <HookInput trigger={trigger} />}
      {listed.length + blocks.length === 0 && (
        <p className="text-muted">This event has only the fields that all have. They are under JSON.</p>
      )}
    </>
  );
}

const textBlock = (block: Block) => <TextBlock key={block.title} {...block} />;

/** Whose loop a block may be. Only a finding can say that it is another's. */
function loopOf({ captures, loopRows }: Model, findings: Finding[], { head }: Row): ReactNode {
  const owner = captures.find((capture) => holds(capture, head))?.owner;
  if (owner) return <ForeignLoop owner={owner} />;
  const last = lastBefore(loopRows, head);
  const owns = findings.some((finding) => isHijack(finding) && finding.evidence.includes(head.id));
  return (owns || last?.head.kind === "loop.start") && "This session's own loop was running.";
}

const ForeignLoop = ({ owner }: { owner: string }) => (
  <>
    Not this session's. Its owner is{" "}
    <Link href={sessionHref(owner)} className="text-accent underline">
      session <Named text={shortId(owner)} />
    </Link>
    .
  </>
);

function HookInput({ trigger }: { trigger: Outline }) {
  const events = useFullEvents([trigger]);
  return typeof events === "string" ? null : (
    <JsonBlock title={`Input: the ${trigger.kind} payload`} data={events[0]?.data ?? {}} />
  );
}
