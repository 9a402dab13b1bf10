import { useEffect, useState } from "react";
import type { SearchResults } from "@/domain/events/search";

export interface Answer {
  query: string;
  /** Absent when the console did not answer. */
  results?: SearchResults;
}

/** Keeps a request, headers and all, within what the server takes. */
const MAX_QUERY = 500;

const withDates = (key: string, value: unknown) => (/^at$|At$/.test(key) ? new Date(String(value)) : value);

/** The latest answer, which stays while the next is on its way. One that has been overtaken is dropped. */
export function useSearch(query: string): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  useEffect(() => {
    const request = new AbortController();
    const { signal } = request;
    fetch(`/api/search?${new URLSearchParams({ q: query.slice(0, MAX_QUERY) })}`, { signal })
      .then(async (response) => (response.ok ? JSON.parse(await response.text(), withDates) : undefined))
      .catch(() => undefined)
      .then((results) => signal.aborted || setAnswer({ query, results }));
    return () => request.abort();
  }, [query]);
  return answer;
}
