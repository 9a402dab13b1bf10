import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { cx } from "@/components/ui/classes";
import type { Action } from "@/components/ui/outcome";
import { panelClass, Section } from "@/components/ui/page";
import type { RecordedData as Data } from "@/lib/events/retention";
import { formatBytes, plural } from "@/lib/text/format";

const toMetadataOnly = {
  title: "Record metadata only?",
  text: "From now on no prompt, reply, tool input or output is stored, and hijacks and other trouble with loops, files and git are no longer found. What is already recorded stays.",
  verb: "Stop storing content",
};

export function RecordedData({ data, setMetadataOnly }: { data: Data; setMetadataOnly: Action<boolean> }) {
  const { bytes, sessions, retention, metadataOnly, settingsFile, fault } = data;
  const { days, gigabytes } = retention;
  return (
    <Section
      title="Recorded data"
      note="Past a limit the oldest sessions go, unless they are live or an open finding needs them."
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
      <dl className={cx(panelClass, "grid grid-cols-4 divide-x")}>
        <Figure name="On disk">
          {formatBytes(bytes)}{" "}
          <span className="font-normal text-muted">in {plural(sessions, "session")}</span>
        </Figure>
        <Figure name="Age limit">{days === null ? "None" : plural(days, "day")}</Figure>
        <Figure name="Size limit">{gigabytes === null ? "None" : formatBytes(gigabytes * 1e9)}</Figure>
        <Figure name="Mode">{metadataOnly ? "Metadata only" : "Everything, less secrets"}</Figure>
      </dl>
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
