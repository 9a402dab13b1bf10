import { ShieldCheck, ShieldQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { panelClass } from "@/components/ui/page";
import { sum } from "@/domain/collections";
import type { Coverage } from "@/domain/findings/coverage";
import { formatList, plural } from "@/domain/text/format";

interface CheckedProps {
  title: string;
  coverage: Coverage;
  /** The kinds of finding that were looked for. */
  kinds: readonly { kind: string; needsContent: boolean }[];
}

/** Stands where no finding does, so that silence is not taken for more than it is. */
export function Checked({ title, coverage, kinds }: CheckedProps) {
  const { sessions, overlapping, said } = coverage;
  const gaps = gapsOf(coverage, kinds);
  const Icon = gaps.length > 0 ? ShieldQuestion : ShieldCheck;
  const total = sum(Object.values(said));
  const parts = [
    plural(said.block, "block"),
    plural(said.denial, "denial"),
    plural(said.context, "piece of context", "pieces of context"),
    plural(said.rewrite, "rewrite"),
  ];

  return (
    <section aria-label="What was checked" className={panelClass}>
      <p className="flex items-center gap-2 border-b px-4 py-3 font-medium">
        <Icon className={gaps.length > 0 ? "text-warning" : "text-good"} />
        {title}
        {gaps.length > 0 && ", as far as could be checked"}
      </p>
      <dl className="grid gap-x-6 gap-y-2 p-4 sm:grid-cols-[max-content_1fr]">
        <Line name="Sessions">
          {plural(sessions, "session")}, of which {overlapping || "none"} ran while another did.
        </Line>
        <Line name="What hooks said">
          {total === 0 ? "Nothing that was recorded." : `${plural(total, "thing")}: ${formatList(parts)}.`}
        </Line>
        <Line name="Looked for">
          <span className="flex flex-wrap gap-1">
            {kinds.map(({ kind }) => (
              <code key={kind} className="rounded bg-hover px-1.5 py-0.5 text-xs">
                {kind}
              </code>
            ))}
          </span>
        </Line>
        <Line name="Not checked">
          {gaps.map((gap) => (
            <p key={gap} className="mb-1">
              {gap}
            </p>
          ))}
          <p className="text-muted">
            Words that a hook rephrased, and whatever a hook did that left no trace in a session.
          </p>
        </Line>
      </dl>
    </section>
  );
}

function gapsOf({ metadataOnly, withoutHooks, withoutTranscript }: Coverage, kinds: CheckedProps["kinds"]) {
  const blind = formatList(kinds.flatMap(({ kind, needsContent }) => (needsContent ? kind : [])));
  const gaps: [sessions: number, lack: string][] = [
    [metadataOnly, `recorded in metadata-only mode: without the words, ${blind} cannot be found.`],
    [withoutHooks, "without hookscope's hooks: only the transcript was read, and no state file was watched."],
    [
      withoutTranscript,
      "without a transcript: replies are unknown, and so is what hooks said, unless the tap was on.",
    ],
  ];
  return gaps.flatMap(([sessions, lack]) => (sessions > 0 ? `${plural(sessions, "session")} ${lack}` : []));
}

const Line = ({ name, children }: { name: string; children: ReactNode }) => (
  <>
    <dt className="text-muted">{name}</dt>
    <dd>{children}</dd>
  </>
);
