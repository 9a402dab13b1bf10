"use client";

import { FindingBadge, findingHref } from "@/components/findings/finding-label";
import { Link } from "@/components/navigation/link";
import { ProjectName } from "@/components/ui/path";
import { type Column, Table } from "@/components/ui/table";
import { Ago } from "@/components/ui/time";
import type { Headline } from "@/domain/findings/finding";
import type { Session } from "@/domain/sessions/session";
import { formatCount } from "@/domain/text/format";
import { byRepository, groupHeadings, liveFirst } from "./grouping";
import { Relatives } from "./relatives";
import { SessionLink } from "./session-link";
import { SessionState } from "./session-state";
import { Sparkline } from "./sparkline";

export interface SessionTableProps {
  label: string;
  sessions: Session[];
  /** Under headings for their repositories and work trees. */
  inGroups?: boolean;
  /** The worst first: each marks the sessions that it involves. */
  findings: Headline[];
  relatives: Session[];
  eventCounts: ReadonlyMap<string, number[]>;
}

/** Rendered in the browser, so that a live refresh brings a few fields a row, and not all its markup. */
export function SessionTable({
  label,
  sessions,
  inGroups,
  findings,
  relatives,
  eventCounts,
}: SessionTableProps) {
  /** A column with nothing in it leaves its room to the titles. */
  const ifFilled = (column: Column<Session>) => (sessions.some(column.cell) ? [column] : []);

  const columns: Column<Session>[] = [
    { name: "State", width: "w-25", cell: (session) => <SessionState session={session} /> },
    {
      name: "Session",
      cell: (session) => (
        <div className="flex items-center gap-3">
          <SessionLink id={session.id} session={session} />
          <span className="flex gap-3 empty:hidden max-lg:hidden">
            <Relatives session={session} among={relatives} />
          </span>
          <Marked
            id={session.id}
            findings={findings.filter(({ sessionIds }) => sessionIds.includes(session.id))}
          />
        </div>
      ),
    },
    ...ifFilled({
      name: "Project",
      width: "w-28 xl:w-36",
      optional: inGroups,
      // A heading has named the work tree.
      cell: ({ project, worktree }) =>
        project && !(inGroups && worktree?.endsWith(project)) && <ProjectName path={project} />,
    }),
    ...ifFilled({
      name: "Branch",
      width: "w-28 xl:w-36",
      optional: true,
      cell: ({ branch }) =>
        branch && (
          <code title={branch} className="text-muted text-xs">
            {branch}
          </code>
        ),
    }),
    {
      name: "Activity",
      width: "w-30",
      optional: inGroups ? "sm" : "xl",
      cell: (session) => <Sparkline session={session} counts={eventCounts.get(session.id) ?? []} />,
    },
    { name: "Tokens", width: "w-17", right: true, optional: "sm", cell: ({ tokens }) => formatCount(tokens) },
    ...ifFilled({
      name: "Cost",
      width: "w-19",
      right: true,
      optional: true,
      cell: ({ costUsd }) => costUsd !== null && `$${costUsd.toFixed(2)}`,
    }),
    { name: "Last event", width: "w-26", right: true, cell: ({ lastEventAt }) => <Ago at={lastEventAt} /> },
  ];

  return (
    <Table
      label={label}
      rows={inGroups ? byRepository(liveFirst(sessions)) : liveFirst(sessions)}
      keyOf={({ id }) => id}
      headings={inGroups ? groupHeadings : undefined}
      columns={columns}
    />
  );
}

function Marked({ id, findings }: { id: string; findings: Headline[] }) {
  const [worst] = findings;
  if (!worst) return null;
  const open = findings.filter(({ status }) => status === "open").length;
  return (
    <Link
      href={findingHref(worst.id)}
      title={worst.summary}
      className="ml-auto flex shrink-0 items-center gap-1.5 text-muted text-xs hover:text-ink"
    >
      {open > 0 ? <FindingBadge finding={worst} sessionId={id} /> : `${findings.length} closed`}
      {open > 1 && `+${open - 1}`}
    </Link>
  );
}
