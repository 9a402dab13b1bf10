import { Link } from "@/components/navigation/link";
import { SessionLink, type SessionsById, sessionHref } from "@/components/sessions/session-link";
import { Badge } from "@/components/ui/badge";
import { CopyButton } from "@/components/ui/copy-button";
import { Table } from "@/components/ui/table";
import { Ago } from "@/components/ui/time";
import type { ListedHook } from "@/domain/hooks/report";
import type { RunMark } from "@/domain/hooks/run";

type Failure = RunMark & { hook: ListedHook; what: string; replay: string | null };

const outcomeOf = ({ verdict }: Failure) =>
  verdict === "failed" ? "Failed" : verdict === "ignored" ? "Dropped" : "Timed out";

export const FailureTable = ({ failures, sessions }: { failures: Failure[]; sessions: SessionsById }) => (
  <Table
    label="Failures"
    rows={failures}
    keyOf={({ id }) => String(id)}
    columns={[
      {
        name: "Outcome",
        width: "w-26",
        optional: "sm",
        cell: (failure) => <Badge tone="danger">{outcomeOf(failure)}</Badge>,
      },
      {
        name: "Hook",
        width: "w-1/3 md:w-1/4 xl:w-1/5",
        cell: ({ hook: { name, command } }) => <span title={command ?? undefined}>{name}</span>,
      },
      {
        name: "What happened",
        cell: ({ id, sessionId, what }) => (
          <Link href={sessionHref(sessionId, id)} title={what} className="text-accent hover:underline">
            {what}
          </Link>
        ),
      },
      {
        name: "Session",
        width: "w-1/5 xl:w-1/4",
        optional: true,
        cell: ({ sessionId }) => <SessionLink id={sessionId} session={sessions.get(sessionId)} />,
      },
      { name: "When", width: "w-28", right: true, optional: "sm", cell: ({ at }) => <Ago at={at} /> },
      {
        name: "Replay",
        width: "w-16",
        right: true,
        cell: ({ replay }) =>
          replay && (
            <div className="flex justify-end">
              <CopyButton text={replay} what={replay} title={`Copy: ${replay}`} />
            </div>
          ),
      },
    ]}
  />
);
