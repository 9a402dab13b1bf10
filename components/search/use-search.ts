import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { fetchJson } from "@/components/live/fetch-json";
import { MAX_QUERY, type SearchResults } from "@/domain/events/search";

export interface Answer {
  query: string;
  /** Absent when the console did not answer. */
  results?: SearchResults;
}

const withDates = (key: string, value: unknown) => (/^at$|At$/.test(key) ? new Date(String(value)) : value);

/** The latest answer, which stays while the next is on its way. One that has been overtaken is dropped. */
export function useSearch(query: string): Answer | undefined {
  const { data, isError } = useQuery({
    queryKey: ["search", query],
    queryFn: async ({ signal }) => ({
      query,
      results: await fetchJson<SearchResults>(
        "/api/search",
        // It shows only the groups.
        { q: query.slice(0, MAX_QUERY), limit: 1 },
        signal,
        withDates,
      ),
    }),
    placeholderData: keepPreviousData,
  });
  return isError ? { query } : data;
}
