import { SessionTable, type SessionTableProps } from "@/components/sessions/session-table";
import { pulseOf } from "@/db/queries/activity";
import { findingsAbout } from "@/db/queries/attention";
import { consoleHost } from "@/lib/actions/console";
import { headlineOf } from "@/lib/events/finding";
import { relativesOf } from "./sessions";

export function SessionList(props: Pick<SessionTableProps, "label" | "sessions" | "inGroups">) {
  const { db } = consoleHost();
  const { sessions } = props;
  return (
    <SessionTable
      {...props}
      findings={findingsAbout(db, sessions).map(headlineOf)}
      relatives={relativesOf(db, sessions)}
      pulses={new Map(sessions.map((session) => [session.id, pulseOf(db, session)]))}
    />
  );
}
