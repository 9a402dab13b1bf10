import { createParser, useQueryStates } from "nuqs";
import { useMemo } from "react";
import { parseAsOrdinal, parseAsText } from "@/components/navigation/parsers";
import type { Interval } from "@/components/time-scale/scale";
import type { Filters } from "./model/filters";

const parseAsRange = createParser<Interval>({
  parse(text) {
    const [, start, end] = /^(\d{1,15})-(\d{1,15})$/.exec(text) ?? [];
    return Number(start) <= Number(end) ? { start: Number(start), end: Number(end) } : null;
  },
  serialize: ({ start, end }) => `${start}-${end}`,
  eq: (a, b) => a.start === b.start && a.end === b.end,
});

const parseAsFlag = createParser({ parse: (text) => text === "1", serialize: (on) => (on ? "1" : "0") });

export const timelineParams = {
  event: parseAsOrdinal,
  range: parseAsRange,
  kind: parseAsText,
  tool: parseAsText,
  agent: parseAsText,
  errors: parseAsFlag.withDefault(false),
  changed: parseAsFlag.withDefault(false),
  quiet: parseAsFlag.withDefault(false),
};

/** The selection and the filters. They live in the URL, which changes without asking the server. */
export function useTimelineParams() {
  const [{ event, range, kind, tool, agent, errors, changed, quiet }, change] =
    useQueryStates(timelineParams);
  const { start, end } = range ?? {};
  // Another object means another list, so it must outlast a change of the selection.
  const filters = useMemo(
    (): Filters => ({
      range: start === undefined || end === undefined ? null : { start, end },
      kind,
      tool,
      agent,
      errors,
      changed,
      quiet,
    }),
    [start, end, kind, tool, agent, errors, changed, quiet],
  );
  return { event, filters, change };
}
