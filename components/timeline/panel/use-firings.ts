import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { fetchJson } from "@/components/live/fetch-json";
import type { RowFirings } from "@/domain/events/timeline";

/** Loaded again when `version` changes, since a slower hook of the event may be recorded later. */
export const useFirings = (ids: number[], version: number): RowFirings =>
  useQuery({
    queryKey: ["firings", ids, version],
    queryFn: ({ signal }) => fetchJson<RowFirings>("/api/timeline/firing", { ids: ids.join() }, signal),
    placeholderData: keepPreviousData,
  }).data ?? { firings: [], origins: [], replay: null, tests: [] };
