import { findingTitle } from "@/components/findings/finding-label";
import { Link } from "@/components/navigation/link";
import { sessionHref } from "@/components/sessions/session-link";
import { clockText } from "@/components/time-scale/ticks";
import { lookOf, toneOf } from "@/components/timeline/event-look";
import type { Row } from "@/components/timeline/model/rows";
import { labelOf, useLabels } from "@/components/timeline/use-labels";
import { Badge } from "@/components/ui/badge";
import { cx, toneText } from "@/components/ui/classes";
import type { NamedFinding } from "@/domain/findings/finding";
import { nameIn } from "@/domain/sessions/names";

interface RelatedProps {
  sessionId: string;
  rows: Row[];
  /** Those that the selected row is evidence of. */
  findings: NamedFinding[];
  onSelect(id: number): void;
}

const item = "flex w-full cursor-pointer items-baseline gap-3 rounded px-2 py-1 text-left hover:bg-hover";

export function Related({ sessionId, rows, findings, onSelect }: RelatedProps) {
  useLabels(rows.map(({ head }) => head));
  if (rows.length + findings.length === 0)
    return <p className="text-muted">No other event is tied to this one.</p>;

  return (
    <>
      {rows.length > 0 && (
        <ul aria-label="Related events" className="-mx-2">
          {rows.map((row) => (
            <li key={row.head.id}>
              <button type="button" className={item} onClick={() => onSelect(row.head.id)}>
                <span className="font-mono text-muted text-xs">{clockText(row.head.at)}</span>
                <span className={cx("shrink-0", toneText[toneOf(row)])}>{lookOf(row.head).name}</span>
                <span className="truncate">{labelOf(row.head)}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {findings.map((finding) => (
        <div key={finding.id}>
          <h3 className="mb-1 font-medium text-muted text-xs">Evidence: {findingTitle(finding)}</h3>
          <ol className="-mx-2">
            {finding.story.map(({ text, sessionId: where, eventId }) => (
              <li key={`${eventId} ${text}`} className="wrap-anywhere">
                {where === sessionId ? (
                  <button type="button" className={item} onClick={() => onSelect(eventId)}>
                    {text}
                  </button>
                ) : where === null ? (
                  <p className="px-2 py-1">{text}</p>
                ) : (
                  <Link href={sessionHref(where, eventId)} className={item}>
                    <span className="flex-1">{text}</span>
                    <Badge tone="accent" title={`Session ${nameIn(finding.names, where)}`}>
                      In another session
                    </Badge>
                  </Link>
                )}
              </li>
            ))}
          </ol>
        </div>
      ))}
    </>
  );
}
