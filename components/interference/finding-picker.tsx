import { findingTitle, lookOf, sentenceCase } from "@/components/findings/finding-label";
import { FindingSentence } from "@/components/findings/finding-text";
import { Link } from "@/components/navigation/link";
import { toneText } from "@/components/ui/classes";
import { panelClass } from "@/components/ui/page";
import { Ago } from "@/components/ui/time";
import type { Finding } from "@/domain/findings/finding";

interface FindingPickerProps {
  findings: Finding[];
  chosen: Finding | undefined;
  hrefOf(finding: Finding): string;
}

export const FindingPicker = ({ findings, chosen, hrefOf }: FindingPickerProps) => (
  <div className={panelClass}>
    <ul aria-label="Findings" className="divide-y overflow-y-auto max-xl:max-h-40">
      {findings.map((finding) => {
        const { tone, icon: Icon } = lookOf(finding);
        return (
          <li key={finding.id}>
            <Link
              href={hrefOf(finding)}
              aria-current={finding.id === chosen?.id || undefined}
              className="block px-3 py-2 hover:bg-hover aria-[current]:bg-accent-soft"
            >
              <span className="flex items-center gap-2 text-xs">
                <Icon className={toneText[tone]} />
                <span className="truncate font-semibold text-sm">{findingTitle(finding)}</span>
                <span className="flex-1 text-muted">
                  {finding.status !== "open" && sentenceCase(finding.status)}
                </span>
                <Ago at={finding.lastAt} />
              </span>
              <span className="wrap-anywhere mt-0.5 line-clamp-1 pl-5.5 text-muted text-xs xl:line-clamp-2">
                <FindingSentence finding={finding} />
              </span>
            </Link>
          </li>
        );
      })}
    </ul>
  </div>
);
