import { ChevronRight } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { toneText } from "@/components/ui/classes";
import { Ago } from "@/components/ui/time";
import { groupBy } from "@/domain/collections";
import type { Finding } from "@/domain/findings/finding";
import { plural } from "@/domain/text/format";
import { FindingLabel, findingHref, findingTitle, lookOf } from "./finding-label";
import { FindingSentence } from "./finding-text";
import { type FixActions, FixButton, openFixes, wrapsButtons } from "./fixes";

interface StripProps {
  /** The worst first. */
  findings: Finding[];
  actions: FixActions;
}

/** The worst finding, and a line that opens to the others. More would push the page's own subject out of sight. */
export function FindingStrip({ findings: [worst, ...others], actions }: StripProps) {
  if (!worst) return null;
  return (
    <div className="shrink-0 border-b bg-canvas">
      <Lines label="Findings" findings={[worst]} actions={actions} />
      {others.length > 0 && (
        <details className="group border-t">
          <summary className="flex h-6 cursor-pointer items-center gap-2 whitespace-nowrap px-4 text-muted text-xs -outline-offset-2 hover:bg-hover">
            <ChevronRight className="group-open:rotate-90" />
            {plural(others.length, "more finding")}{" "}
            <span className="truncate">
              {Array.from(groupBy(others, findingTitle), ([title, [first]]) => (
                <span key={title} className={`mr-2 font-medium ${toneText[lookOf(first).tone]}`}>
                  {title}{" "}
                </span>
              ))}
            </span>
          </summary>
          <div className="max-h-[25dvh] overflow-y-auto border-t">
            <Lines label="The others" findings={others} actions={actions} />
          </div>
        </details>
      )}
    </div>
  );
}

const Lines = ({ label, findings, actions }: StripProps & { label: string }) => (
  <ul aria-label={label} className="divide-y">
    {findings.map((finding) => (
      <li
        key={finding.id}
        className={`flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-1.5 ${wrapsButtons}`}
      >
        <FindingLabel finding={finding} />
        <p
          title={finding.summary}
          className="wrap-anywhere line-clamp-2 flex-1 basis-96 max-lg:order-last max-lg:line-clamp-1 max-lg:basis-full"
        >
          <FindingSentence finding={finding} />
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
