import type { ReactNode } from "react";
import { FindingLabel, findingHref } from "@/components/findings/finding-label";
import { FindingSentence } from "@/components/findings/finding-text";
import { Link } from "@/components/navigation/link";
import { cx } from "@/components/ui/classes";
import { panelClass } from "@/components/ui/page";
import { ProjectName } from "@/components/ui/path";
import { Ago } from "@/components/ui/time";
import type { Finding } from "@/domain/findings/finding";
import { plural } from "@/domain/text/format";

interface FindingListProps {
  findings: Finding[];
  menuOf(finding: Finding): ReactNode;
}

/** Every row is as high as the next, so that a summary which grows moves none. */
export const FindingList = ({ findings, menuOf }: FindingListProps) => (
  <ul aria-label="Findings" className={cx(panelClass, "divide-y")}>
    {findings.map((finding) => (
      <li key={finding.id} className="flex items-center pr-2 hover:bg-hover">
        <Link
          href={findingHref(finding.id)}
          className="grid min-w-0 flex-1 grid-cols-1 items-center gap-x-6 gap-y-0.5 py-2 pr-2 pl-4 -outline-offset-2 lg:grid-cols-[1fr_auto]"
        >
          <span className="flex min-w-0 flex-col gap-0.5">
            <FindingLabel finding={finding} />
            <span
              title={finding.summary}
              className="wrap-anywhere line-clamp-2 h-10 pl-5.5 text-muted sm:line-clamp-1 sm:h-5"
            >
              <FindingSentence finding={finding} />
            </span>
          </span>
          <span className="flex gap-3 max-lg:pl-5.5 max-lg:text-xs">
            <span className="truncate lg:w-36">
              <ProjectName path={finding.project} />
            </span>
            <span className="shrink-0 text-right text-muted tabular-nums lg:w-20">
              {finding.count > 1 ? plural(finding.count, "time") : "once"}
            </span>
            <span className="shrink-0 text-right lg:w-22">
              <Ago at={finding.lastAt} />
            </span>
          </span>
        </Link>
        {menuOf(finding)}
      </li>
    ))}
  </ul>
);
