import { CornerDownRight } from "lucide-react";
import { sessionHref } from "@/components/sessions/session-link";
import { Badge } from "@/components/ui/badge";
import { cx, toneText } from "@/components/ui/classes";
import { Link } from "@/components/ui/link";
import { Clock } from "@/components/ui/time";
import type { Session } from "@/lib/events/session";
import { formatDuration, relativeTo } from "@/lib/text/format";
import { lookOf } from "./event-look";
import { RevealSelection } from "./reveal-selection";
import type { TimelineRow } from "./rows";

interface EventRowsProps {
  session: Session;
  rows: TimelineRow[];
  selected: TimelineRow | undefined;
}

export const EventRows = ({ session, rows, selected }: EventRowsProps) => (
  <RevealSelection selectedId={selected?.id}>
    <ol aria-label="Events" className="py-1">
      {rows.map((row) => (
        <li key={row.id}>
          <Row session={session} row={row} selected={row === selected} />
        </li>
      ))}
    </ol>
  </RevealSelection>
);

function Row({ session, row, selected }: { session: Session; row: TimelineRow; selected: boolean }) {
  const { name, icon: Icon, tone = "neutral", prose } = lookOf(row);
  const foreignBlock = row.captured && row.kind === "stop.block";

  return (
    <Link
      href={sessionHref(session.id, row.id)}
      scroll={false}
      replace
      aria-current={selected}
      className={cx(
        "flex h-6 items-center gap-3 border-l-2 pr-4 pl-3.5",
        row.captured ? "border-danger" : "border-transparent",
        selected ? "bg-accent-soft" : cx("hover:bg-hover", row.captured && "bg-danger-soft"),
      )}
    >
      <code className="text-xs">
        <Clock at={row.at} />
      </code>
      <span
        title={name}
        className={cx(
          "flex w-32 shrink-0 items-center gap-2 xl:w-44",
          toneText[foreignBlock || row.failed ? "danger" : tone],
        )}
      >
        {row.agentId && <CornerDownRight aria-label="In a subagent" role="img" />}
        <Icon />
        <span className="truncate">{name}</span>
      </span>
      <span className={cx("min-w-0 flex-1 truncate", !prose && "font-mono text-xs")}>
        {relativeTo(session.project, row.label)}
      </span>
      {foreignBlock && <Badge tone="danger">Foreign block</Badge>}
      {row.failed && !foreignBlock && <Badge tone="danger">Failed</Badge>}
      {row.durationMs !== null && (
        <span className="text-muted text-xs tabular-nums">{formatDuration(row.durationMs)}</span>
      )}
    </Link>
  );
}
