import { type Interval, isToolCall, type Row } from "./rows";

/** What a link to a timeline holds. */
export interface Place {
  event?: number;
  range?: Interval;
  kind?: string;
  tool?: string;
  agent?: string;
  errors?: boolean;
}

export const TOOL_CALLS = "tool";
export const MAIN_THREAD = "main";

export const noFilters: Place = {
  range: undefined,
  kind: undefined,
  tool: undefined,
  agent: undefined,
  errors: undefined,
};

/** A value that makes no sense counts as absent. */
export function parsePlace(search: string): Place {
  const params = new URLSearchParams(search);
  const text = (name: string) => params.get(name) || undefined;
  const [, start, end] = /^(\d{1,15})-(\d{1,15})$/.exec(text("range") ?? "") ?? [];
  return {
    event: Number(text("event")) || undefined,
    range: Number(start) <= Number(end) ? { start: Number(start), end: Number(end) } : undefined,
    kind: text("kind"),
    tool: text("tool"),
    agent: text("agent"),
    errors: text("errors") === "1" || undefined,
  };
}

export function formatPlace({ range, errors, ...rest }: Place): string {
  const fields = { ...rest, range: range && `${range.start}-${range.end}`, errors: errors && 1 };
  return `${new URLSearchParams(Object.entries(fields).flatMap(([name, value]) => (value ? [[name, `${value}`]] : [])))}`;
}

/** The whole milliseconds between two times, in either order. */
export const rangeBetween = (a: number, b: number): Interval => ({
  start: Math.floor(Math.min(a, b)),
  end: Math.ceil(Math.max(a, b)),
});

export const kindOf = ({ head }: Row) => (isToolCall(head) ? TOOL_CALLS : head.kind);

export const matches = (row: Row, { range, kind, tool, agent, errors }: Place) =>
  (!range || (row.end >= range.start && row.start <= range.end)) &&
  (!kind || kindOf(row) === kind) &&
  (!tool || row.head.tool === tool) &&
  (!agent || (row.head.agentId ?? MAIN_THREAD) === agent) &&
  (!errors || row.wrong);
