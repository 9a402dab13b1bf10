import { createParser, type inferParserType, parseAsNativeArrayOf, useQueryStates } from "nuqs";
import { useCallback, useEffect, useMemo, useState } from "react";
import { inTurn } from "@/components/live/router-turns";
import { parseAsOrdinal, parseAsText } from "@/components/navigation/parsers";
import type { Interval } from "@/components/time-scale/scale";
import type { Filters } from "./model/filters";

/** A narrow view needs parts of a millisecond, or it would creep at each step. */
const timeText = (time: number) => String(Math.floor(time * 100) / 100);

const parseAsInterval = createParser<Interval>({
  parse(text) {
    const [, start, end] = /^(\d{1,15}(?:\.\d+)?)-(\d{1,15}(?:\.\d+)?)$/.exec(text) ?? [];
    return Number(start) <= Number(end) ? { start: Number(start), end: Number(end) } : null;
  },
  serialize: ({ start, end }) => `${timeText(start)}-${timeText(end)}`,
  eq: (a, b) => a.start === b.start && a.end === b.end,
});

const parseAsValues = parseAsNativeArrayOf(parseAsText);

const parseAsFlag = createParser({ parse: (text) => text === "1", serialize: (on) => (on ? "1" : "0") });

export const timelineParams = {
  event: parseAsOrdinal,
  zoom: parseAsInterval,
  range: parseAsInterval,
  kind: parseAsValues,
  tool: parseAsValues,
  agent: parseAsValues,
  errors: parseAsFlag.withDefault(false),
  changed: parseAsFlag.withDefault(false),
  quiet: parseAsFlag.withDefault(false),
};

type Changes = Partial<inferParserType<typeof timelineParams>>;

/** The selection, the zoom and the filters. They live in the URL, which changes without asking the server. */
export function useTimelineParams() {
  const [written, write] = useQueryStates(timelineParams);
  // A change shows at once, and gets into the URL in its turn.
  const [waiting, setWaiting] = useState<Changes>();
  const change = useCallback((changes: Changes) => setWaiting((rest) => ({ ...rest, ...changes })), []);
  useEffect(() => {
    if (!waiting) return;
    let isOvertaken = false;
    inTurn(() => {
      if (isOvertaken) return;
      setWaiting((latest) => (latest === waiting ? undefined : latest));
      // All of them each time: a busy router may put an older URL back for a moment.
      return write((all) => ({ ...all, ...waiting }));
    });
    return () => {
      isOvertaken = true;
    };
  }, [waiting, write]);

  const { event, zoom, ...latest } = { ...written, ...waiting };
  // biome-ignore lint/correctness/useExhaustiveDependencies: Another object means another list, so only other values may make one.
  const filters: Filters = useMemo(() => latest, [JSON.stringify(latest)]);
  return { event, zoom, filters, change };
}
