import { FindingBadge } from "@/components/findings/finding-label";
import { ProjectName } from "@/components/ui/path";
import { Table } from "@/components/ui/table";
import { Ago } from "@/components/ui/time";
import type { Finding } from "@/lib/events/finding";
import type { Session } from "@/lib/events/session";
import { formatCount } from "@/lib/text/format";
import { SessionLink } from "./session-link";
import { SessionState } from "./session-state";

interface SessionTableProps {
  label: string;
  sessions: Session[];
  /** Open findings: each marks the sessions that it involves. */
  findings: Finding[];
}

export const SessionTable = ({ label, sessions, findings }: SessionTableProps) => (
  <Table
    label={label}
    rows={sessions}
    keyOf={({ id }) => id}
    columns={[
      { name: "State", width: "w-25", cell: (session) => <SessionState session={session} /> },
      {
        name: "Session",
        cell: (session) => (
          <div className="flex items-center gap-2">
            <SessionLink id={session.id} session={session} />
            {findings
              .filter(({ sessionIds }) => sessionIds.includes(session.id))
              .slice(0, 2)
              .map((finding) => (
                <FindingBadge key={finding.id} finding={finding} sessionId={session.id} />
              ))}
          </div>
        ),
      },
      { name: "Project", width: "w-28 lg:w-44", cell: ({ project }) => <ProjectName path={project} /> },
      {
        name: "Branch",
        width: "w-36",
        optional: true,
        cell: ({ branch }) => <code className="text-muted text-xs">{branch}</code>,
      },
      {
        name: "Events",
        width: "w-20",
        right: true,
        optional: true,
        cell: ({ eventCount }) => formatCount(eventCount),
      },
      { name: "Tokens", width: "w-20", right: true, cell: ({ tokens }) => formatCount(tokens) },
      { name: "Last event", width: "w-28", right: true, cell: ({ lastEventAt }) => <Ago at={lastEventAt} /> },
    ]}
  />
);
