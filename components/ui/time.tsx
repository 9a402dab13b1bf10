"use client";

import { useSyncExternalStore } from "react";
import { formatAgo } from "@/domain/text/format";

const tickMs = 5000;

const never = () => () => {};

function everyTick(notify: () => void) {
  const timer = setInterval(notify, tickMs);
  return () => clearInterval(timer);
}

/** The server's clock and time zone may not be the browser's, so its text stands only until hydration. */
function Time({ at, children }: { at: Date; children: string }) {
  const side = useSyncExternalStore(
    never,
    () => "browser",
    () => "server",
  );
  return (
    <time
      key={side}
      dateTime={at.toISOString()}
      title={at.toLocaleString()}
      className="whitespace-nowrap text-muted tabular-nums"
      suppressHydrationWarning
    >
      {children}
    </time>
  );
}

export function Ago({ at }: { at: Date }) {
  useSyncExternalStore(
    everyTick,
    () => Math.floor(Date.now() / tickMs),
    () => 0,
  );
  return <Time at={at}>{formatAgo(at, new Date())}</Time>;
}

const clock = new Intl.DateTimeFormat("en-GB", {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
});

export const Clock = ({ at }: { at: Date }) => <Time at={at}>{clock.format(at)}</Time>;

const timeOfDay = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

const dayAndTime = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
});

/** One of a row of times. It has its date too if the one before it was on another day. */
export const TimeOfDay = ({ at, after }: { at: Date; after: Date }) => (
  <Time at={at}>{(at.toDateString() === after.toDateString() ? timeOfDay : dayAndTime).format(at)}</Time>
);

const day = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

export const Day = ({ at }: { at: Date }) => <Time at={at}>{day.format(at)}</Time>;

const dateAndTime = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const DateAndTime = ({ at }: { at: Date }) => <Time at={at}>{dateAndTime.format(at)}</Time>;
