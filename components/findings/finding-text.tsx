import { cx, toneText } from "@/components/ui/classes";
import type { Finding } from "@/lib/events/finding";
import { shortId } from "@/lib/text/format";

export function toneOf(finding: Finding, sessionId: string) {
  if (finding.kind !== "loop-hijack") return "accent";
  return sessionId === finding.victim ? "danger" : "loop";
}

/** A sentence of a finding, with each session's id in the colour of its part: ids alone all look alike. */
export const FindingText = ({ finding, text }: { finding: Finding; text: string }) =>
  text.split(/\b([\da-f]{8})\b/).map((part, index) => {
    const sessionId = finding.sessionIds.find((id) => shortId(id) === part);
    if (!sessionId) return part;
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: A word has no identity but its place.
      <code key={index} className={cx("font-medium text-xs", toneText[toneOf(finding, sessionId)])}>
        {part}
      </code>
    );
  });
