import { cx, toneText } from "@/components/ui/classes";
import type { Headline } from "@/domain/findings/finding";
import { shortId } from "@/domain/text/format";

export function toneOf(finding: Headline, sessionId: string) {
  if (finding.victim === undefined) return "accent";
  return sessionId === finding.victim ? "danger" : "loop";
}

/** A sentence of a finding, with `code` as code, and each session's id in the colour of its part. */
export const FindingText = ({ finding, text }: { finding: Headline; text: string }) =>
  text.split(/(`[^`]+`|\b[\da-f]{8}\b)/).map((part, index) => {
    const quoted = index % 2 === 1 && part.startsWith("`");
    const sessionId = finding.sessionIds.find((id) => shortId(id) === part);
    if (!sessionId && !quoted) return part;
    const look = cx("text-xs", sessionId && `font-medium ${toneText[toneOf(finding, sessionId)]}`);
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: A word has no identity but its place.
      <code key={index} className={look}>
        {quoted ? part.slice(1, -1) : part}
      </code>
    );
  });
