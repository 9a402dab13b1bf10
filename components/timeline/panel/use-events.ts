import { useEffect, useState } from "react";
import { fetchJson } from "@/components/timeline/fetch-json";
import type { Event } from "@/domain/events/event";
import type { Outline } from "@/domain/events/timeline";

/** An event as JSON carries it. */
export type FullEvent = Omit<Event, "at"> & { at: string };

/** These events with their data, loaded again whenever one is enriched. */
export function useEvents(outlines: Outline[]): FullEvent[] | "loading" | "failed" {
  const [events, setEvents] = useState<FullEvent[] | "loading" | "failed">("loading");
  const url = `/api/timeline/events?ids=${outlines.map(({ id }) => id)}&revisions=${outlines.map(({ revision }) => revision)}`;

  useEffect(() => {
    const ending = new AbortController();
    fetchJson<FullEvent[]>(url, ending.signal).then(
      setEvents,
      () => ending.signal.aborted || setEvents("failed"),
    );
    return () => ending.abort();
  }, [url]);
  return events;
}
