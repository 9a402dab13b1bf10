/** What a timeline needs to place an event. */
export interface Outline {
  id: number;
  revision: number;
  /** In milliseconds since 1970. */
  at: number;
  kind: string;
  agentId: string | null;
  tool: string | null;
  toolUseId: string | null;
  failed: 0 | 1;
  durationMs: number | null;
  /** Null where it was left to be loaded when its row is in sight. */
  label: string | null;
}

/** The outlines of a session that are newer than a revision, as columns. */
export interface OutlinePage {
  columns: { [Field in keyof Outline]: Outline[Field][] };
  /** The revision to ask from next. */
  revision: number;
  /** How many events the session has, or null while more pages follow. */
  total: number | null;
}

/** How the label of a hook's run begins when it denied a tool call, which then has no result. */
export const DENIED_BY = "Denied by ";
