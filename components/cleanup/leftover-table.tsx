import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { SessionLink, type SessionsById } from "@/components/sessions/session-link";
import { Path, ProjectName } from "@/components/ui/path";
import { Table } from "@/components/ui/table";
import { Ago } from "@/components/ui/time";
import type { SizedGroup } from "@/domain/cleanup/describe-leftovers";
import { type Leftover, leftoverNouns } from "@/domain/cleanup/leftover";
import { formatBytes } from "@/domain/text/format";

type SessionGroup = SizedGroup<string | null, Leftover>;

interface LeftoverTableProps {
  label: string;
  rows: { item: Leftover; group: SessionGroup }[];
  sessions: SessionsById;
  groupAction(group: SessionGroup): ReactNode;
  action?(item: Leftover): ReactNode;
}

/** Leftovers under a heading for each session. */
export const LeftoverTable = ({ label, rows, sessions, groupAction, action }: LeftoverTableProps) => (
  <Table
    label={label}
    rows={rows}
    keyOf={({ item }) => item.path}
    headings={({ group, item }, previous) =>
      group !== previous?.group && (
        <tr className="h-9 border-t bg-hover/60">
          <th scope="rowgroup" colSpan={2} className="px-3 text-left font-normal">
            <Owner id={group.key} sessions={sessions} />
          </th>
          <td className="truncate px-3 text-muted">
            <ProjectName path={item.project} /> {item.project && item.lastEventAt && "· "}
            {item.lastEventAt && <Ago at={item.lastEventAt} />}
          </td>
          <td className="px-3 text-right font-medium tabular-nums">{formatBytes(group.bytes)}</td>
          <td className="px-3 text-right">{groupAction(group)}</td>
        </tr>
      )
    }
    columns={[
      { name: "Kind", width: "w-32", cell: ({ item }) => <KindName item={item} /> },
      { name: "Path", cell: ({ item }) => <Path path={item.path} /> },
      { name: "Why", width: "w-1/4", cell: ({ item }) => <Why item={item} /> },
      { name: "Size", width: "w-20", right: true, cell: ({ item }) => formatBytes(item.bytes) },
      { name: "Action", width: "w-36", right: true, unnamed: true, cell: ({ item }) => action?.(item) },
    ]}
  />
);

export const Owner = ({ id, sessions }: { id: string | null; sessions: SessionsById }) =>
  id ? (
    <SessionLink id={id} session={sessions.get(id)} />
  ) : (
    <span className="text-muted">No known session</span>
  );

export const KindName = ({ item }: { item: Leftover }) => (
  <div className="first-letter:uppercase">{leftoverNouns[item.kind]}</div>
);

const Why = ({ item: { reason, warning, goesByName } }: { item: Leftover }) =>
  warning && !goesByName ? (
    <div className="flex gap-1.5 whitespace-normal py-1 text-warning">
      <TriangleAlert className="mt-0.5 size-3.5 shrink-0" />
      <span className="wrap-anywhere">{warning}</span>
    </div>
  ) : (
    <div className="wrap-anywhere whitespace-normal py-1 text-muted first-letter:uppercase">{reason}</div>
  );
