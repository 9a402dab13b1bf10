import type { ReactNode } from "react";
import { ActionButton } from "@/components/actions/action-button";
import type { Action } from "@/components/actions/outcome";
import { cx } from "@/components/ui/classes";
import { panelClass, Section } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import { Ago } from "@/components/ui/time";
import { describePrune } from "@/domain/cleanup/describe-prune";
import type { RecordedData as Data } from "@/domain/cleanup/retention";
import { formatBytes, plural } from "@/domain/text/format";

const toMetadataOnly = {
  title: "Record metadata only?",
  text: "From now on no prompt, reply, tool input or output is stored, and hijacks and other trouble with loops, files and git are no longer found. What is already recorded stays.",
  verb: "Stop storing content",
};

const pruneColumns: Column<Data["prunes"][number]>[] = [
  { name: "Pruned", width: "w-32", cell: ({ at }) => <Ago at={at} /> },
  { name: "What went", cell: (prune) => <span title={describePrune(prune)}>{describePrune(prune)}</span> },
  { name: "Freed", width: "w-24", right: true, cell: ({ freedBytes }) => formatBytes(freedBytes) },
];

export function RecordedData({ data, setMetadataOnly }: { data: Data; setMetadataOnly: Action<boolean> }) {
  const { bytes, sessions, retention, excessBytes, prunes, metadataOnly, settingsFile, fault } = data;
  const { days, gigabytes } = retention;
  return (
    <Section
      title="Recorded data"
      note="Over the size limit, the largest tool content goes first and whole sessions last."
      actions={
        !fault && (
          <ActionButton
            action={setMetadataOnly.bind(null, !metadataOnly)}
            confirm={metadataOnly ? undefined : toMetadataOnly}
          >
            {metadataOnly ? "Record everything" : "Record metadata only"}
          </ActionButton>
        )
      }
    >
      <dl className={cx(panelClass, "grid grid-cols-2 sm:grid-cols-4 sm:divide-x")}>
        <Figure name="On disk">
          {formatBytes(bytes)}{" "}
          <span className="font-normal text-muted">in {plural(sessions, "session")}</span>
        </Figure>
        <Figure name="Age limit">{days === null ? "None" : plural(days, "day")}</Figure>
        <Figure name="Size limit">{gigabytes === null ? "None" : formatBytes(gigabytes * 1e9)}</Figure>
        <Figure name="Mode">{metadataOnly ? "Metadata only" : "Everything, less secrets"}</Figure>
      </dl>
      {excessBytes > 0 && (
        <p className="text-warning">
          The database is {formatBytes(excessBytes)} over its size limit. It is pruned every six hours, and no
          session is deleted unless that reaches the limit.
        </p>
      )}
      {prunes.length > 0 && (
        <Table label="Prunes" columns={pruneColumns} rows={prunes} keyOf={({ id }) => String(id)} />
      )}
      {fault ? (
        <p className="wrap-anywhere text-danger">Nothing is pruned for now: {fault}</p>
      ) : (
        <p className="wrap-anywhere text-muted text-xs">
          The limits are <code>retention.days</code> and <code>retention.gigabytes</code> in{" "}
          <code>{settingsFile}</code>
        </p>
      )}
    </Section>
  );
}

const Figure = ({ name, children }: { name: string; children: ReactNode }) => (
  <div className="px-3 py-2">
    <dt className="text-muted text-xs">{name}</dt>
    <dd className="font-medium tabular-nums">{children}</dd>
  </div>
);
