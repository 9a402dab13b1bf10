import { findingTitle } from "@/components/findings/finding-label";
import type { Outline } from "@/domain/events/timeline";
import type { Finding } from "@/domain/findings/finding";
import { toneOf } from "./event-look";
import { agentNames, type Flag, toLanes } from "./model/lanes";
import { capturesOf, toRows } from "./model/rows";
import { foldedScale } from "./model/scale";

const severityTones = { error: "danger", warning: "warning", info: "accent" } as const;

/** All that follows from a session's events and findings, whatever is selected or in view. */
export function buildModel(events: Outline[], sessionId: string, findings: Finding[]) {
  const evidence = new Map(findings.flatMap((finding) => finding.evidence.map((id) => [id, finding])));
  const flags = events
    .filter(({ id }) => evidence.has(id))
    .flatMap((head): Flag[] => {
      const finding = evidence.get(head.id);
      if (!finding) return [];
      return [
        {
          start: head.at,
          end: head.at,
          head,
          title: findingTitle(finding),
          tone: severityTones[finding.severity],
        },
      ];
    });

  const captures = capturesOf(events, sessionId, findings);
  const rows = toRows(events, captures, new Set(evidence.keys()));
  const earliest = rows.reduce((time, { start }) => Math.min(time, start), events[0]?.at ?? 0);
  const scale = foldedScale(
    events.map(({ at }) => at),
    earliest,
  );

  return {
    events,
    rows,
    scale,
    captures,
    flags: new Map(flags.map((flag) => [flag.head.id, flag])),
    wrongRows: rows.filter(({ wrong }) => wrong),
    agents: agentNames(rows),
    lanes: toLanes(rows, flags, toneOf),
  };
}

export type Model = ReturnType<typeof buildModel>;
