"use client";

import { daysText, spansDays } from "@/components/time-scale/ticks";
import type { Finding } from "@/domain/findings/finding";
import { plural } from "@/domain/text/format";
import { foldedRuns } from "./model/filters";
import { useTimelineParams } from "./params";
import { useModel } from "./use-model";

/** A session's days and its count of events, for its header. They come from the timeline, so the two agree. */
export function Extent({ sessionId, findings }: { sessionId: string; findings: Finding[] }) {
  const { model } = useModel(sessionId, findings);
  const { filters } = useTimelineParams();
  if (!model) return null;
  return (
    <>
      {spansDays(model.life) && <li>{daysText(model.life)}</li>}
      <li title="A tool call and its result count as one">
        {plural(model.rows.length - foldedRuns(model, filters), "event")}
      </li>
    </>
  );
}
