import type { Interval } from "@/components/time-scale/scale";
import { firstWhere } from "@/components/time-scale/search";
import { isToolCall, type Row } from "./rows";
import type { SortedList } from "./sorted-list";

export interface Filters {
  range: Interval | null;
  kind: string | null;
  tool: string | null;
  agent: string | null;
  errors: boolean;
}

export const TOOL_CALLS = "tool";
export const MAIN_THREAD = "main";

export const noFilters: Filters = { range: null, kind: null, tool: null, agent: null, errors: false };

/** The whole milliseconds between two times, in either order. */
export const rangeBetween = (a: number, b: number): Interval => ({
  start: Math.floor(Math.min(a, b)),
  end: Math.ceil(Math.max(a, b)),
});

export const kindOf = ({ head }: Row) => (isToolCall(head) ? TOOL_CALLS : head.kind);

export const matches = (row: Row, { range, kind, tool, agent, errors }: Filters) =>
  (!range || (row.end >= range.start && row.start <= range.end)) &&
  (!kind || kindOf(row) === kind) &&
  (!tool || row.head.tool === tool) &&
  (!agent || (row.head.agentId ?? MAIN_THREAD) === agent) &&
  (!errors || row.wrong);

/** Filters the rows. Given the same object as last time, it looks only at those that have changed since. */
export function rowFilter(rows: SortedList<Row>): (filters: Filters) => readonly Row[] {
  let last: { filters?: Filters; matching: Row[] } = { matching: [] };
  return (filters) => {
    const firstChange = rows.takeFirstChange();
    const from = filters === last.filters ? firstChange : 0;
    if (filters !== last.filters) last = { filters, matching: [] };
    const { matching } = last;
    matching.length = firstWhere(matching, ({ index }) => index >= from);
    for (const row of rows.items.slice(from)) if (matches(row, filters)) matching.push(row);
    return matching;
  };
}
