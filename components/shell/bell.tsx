"use client";

import { BellOff, BellRing } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useSyncExternalStore } from "react";
import { toasts } from "@/components/actions/toasts";
import { findingHref, findingTitle } from "@/components/findings/finding-label";
import { Button } from "@/components/ui/button";
import type { Alarm } from "@/domain/findings/finding";
import { useAlarmInTitle, useAlarms } from "./use-alarms";

/* Both are in local storage, so that every tab agrees and a reload repeats nothing. */
const WANTED = "hookscope.notify";
const KNOWN = "hookscope.alarms";
const MOST_KNOWN = 200;

const isOn = () => localStorage.getItem(WANTED) !== null && window.Notification?.permission === "granted";

function onStorage(listener: () => void) {
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}

async function toggle() {
  if (isOn()) localStorage.removeItem(WANTED);
  else if ((await window.Notification?.requestPermission()) === "granted") localStorage.setItem(WANTED, "on");
  else {
    const title = "The browser does not allow notifications from this page. Allow them in its site settings.";
    toasts.add({ title, type: "refused" });
  }
  // The browser tells only the other tabs.
  dispatchEvent(new Event("storage"));
}

/** Those that no tab has seen before. */
function takeNew(alarms: Alarm[]): Alarm[] {
  const known = localStorage.getItem(KNOWN)?.split(" ") ?? [];
  const fresh = alarms.filter(({ id }) => !known.includes(id));
  if (fresh.length > 0)
    localStorage.setItem(KNOWN, [...known, ...fresh.map(({ id }) => id)].slice(-MOST_KNOWN).join(" "));
  return fresh;
}

/** Tells of each new hijack or stalled loop: always in the tab's title and, if asked to, in a notification. */
export function Bell({ alarms: rendered }: { alarms: Alarm[] }) {
  const router = useRouter();
  const on = useSyncExternalStore(onStorage, isOn, () => false);
  const alarms = useAlarms(rendered);
  useAlarmInTitle(alarms);

  useEffect(() => {
    for (const alarm of takeNew(alarms).filter(isOn)) {
      const notification = new Notification(findingTitle(alarm), { body: alarm.summary, tag: alarm.id });
      notification.addEventListener("click", () => {
        window.focus();
        router.push(findingHref(alarm.id));
        notification.close();
      });
    }
  }, [alarms, router]);

  const label = "Notify me of a hijack or a stalled loop";
  return (
    <Button variant="quiet" small aria-label={label} title={label} aria-pressed={on} onClick={toggle}>
      {on ? <BellRing className="text-accent" /> : <BellOff />}
    </Button>
  );
}
