import { useEffect, useState } from "react";
import { findingTitle } from "@/components/findings/finding-label";
import type { Alarm } from "@/domain/findings/finding";

const POLL_MS = 3000;

/** The alarms that the page was rendered with. A hidden tab is not rendered again, so it asks for itself. */
export function useAlarms(rendered: Alarm[]): Alarm[] {
  const [polled, setPolled] = useState<{ since: Alarm[]; alarms: Alarm[] }>();
  useEffect(() => {
    const timer = setInterval(async () => {
      if (!document.hidden) return;
      const response = await fetch("/api/alarms").catch(() => undefined);
      if (response?.ok) setPolled({ since: rendered, alarms: await response.json() });
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [rendered]);
  return polled?.since === rendered ? polled.alarms : rendered;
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
