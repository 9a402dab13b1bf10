import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { fetchJson } from "@/components/live/fetch-json";
import { MAX_QUERY, type SearchResults } from "@/domain/events/search";

export interface Answer {
  query: string;
  /** Absent when the console did not answer. */
  results?: SearchResults;
}

/** It begins the most words, so the index is slowest for it, and the next key is likely to overtake it. */
const SHORT_PREFIX = /(?<![\p{L}\p{N}])[\p{L}\p{N}]{2,3}$/u;
const TYPING_MS = 200;

const withDates = (key: string, value: unknown) => (/^at$|At$/.test(key) ? new Date(String(value)) : value);

/** The latest answer, which stays while the next is on its way. One that has been overtaken is dropped. */
export function useSearch(query: string): Answer | undefined {
  const { data, isError } = useQuery({
    queryKey: ["search", query],
    async queryFn({ signal }) {
      if (SHORT_PREFIX.test(query)) await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
      // The palette shows only the groups.
      const params = { q: query.slice(0, MAX_QUERY), limit: 1 };
      return { query, results: await fetchJson<SearchResults>("/api/search", params, signal, withDates) };
    },
    placeholderData: keepPreviousData,
  });
  return isError ? { query } : data;
}
