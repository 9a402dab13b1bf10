import type { StopResult } from "@/domain/loops/mod";

/* As much of the client's API for mods as ours uses. */

export interface Client {
  env: { get(name: string): Promise<string | undefined> };
  clock: { after(ms: number, act: () => void): { cancel(): void } };
  fs: {
    list(folder: string): Promise<{ name: string }[]>;
    read(path: string, range: { offset?: number; length: number }): Promise<string>;
    write(path: string, text: string): Promise<void>;
    stat(path: string): Promise<{ size: number }>;
    exists(path: string): Promise<boolean>;
  };
  process: {
    run(argv: string[]): Promise<unknown>;
    open(request: { argv: string[]; env: Record<string, string> }): Promise<Child>;
    send(message: Child & { text: string }): Promise<void>;
    read(child: Child): Promise<{ stream: "stdout" | "stderr"; text: string } | { exit: unknown }>;
    end(child: Child): Promise<void>;
    close(child: Child): Promise<void>;
  };
  session: {
    id(): Promise<string>;
    root(): Promise<string>;
    /** The path is empty if the session keeps no transcript. */
    info(): Promise<{ transcriptPath: string }>;
    /** Empty under `-p`. */
    surfaces(): Promise<readonly string[]>;
  };
  turn: { abort(turn: { turnId: string }): Promise<void> };
  ui: {
    ask(question: string, how: { header: string; options: string[] }): Promise<string>;
    log(text: string): void;
  };
}

export interface Child {
  token: unknown;
}

export interface StopEvent {
  session_id: string;
  cwd: string;
  last_assistant_message?: string;
}

/** A row on its way into the conversation. */
export interface AppendEvent {
  uuid: string;
  door: string;
  agentId?: string;
  /** `event` is that of the hook which caused the row. */
  origin: { kind: string; event?: string };
  message: { name?: string; role?: string; content: { text?: string }[] };
}

export interface Next<Event, Result> {
  (event: Event): Promise<Result>;
  /** Who has answered beneath this mod. The client itself is the tier `core`. */
  trace: readonly { tier: string }[];
  signal: AbortSignal;
}

type Handler<Event, Result> = ($: Client, event: Event, next: Next<Event, Result>) => Promise<Result>;

export interface On {
  (event: "classic.Stop", handler: Handler<StopEvent, StopResult>): void;
  (event: "classic.Interrupt", handler: Handler<object, object>): void;
  (event: "turn.start", handler: Handler<{ turnId: string; agentId?: string }, unknown>): void;
  (event: "session.append", only: { door: string[] }, handler: Handler<AppendEvent, unknown>): void;
}
