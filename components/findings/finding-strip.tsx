import { ButtonLink } from "@/components/ui/button";
import { Ago } from "@/components/ui/time";
import type { Finding } from "@/domain/findings/finding";
import { FindingLabel } from "./finding-label";
import { FindingText } from "./finding-text";
import { type FixActions, FixButton, openFixes } from "./fixes";

/** Findings at a line each, where cards would push the page's own subject out of sight. */
export const FindingStrip = ({ findings, actions }: { findings: Finding[]; actions: FixActions }) => (
  <ul aria-label="Findings" className="divide-y">
    {findings.map((finding) => (
      <li key={finding.id} className="flex items-center gap-x-3 gap-y-0.5 px-4 py-2 max-lg:flex-wrap">
        <FindingLabel finding={finding} />
        <p
          title={finding.summary}
          className="wrap-anywhere line-clamp-2 flex-1 max-lg:order-last max-lg:line-clamp-1 max-lg:basis-full"
        >
          <FindingText finding={finding} text={finding.summary} />
        </p>
        <span className="max-lg:hidden">
          <Ago at={finding.lastAt} />
        </span>
        <ButtonLink small href={{ pathname: "/interference", query: { finding: finding.id } }}>
          Full story
        </ButtonLink>
        {openFixes(finding).map((fix) => (
          <FixButton key={fix.label} findingId={finding.id} fix={fix} actions={actions} small />
        ))}
      </li>
    ))}
  </ul>
);
