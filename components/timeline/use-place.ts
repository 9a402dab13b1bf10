import { useSearchParams } from "next/navigation";
import { useCallback, useEffect, useRef, useState, useTransition } from "react";
import { formatPlace, type Place, parsePlace } from "./model/place";

/** Longer than a held key takes to repeat: Safari throws at a page that rewrites its URL too often. */
const SETTLE_MS = 60;

/** Selection, range and filters. The URL follows them without asking the server, and they follow a link. */
export function usePlace() {
  const search = useSearchParams().toString();
  const [place, setPlace] = useState(() => parsePlace(search));
  const inUrl = useRef(formatPlace(place));
  // Next writes a URL again once it has rendered it. Over a newer one, that would pass for a link to the older.
  const [writing, startWriting] = useTransition();

  // biome-ignore lint/correctness/useExhaustiveDependencies: `search` tells of a change, but may lag behind our own.
  useEffect(() => {
    const linked = parsePlace(location.search);
    if (writing || formatPlace(linked) === inUrl.current) return;
    inUrl.current = formatPlace(linked);
    setPlace(linked);
  }, [search, writing]);

  useEffect(() => {
    const query = formatPlace(place);
    if (writing || query === inUrl.current) return;
    const timer = setTimeout(() => {
      inUrl.current = query;
      startWriting(() => history.replaceState(null, "", query ? `?${query}` : location.pathname));
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [place, writing]);

  const change = useCallback((changes: Place) => setPlace((before) => ({ ...before, ...changes })), []);
  return [place, change] as const;
}
