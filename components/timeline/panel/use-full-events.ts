import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { fetchJson } from "@/components/live/fetch-json";
import type { Event } from "@/domain/events/event";
import type { Outline } from "@/domain/events/timeline";

/** An event as JSON carries it. */
export type FullEvent = Omit<Event, "at"> & { at: string };

/** These events with their data, loaded again whenever one is enriched. */
export function useFullEvents(outlines: Outline[]): FullEvent[] | "loading" | "failed" {
  const ids = outlines.map(({ id }) => id).join();
  const { data, isError } = useQuery({
    queryKey: ["events", ids, outlines.map(({ revision }) => revision)],
    queryFn: ({ signal }) => fetchJson<FullEvent[]>("/api/timeline/events", { ids }, signal),
    placeholderData: keepPreviousData,
  });
  return data ?? (isError ? "failed" : "loading");
}
