import { SessionTable, type SessionTableProps } from "@/components/sessions/session-table";
import { sparklineOf } from "@/db/queries/activity";
import { findingsAbout } from "@/db/queries/inbox";
import { headlineOf } from "@/domain/findings/finding";
import { consoleHost } from "@/lib/runtime/console-host";
import { relativesOf } from "./sessions";

export function SessionList(props: Pick<SessionTableProps, "label" | "sessions" | "inGroups">) {
  const { db } = consoleHost();
  const { sessions } = props;
  return (
    <SessionTable
      {...props}
      findings={findingsAbout(db, sessions).map(headlineOf)}
      relatives={relativesOf(db, sessions)}
      eventCounts={new Map(sessions.map((session) => [session.id, sparklineOf(db, session)]))}
    />
  );
}
