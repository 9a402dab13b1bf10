import { Fragment, type ReactNode } from "react";
import { Link } from "@/components/navigation/link";
import { ExportButton } from "@/components/sessions/export-button";
import { type SessionsById, sessionHref } from "@/components/sessions/session-link";
import { cx } from "@/components/ui/classes";
import { panelClass } from "@/components/ui/page";
import { ProjectName } from "@/components/ui/path";
import { Ago } from "@/components/ui/time";
import type { Aftermath } from "@/domain/findings/aftermath";
import type { Finding } from "@/domain/findings/finding";
import { pathOf } from "@/domain/findings/path";
import { folderOf } from "@/domain/sessions/project-name";
import { Changes } from "./changes";
import { FindingLabel, findingHref, findingTitle } from "./finding-label";
import { FindingSentence } from "./finding-text";
import { type FixActions, Fixes, openFixes } from "./fixes";
import { PathDetails } from "./path-details";

interface FindingCardProps {
  finding: Finding;
  sessions: SessionsById;
  actions: FixActions;
  menu: ReactNode;
  /** Given where there is room for diffs. */
  aftermath?: Aftermath;
}

/** Any kind of finding, from the fields that all have. One with a path shows it under the summary. */
export function FindingCard({ finding, sessions, actions, menu, aftermath }: FindingCardProps) {
  const path = pathOf(finding);
  return (
    <article aria-label={findingTitle(finding)} className={cx(panelClass, "relative")}>
      <div className="flex flex-col gap-3 p-4">
        <div>
          <div className="flex flex-wrap items-center gap-x-5 gap-y-1 text-muted max-sm:gap-x-3 sm:pr-28">
            <h3 className="flex-1 text-ink max-sm:basis-full max-sm:pr-28">
              <Link href={findingHref(finding.id)} className="flex w-fit hover:text-accent">
                <FindingLabel finding={finding} />
              </Link>
            </h3>
            {finding.count > 1 && <span>{finding.count} times</span>}
            <ProjectName path={finding.project} />
            <Ago at={finding.lastAt} />
          </div>
          <p className="wrap-anywhere mt-1.5">
            <FindingSentence finding={finding} />
          </p>
        </div>
        {path && <PathDetails finding={finding} path={path} sessions={sessions} />}
        <Facts facts={finding.facts} />
      </div>
      <div className="flex border-t max-lg:flex-col max-lg:divide-y lg:divide-x">
        <div className="min-w-0 flex-1 p-4">
          <h4 className="mb-1.5 font-medium text-muted text-xs">What happened</h4>
          <Story finding={finding} />
        </div>
        {openFixes(finding).length > 0 && (
          <div className="min-w-0 p-4 lg:w-2/5">
            <h4 className="mb-2 font-medium text-muted text-xs">What to do</h4>
            <Fixes finding={finding} actions={actions} />
          </div>
        )}
      </div>
      {path && aftermath && (
        <Changes aftermath={aftermath} victim={path.victim} project={folderOf(finding.project)} />
      )}
      {/* Last, so that the keyboard reaches the fixes first. */}
      <div className="absolute top-3.5 right-2 flex">
        {finding.sessionIds.length > 0 && <ExportButton sessionIds={finding.sessionIds} />}
        {menu}
      </div>
    </article>
  );
}

const Facts = ({ facts = [] }: Pick<Finding, "facts">) =>
  facts.length > 0 && (
    <dl className="grid grid-cols-[max-content_1fr] items-baseline gap-x-4 gap-y-1 rounded-lg bg-canvas px-3 py-2 max-sm:grid-cols-1">
      {facts.map(({ label, value }) => (
        <Fragment key={`${label} ${value}`}>
          <dt className="text-muted text-xs">{label}</dt>
          <dd className="wrap-anywhere line-clamp-6 whitespace-pre-wrap">{value}</dd>
        </Fragment>
      ))}
    </dl>
  );

const stepClass = "-mx-2 flex items-baseline gap-2.5 rounded-md px-2 py-1";

const Story = ({ finding }: { finding: Finding }) => (
  <ol>
    {finding.story.map(({ text, sessionId, eventId }, index) => {
      const line = (
        <>
          <span className="w-4.5 shrink-0 rounded-full bg-line text-center font-medium text-xs/4.5 tabular-nums">
            {index + 1}
          </span>
          <span className="wrap-anywhere flex-1">
            {text === finding.summary && sessionId !== null ? (
              "See it on the timeline."
            ) : (
              <FindingSentence finding={finding} text={text} />
            )}
          </span>
        </>
      );
      return (
        <li key={`${eventId} ${text}`} data-step={index + 1}>
          {sessionId === null ? (
            <div className={stepClass}>{line}</div>
          ) : (
            <Link href={sessionHref(sessionId, eventId)} className={`${stepClass} hover:bg-hover`}>
              {line}

              <span className="shrink-0 text-accent text-xs tabular-nums">Event {eventId}</span>
            </Link>
          )}
        </li>
      );
    })}
  </ol>
);
