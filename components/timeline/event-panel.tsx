import { X } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Clock } from "@/components/ui/time";
import type { Event } from "@/lib/events/event";
import { plural } from "@/lib/text/format";
import { lookOf } from "./event-look";
import type { TimelineRow } from "./rows";

/** A payload can hold a whole file, and the panel is sent again on every live refresh. */
const jsonLimit = 50_000;

interface EventPanelProps {
  row: TimelineRow;
  events: Event[];
  closeHref: string;
}

export const EventPanel = ({ row, events, closeHref }: EventPanelProps) => (
  <aside aria-label="Selected event" className="w-2/5 max-w-3xl shrink-0 overflow-y-auto border-l bg-canvas">
    <div className="sticky top-0 flex h-9 items-center justify-between border-b bg-canvas pr-2 pl-4">
      <h2 className="truncate font-semibold">{lookOf(row).name}</h2>
      <ButtonLink href={closeHref} scroll={false} replace variant="quiet" small aria-label="Close">
        <X />
      </ButtonLink>
    </div>
    {events.map((event) => (
      <div key={event.id} className="border-b px-4 py-3 font-mono text-xs last:border-0">
        <div className="mb-2 flex gap-3">
          <h3 className="flex-1 truncate font-semibold">{event.kind}</h3>
          <span className="text-muted">event {event.id}</span>
          <Clock at={event.at} />
        </div>
        <Json value={event.data} />
      </div>
    ))}
  </aside>
);

function Json({ value }: { value: unknown }) {
  const text = JSON.stringify(value, null, 2);
  return (
    <>
      <pre className="wrap-anywhere whitespace-pre-wrap leading-4.5">{text.slice(0, jsonLimit)}</pre>
      {text.length > jsonLimit && (
        <p className="mt-2 font-sans text-muted">
          {plural(text.length - jsonLimit, "more character")}. <code>hookscope events --json</code> prints
          all.
        </p>
      )}
    </>
  );
}
