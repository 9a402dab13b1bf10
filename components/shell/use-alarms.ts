import { useQuery } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import { findingTitle } from "@/components/findings/finding-label";
import { fetchJson } from "@/components/live/fetch-json";
import type { Alarm } from "@/domain/findings/finding";

const POLL_MS = 3000;

function onVisibilityChange(listener: () => void) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

/** The alarms that the page was rendered with. A hidden tab is not rendered again, so it asks for itself. */
export function useAlarms(rendered: Alarm[]): Alarm[] {
  const hidden = useSyncExternalStore(
    onVisibilityChange,
    () => document.hidden,
    () => false,
  );
  const { data } = useQuery({
    queryKey: ["alarms", hidden],
    queryFn: ({ signal }) => fetchJson<Alarm[]>("/api/alarms", {}, signal),
    enabled: hidden,
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  });
  return data ?? rendered;
}

/** Puts the latest alarm before the tab's title, again whenever Next writes a page's own. */
export function useAlarmInTitle(alarms: Alarm[]): void {
  const [latest] = alarms;
  const prefix = latest && `(${alarms.length}) ${findingTitle(latest)} · `;
  useEffect(() => {
    if (!prefix) return;
    const mark = () => {
      if (document.title && !document.title.startsWith(prefix)) document.title = prefix + document.title;
    };
    const observer = new MutationObserver(mark);
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    mark();
    return () => {
      observer.disconnect();
      document.title = document.title.replace(prefix, "");
    };
  }, [prefix]);
}
