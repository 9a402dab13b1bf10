import { cx, toneText } from "@/components/ui/classes";
import type { Headline } from "@/domain/findings/finding";
import { nameIn } from "@/domain/sessions/names";

export function toneOf(finding: Headline, sessionId: string) {
  if (finding.victim === undefined) return "accent";
  return sessionId === finding.victim ? "danger" : "loop";
}

/** Code, a session's name, or the id of one that has none. */
const MARKED = /(`[^`]+`|“[^”]+”(?: \([\da-f]{8}\))?|\b[\da-f]{8}\b)/;

/** A sentence of a finding, with `code` as code, and each session in the colour of its part. */
export const FindingText = ({ finding, text }: { finding: Headline; text: string }) =>
  text
    .split(MARKED)
    // biome-ignore lint/suspicious/noArrayIndexKey: A word has no identity but its place.
    .map((part, index) => (index % 2 === 0 ? part : <Marked key={index} finding={finding} part={part} />));

function Marked({ finding, part }: { finding: Headline; part: string }) {
  if (part.startsWith("`")) return <code className="text-xs">{part.slice(1, -1)}</code>;
  const sessionId = finding.sessionIds.find((id) => nameIn(finding.names, id) === part);
  if (!sessionId) return part;
  const isId = sessionId.startsWith(part);
  return (
    <bdi
      title={`Session ${sessionId}`}
      className={cx("font-medium", isId && "font-mono text-xs", toneText[toneOf(finding, sessionId)])}
    >
      {part}
    </bdi>
  );
}
