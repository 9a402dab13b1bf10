import { ButtonLink } from "@/components/ui/button";
import { Ago } from "@/components/ui/time";
import type { Finding } from "@/domain/findings/finding";
import { FindingLabel, findingHref } from "./finding-label";
import { FindingText } from "./finding-text";
import { type FixActions, FixButton, openFixes, wrapsButtons } from "./fixes";

/** Findings at a line each, where cards would push the page's own subject out of sight. */
export const FindingStrip = ({ findings, actions }: { findings: Finding[]; actions: FixActions }) => (
  <ul aria-label="Findings" className="divide-y">
    {findings.map((finding) => (
      <li
        key={finding.id}
        className={`flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2 ${wrapsButtons}`}
      >
        <FindingLabel finding={finding} />
        <p
          title={finding.summary}
          className="wrap-anywhere line-clamp-2 flex-1 basis-96 max-lg:order-last max-lg:line-clamp-1 max-lg:basis-full"
        >
          <FindingText finding={finding} text={finding.summary} />
        </p>
        <span className="max-lg:hidden">
          <Ago at={finding.lastAt} />
        </span>
        <ButtonLink small href={findingHref(finding.id)}>
          Full story
        </ButtonLink>
        <div className="flex flex-wrap gap-x-2 gap-y-1 empty:hidden">
          {openFixes(finding).map((fix) => (
            <FixButton key={fix.label} findingId={finding.id} fix={fix} actions={actions} small />
          ))}
        </div>
      </li>
    ))}
  </ul>
);
