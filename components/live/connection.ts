import { useSyncExternalStore } from "react";
import { announceChange } from "./changes";

type Connection = "connecting" | "live" | "lost";

const RECONNECT_MS = 2000;

const listeners = new Set<() => void>();
let connection: Connection = "connecting";
let wasLost = false;
let stream: EventSource | undefined;
let retry: ReturnType<typeof setTimeout> | undefined;

function become(next: Connection): void {
  connection = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function disconnect(): void {
  clearTimeout(retry);
  stream?.close();
}

/** A browser has six connections to a host, so tabs in the background must give theirs up. */
function connect(): void {
  disconnect();
  if (document.hidden) return;
  stream = new EventSource("/api/stream?only=changes");
  stream.addEventListener("change", () => {
    become("live");
    announceChange();
  });
  // EventSource's own retry gives up for good after one answer that is not a stream.
  stream.addEventListener("error", reportLost);
}

/** The console has failed to answer, and counts as gone until a new stream opens. */
export function reportLost(): void {
  disconnect();
  wasLost = true;
  become("lost");
  retry = setTimeout(connect, RECONNECT_MS);
}

/** Keeps the page's one stream open. Returns the way to close it. */
export function stayConnected(): () => void {
  connect();
  document.addEventListener("visibilitychange", connect);
  return () => {
    disconnect();
    document.removeEventListener("visibilitychange", connect);
  };
}

export const isLost = () => connection === "lost";

/** Resolves when the console is back, or at once if it has not gone. */
export async function untilBack(): Promise<void> {
  if (!isLost()) return;
  await new Promise<void>((resolve) => {
    const unsubscribe = subscribe(() => {
      if (isLost()) return;
      unsubscribe();
      resolve();
    });
  });
}

/** Whether the console has been gone at any time since the page was loaded. */
export const useWasLost = () =>
  useSyncExternalStore(
    subscribe,
    () => wasLost,
    () => false,
  );

export const useConnection = () =>
  useSyncExternalStore<Connection>(
    subscribe,
    () => connection,
    () => "connecting",
  );
