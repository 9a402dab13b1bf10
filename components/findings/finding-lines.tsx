"use client";

import { Link } from "@/components/navigation/link";
import { cx, toneText } from "@/components/ui/classes";
import { panelClass } from "@/components/ui/page";
import { ProjectName } from "@/components/ui/path";
import { Ago } from "@/components/ui/time";
import type { Headline } from "@/domain/findings/finding";
import { findingHref, findingTitle, lookOf } from "./finding-label";
import { FindingSentence } from "./finding-text";

/** A line each, with no button and no colour but its icon's, so that twenty are still easy to scan. */
export const FindingLines = ({ label, findings }: { label: string; findings: Headline[] }) => (
  <ul aria-label={label} className={cx(panelClass, "divide-y")}>
    {findings.map((finding) => {
      const { tone, icon: Icon } = lookOf(finding);
      return (
        <li key={finding.id}>
          <Link
            href={findingHref(finding.id)}
            title={finding.summary}
            className="flex h-8 items-center gap-2 px-4 hover:bg-hover"
          >
            <Icon
              role="img"
              aria-label={finding.status === "open" ? finding.severity : finding.status}
              className={toneText[tone]}
            />
            <span className="w-36 shrink-0 truncate font-medium max-sm:flex-1">{findingTitle(finding)}</span>
            <span className="flex-1 truncate text-muted max-sm:hidden">
              <FindingSentence finding={finding} />
            </span>
            <span className="w-24 shrink-0 truncate text-right xl:w-36">
              <ProjectName path={finding.project} />
            </span>
            <span className="w-22 shrink-0 text-right">
              <Ago at={finding.lastAt} />
            </span>
          </Link>
        </li>
      );
    })}
  </ul>
);
