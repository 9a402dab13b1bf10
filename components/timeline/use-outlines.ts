import { useEffect, useState } from "react";
import { preload } from "react-dom";
import { onChange } from "@/components/shell/changes";
import type { Outline, OutlinePage } from "@/domain/events/timeline";
import { fetchJson } from "./fetch-json";
import { mergeOutlines, outlinesOf } from "./model/outlines";

const pageUrl = (session: string, after: number) =>
  `/api/timeline?${new URLSearchParams({ session, after: `${after}` })}`;

/** A session's events, kept up to date by asking for what is newer than the last revision seen. */
export function useOutlines(sessionId: string) {
  const [events, setEvents] = useState<Outline[]>();
  const [failed, setFailed] = useState(false);
  // The first page can then load while the scripts do.
  if (typeof window === "undefined")
    preload(pageUrl(sessionId, 0), { as: "fetch", crossOrigin: "anonymous" });

  useEffect(() => {
    const ending = new AbortController();
    let known: Outline[] = [];
    let revision = 0;
    let [wanted, busy] = [false, false];

    async function catchUp(): Promise<void> {
      const pages: OutlinePage[] = [];
      let page: OutlinePage | undefined;
      do {
        page = await fetchJson<OutlinePage>(pageUrl(sessionId, page?.revision ?? revision), ending.signal);
        pages.push(page);
      } while (page.total === null);

      const wasWhole = revision === 0;
      if (page.revision > revision) known = pages.map(outlinesOf).reduce(mergeOutlines, known);
      revision = page.revision;
      if (known.length === page.total || wasWhole) return setEvents(known);
      // An event has left the session, as when a task's true writer comes to light. No revision tells of that.
      [known, revision] = [[], 0];
      return catchUp();
    }

    async function update(): Promise<void> {
      wanted = true;
      if (busy) return;
      busy = true;
      while (wanted && !ending.signal.aborted) {
        wanted = false;
        await catchUp().then(
          () => setFailed(false),
          () => setFailed(!ending.signal.aborted),
        );
      }
      busy = false;
    }

    void update();
    const unsubscribe = onChange(update);
    return () => {
      unsubscribe();
      ending.abort();
    };
  }, [sessionId]);

  return { events, failed };
}
