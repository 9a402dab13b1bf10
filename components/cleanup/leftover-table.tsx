import type { ReactNode } from "react";
import { SessionLink, type SessionsById } from "@/components/sessions/session-link";
import { Path } from "@/components/ui/path";
import { Table } from "@/components/ui/table";
import { type Leftover, leftoverNouns } from "@/lib/events/leftover";
import { formatBytes } from "@/lib/text/format";

/** More rows than anyone reads would only slow down each live refresh. */
const rowLimit = 200;

interface LeftoverTableProps<Item> {
  label: string;
  items: Item[];
  sessions: SessionsById;
  keyOf?(item: Item): string;
  detail: { name: string; cell(item: Item): ReactNode };
  action?(item: Item): ReactNode;
}

export function LeftoverTable<Item extends Leftover>(props: LeftoverTableProps<Item>) {
  const { label, items, sessions, keyOf = ({ path }) => path, detail, action = () => null } = props;
  return (
    <>
      <Table
        label={label}
        rows={items.slice(0, rowLimit)}
        keyOf={keyOf}
        columns={[
          { name: "Left by", cell: (item) => <Origin item={item} sessions={sessions} /> },
          {
            name: "Kind",
            width: "w-32",
            optional: true,
            cell: ({ kind }) => <div className="first-letter:uppercase">{leftoverNouns[kind]}</div>,
          },
          {
            name: detail.name,
            width: "w-1/4",
            cell: (item) => (
              <div className="whitespace-normal text-muted first-letter:uppercase">{detail.cell(item)}</div>
            ),
          },
          { name: "Size", width: "w-20", right: true, cell: ({ bytes }) => formatBytes(bytes) },
          { name: "Action", width: "w-24", right: true, unnamed: true, cell: action },
        ]}
      />
      {items.length > rowLimit && <p className="text-muted">And {items.length - rowLimit} more.</p>}
    </>
  );
}

const Origin = ({ item: { sessionId, path }, sessions }: { item: Leftover; sessions: SessionsById }) => (
  <div className="py-1.5">
    {sessionId && sessions.has(sessionId) ? (
      <SessionLink id={sessionId} session={sessions.get(sessionId)} />
    ) : (
      <p className="text-muted">No recorded session</p>
    )}
    <Path path={path} />
  </div>
);
