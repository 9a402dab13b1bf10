import type { ReactNode } from "react";
import type { SessionsById } from "@/components/sessions/session-link";
import { Path } from "@/components/ui/path";
import { Table } from "@/components/ui/table";
import { timeLeft } from "@/domain/cleanup/describe-leftovers";
import type { ListedTrashItem } from "@/domain/cleanup/leftover";
import { formatBytes } from "@/domain/text/format";
import { KindName, Owner } from "./leftover-table";

interface TrashTableProps {
  items: ListedTrashItem[];
  sessions: SessionsById;
  action(item: ListedTrashItem): ReactNode;
}

export const TrashTable = ({ items, sessions, action }: TrashTableProps) => (
  <Table
    label="Trash"
    rows={items}
    keyOf={({ id }) => id}
    columns={[
      { name: "Kind", width: "w-32", cell: (item) => <KindName item={item} /> },
      { name: "Was at", cell: ({ path }) => <Path path={path} /> },
      {
        name: "Session",
        width: "w-1/4",
        optional: true,
        cell: ({ sessionId }) => <Owner id={sessionId} sessions={sessions} />,
      },
      {
        name: "Expires",
        width: "w-36",
        cell: (item) => <Expiry item={item} />,
      },
      { name: "Size", width: "w-20", right: true, cell: ({ bytes }) => formatBytes(bytes) },
      { name: "Action", width: "w-40", right: true, unnamed: true, cell: action },
    ]}
  />
);

const Expiry = ({ item }: { item: ListedTrashItem }) =>
  item.expiresAt ? (
    <time dateTime={item.expiresAt.toISOString()} className="text-muted">
      {timeLeft(item, new Date())}
    </time>
  ) : (
    <span className="text-muted" title="It waits for its session to be resumed, or for you to delete it.">
      {timeLeft(item, new Date())}
    </span>
  );
