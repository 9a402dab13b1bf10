import type { LeftoverList } from "@/domain/cleanup/leftover-list";
import type { ImportProgress } from "@/domain/events/progress";
import type { Context } from "./context";

/** What `hookscope serve` lends to the pages and routes that it hosts. */
export interface ConsoleHost extends Context {
  leftoverList: LeftoverList;
  /** The ingest's `forget`, off the thread that serves pages. */
  erase(sessionId: string): Promise<void>;
  /** Calls `listener` whenever the database or the progress changes. Returns the way to stop. */
  subscribe(listener: () => void): () => void;
  /** Null when no history is being imported. */
  progress(): ImportProgress | null;
  /** Why the last attempt to record failed, for as long as it keeps failing. */
  recordingError(): string | null;
  /** Takes an error that a page or a route has thrown. */
  noteFailure(error: unknown): void;
}

// Next's bundle and the CLI's each have their own copy of this module, so they meet on the global object.
const slot = Symbol.for("hookscope.console");
const shared = globalThis as { [slot]?: ConsoleHost };

export function provideConsoleHost(host: ConsoleHost): void {
  shared[slot] = host;
}

export function consoleHost(): ConsoleHost {
  const host = shared[slot];
  if (!host) throw new Error("The console runs only inside `hookscope serve`.");
  return host;
}
