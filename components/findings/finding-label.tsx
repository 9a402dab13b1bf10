import { CircleCheck, Info, OctagonAlert, TriangleAlert } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { toneText } from "@/components/ui/classes";
import type { Headline } from "@/domain/findings/finding";

const severities = {
  error: { tone: "danger", icon: OctagonAlert },
  warning: { tone: "warning", icon: TriangleAlert },
  info: { tone: "accent", icon: Info },
} as const;

const closed = { tone: "neutral", icon: CircleCheck } as const;

export const lookOf = ({ status, severity }: Headline) => (status === "open" ? severities[severity] : closed);

export const sentenceCase = (name: string) =>
  name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");

export const findingTitle = ({ kind, title }: Pick<Headline, "kind" | "title">) =>
  title ?? sentenceCase(kind);

export const findingHref = (id: string) => `/findings/${encodeURIComponent(id)}`;

/** Its kind and status. Only an open finding has a colour. */
export function FindingLabel({ finding }: { finding: Headline }) {
  const { tone, icon: Icon } = lookOf(finding);
  return (
    <span className="flex shrink-0 items-center gap-2 font-semibold">
      <Icon className={toneText[tone]} />
      {findingTitle(finding)} <Badge tone={tone}>{sentenceCase(finding.status)}</Badge>
    </span>
  );
}

/** The part that a session has in a finding. */
export function FindingBadge({ finding, sessionId }: { finding: Headline; sessionId: string }) {
  if (finding.kind !== "loop-hijack")
    return <Badge tone={lookOf(finding).tone}>{findingTitle(finding)}</Badge>;
  return finding.victim === sessionId ? (
    <Badge tone="danger">Captured</Badge>
  ) : (
    <Badge tone="loop">Loop owner</Badge>
  );
}
