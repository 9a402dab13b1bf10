import { Fragment, type ReactNode } from "react";
import { cx, toneText } from "@/components/ui/classes";
import { ShortPaths } from "@/components/ui/path";
import type { Headline } from "@/domain/findings/finding";
import { nameIn } from "@/domain/sessions/names";

export function toneOf(finding: Headline, sessionId: string) {
  if (finding.victim === undefined) return "accent";
  return sessionId === finding.victim ? "danger" : "loop";
}

/** Code, a session's name, or the id of one that has none. */
const MARKED = /(`[^`]+`|“[^”]+”(?: \([\da-f]{8}\))?|\b[\da-f]{8}\b)/;

interface TextProps {
  finding: Headline;
  text: string;
  /** Draws the words that are not marked. */
  plain?(text: string): ReactNode;
}

/** Words of a finding, with `code` as code, and each session in the colour of its part. */
export const FindingText = ({ finding, text, plain = (words) => words }: TextProps) =>
  text.split(MARKED).map((part, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: A word has no identity but its place.
    <Fragment key={index}>{(index % 2 === 1 && marked(finding, part)) || plain(part)}</Fragment>
  ));

/** Its summary, or a step of its story. Whole paths would crowd that out, and are left to its facts and fixes. */
export const FindingSentence = ({
  finding,
  text = finding.summary,
}: {
  finding: Headline;
  text?: string;
}) => (
  <FindingText
    finding={finding}
    text={text}
    plain={(words) => (words.includes("/") ? <ShortPaths text={words} project={finding.project} /> : words)}
  />
);

function marked(finding: Headline, part: string): ReactNode {
  if (part.startsWith("`")) return <code className="text-xs">{part.slice(1, -1)}</code>;
  const sessionId = finding.sessionIds.find((id) => nameIn(finding.names, id) === part);
  if (!sessionId) return null;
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
