import { Tabs } from "@base-ui/react/tabs";
import { X } from "lucide-react";
import { memo, useMemo } from "react";
import { lookOf, toneOf } from "@/components/timeline/event-look";
import type { Model } from "@/components/timeline/model/model";
import { relatedRows } from "@/components/timeline/model/related";
import { eventsOf, type Row } from "@/components/timeline/model/rows";
import { Button } from "@/components/ui/button";
import { toneText } from "@/components/ui/classes";
import { Clock } from "@/components/ui/time";
import type { Finding } from "@/domain/findings/finding";
import type { Session } from "@/domain/sessions/session";
import { formatDuration } from "@/domain/text/format";
import { Details } from "./details";
import { JsonBlock } from "./json-block";
import { asText } from "./readable";
import { Related } from "./related";
import { useFullEvents } from "./use-full-events";

const tabs = ["Details", "JSON", "Related"] as const;
export type Tab = (typeof tabs)[number];

export const tabAfter = (tab: Tab): Tab => tabs[tabs.indexOf(tab) + 1] ?? tabs[0];

interface PanelProps {
  session: Session;
  findings: Finding[];
  model: Model;
  row: Row;
  tab: Tab;
  onTab(tab: Tab): void;
  onSelect(id: number | undefined): void;
}

export const Panel = memo(function Panel(props: PanelProps) {
  const { row, tab, onTab, onSelect } = props;
  const { name, icon: Icon } = lookOf(row.head);

  return (
    <aside
      aria-label="Selected event"
      className="absolute inset-0 max-w-4xl shrink-0 bg-canvas sm:relative sm:w-[45%] sm:border-l xl:w-2/5"
    >
      <Tabs.Root value={tab} onValueChange={onTab} className="absolute inset-0 flex flex-col">
        <div className="flex h-9 shrink-0 items-center gap-2 pr-2 pl-4">
          <Icon className={toneText[toneOf(row)]} />
          <h2 aria-live="polite" className="truncate font-semibold">
            {name}
          </h2>
          <p className="flex-1 whitespace-nowrap text-muted text-xs">
            <Clock at={new Date(row.head.at)} />
            {row.durationMs !== null && ` · ${formatDuration(row.durationMs)}`}
          </p>
          <Button variant="quiet" small aria-label="Close" onClick={() => onSelect(undefined)}>
            <X />
          </Button>
        </div>
        <Tabs.List activateOnFocus className="flex shrink-0 gap-4 border-b px-4">
          {tabs.map((one) => (
            <Tabs.Tab
              key={one}
              value={one}
              className="-mb-px cursor-pointer border-transparent border-b-2 pb-1 font-medium text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink"
            >
              {one}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel
          key={row.head.id}
          value={tab}
          className="flex min-h-0 flex-1 flex-col gap-2.5 overflow-y-auto px-4 py-3"
        >
          <Content {...props} />
        </Tabs.Panel>
      </Tabs.Root>
    </aside>
  );
});

function Content({ session, findings, model, row, tab, onSelect }: PanelProps) {
  const events = useFullEvents(eventsOf(row));
  const hookEvent =
    typeof events !== "string" && row.head.kind === "hook.run" ? asText(events[0]?.data.event) : undefined;
  const related = useMemo(
    () => (tab === "Related" ? relatedRows(model, row, hookEvent) : []),
    [tab, model, row, hookEvent],
  );

  if (events === "loading") return null;
  if (events === "failed")
    return <p className="text-danger">The event could not be loaded. Is the console running?</p>;
  if (tab === "Details")
    return (
      <Details
        model={model}
        findings={findings}
        row={row}
        events={events}
        hookEvent={hookEvent}
        onSelect={onSelect}
      />
    );
  if (tab === "JSON")
    return events.map(({ id, kind, data }) => <JsonBlock key={id} title={kind} data={data} />);
  const borneOut = findings.filter(({ evidence }) => events.some(({ id }) => evidence.includes(id)));
  return <Related sessionId={session.id} rows={related} findings={borneOut} onSelect={onSelect} />;
}
