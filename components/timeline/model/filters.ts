import type { Interval } from "@/components/time-scale/scale";
import { firstWhere } from "@/components/time-scale/search";
import { isChange } from "./answers";
import { isQuietRun, isToolCall, type Row } from "./rows";
import type { SortedList } from "./sorted-list";

export interface Filters {
  range: Interval | null;
  /** Of each of these lists a row must have one value, unless it is empty. */
  kind: string[];
  tool: string[];
  agent: string[];
  errors: boolean;
  /** Only what hooks blocked or changed. */
  changed: boolean;
  /** Also the runs that had no effect. */
  quiet: boolean;
}

export const TOOL_CALLS = "tool";
export const MAIN_THREAD = "main";

export const noFilters: Filters = {
  range: null,
  kind: [],
  tool: [],
  agent: [],
  errors: false,
  changed: false,
  quiet: false,
};

/** The whole milliseconds between two times, in either order. */
export const rangeBetween = (a: number, b: number): Interval => ({
  start: Math.floor(Math.min(a, b)),
  end: Math.ceil(Math.max(a, b)),
});

export const kindOf = ({ head }: Row) => (isToolCall(head) ? TOOL_CALLS : head.kind);

const foldsQuietRuns = ({ quiet, kind }: Filters) => !quiet && !kind.includes("hook.run");

export const foldedRuns = ({ quietRuns }: { quietRuns: number }, filters: Filters) =>
  foldsQuietRuns(filters) ? quietRuns : 0;

const allows = (chosen: string[], value: string | null) =>
  chosen.length === 0 || (value !== null && chosen.includes(value));

const matches = (row: Row, { range, kind, tool, agent, errors, changed }: Filters) =>
  (!range || (row.end >= range.start && row.start <= range.end)) &&
  (allows(kind, kindOf(row)) || row.steps.some((step) => allows(kind, step.kind))) &&
  allows(tool, row.head.tool) &&
  allows(agent, row.head.agentId ?? MAIN_THREAD) &&
  (!errors || row.wrong) &&
  (!changed || isChange(row));

/** A run that is folded away comes out for as long as it is selected. */
export function withSelection(rows: readonly Row[], selected: Row | undefined, filters: Filters) {
  if (!selected || !isQuietRun(selected.head) || !foldsQuietRuns(filters) || !matches(selected, filters))
    return rows;
  return rows.toSpliced(
    firstWhere(rows, ({ index }) => index > selected.index),
    0,
    selected,
  );
}

/** How many rows the filters hide between two that they show. Folded runs are counted elsewhere. */
export function hiddenBetween(above: Row | undefined, row: Row, filters: Filters): number {
  const between = row.index - (above?.index ?? -1) - 1;
  const quietAbove = above ? above.quietBefore + Number(isQuietRun(above.head)) : 0;
  return foldsQuietRuns(filters) ? between - (row.quietBefore - quietAbove) : between;
}

/** Filters the rows. Given the same object as last time, it looks only at those that have changed since. */
export function rowFilter(rows: SortedList<Row>): (filters: Filters) => readonly Row[] {
  let last: { filters?: Filters; matching: Row[] } = { matching: [] };
  return (filters) => {
    const firstChange = rows.takeFirstChange();
    const from = filters === last.filters ? firstChange : 0;
    if (filters !== last.filters) last = { filters, matching: [] };
    const { matching } = last;
    matching.length = firstWhere(matching, ({ index }) => index >= from);
    const folds = foldsQuietRuns(filters);
    for (const row of rows.items.slice(from))
      if (matches(row, filters) && !(folds && isQuietRun(row.head))) matching.push(row);
    return matching;
  };
}
