import { SessionLink, type SessionsById } from "@/components/sessions/session-link";
import { Bar } from "@/components/ui/bar";
import { Table } from "@/components/ui/table";
import { formatShare, type SessionWait, WAIT_EVENTS } from "@/domain/hooks/wait";
import { formatTotal, plural } from "@/domain/text/format";

export const WaitTable = ({ waits, sessions }: { waits: SessionWait[]; sessions: SessionsById }) => (
  <Table
    label="Waiting on hooks"
    rows={waits}
    keyOf={({ sessionId }) => sessionId}
    columns={[
      {
        name: "Session",
        cell: ({ sessionId, partial }) => (
          <div className="flex items-baseline justify-between gap-3">
            <SessionLink id={sessionId} session={sessions.get(sessionId)} />
            {partial && <span className="text-muted text-xs">latest {plural(WAIT_EVENTS, "event")}</span>}
          </div>
        ),
      },
      {
        name: "At work",
        width: "w-20",
        right: true,
        optional: "sm",
        cell: ({ workingMs }) => formatTotal(workingMs),
      },
      { name: "On hooks", width: "w-22", right: true, cell: ({ waitedMs }) => formatTotal(waitedMs) },
      {
        name: "Share",
        width: "w-28 xl:w-44",
        right: true,
        cell: (wait) => (
          <div className="flex items-center gap-2">
            <Bar share={wait.waitedMs / Math.max(wait.workingMs, 1)} className="text-accent" />
            <span className="w-12">{formatShare(wait)}</span>
          </div>
        ),
      },
    ]}
  />
);
