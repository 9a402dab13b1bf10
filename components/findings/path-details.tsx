import { ArrowRight } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { SessionLink, type SessionsById, sessionHref } from "@/components/sessions/session-link";
import { SessionState } from "@/components/sessions/session-state";
import { ButtonLink } from "@/components/ui/button";
import { cx, type Tone, toneFill, toneText } from "@/components/ui/classes";
import type { Finding } from "@/domain/findings/finding";
import { outcomeOf, type Path } from "@/domain/findings/path";
import { folderOf } from "@/domain/sessions/project-name";
import type { Session } from "@/domain/sessions/session";
import { baseName, formatCount, oneLine, relativeTo } from "@/domain/text/format";
import { sentenceCase } from "./finding-label";

interface PathDetailsProps {
  finding: Finding;
  path: Path;
  sessions: SessionsById;
}

/** Whose words went through which file and hook to whom, and what it cost. */
export function PathDetails({ finding, path, sessions }: PathDetailsProps) {
  const { carrier, hook, changedFiles } = path;
  const [owner, victim] = [sessions.get(path.owner), sessions.get(path.victim)];
  const inProject = (file: string) => relativeTo(folderOf(finding.project), file);
  const arrow = <ArrowRight className="shrink-0 self-center text-muted max-md:rotate-90" />;

  return (
    <>
      <div className="flex gap-1.5 max-md:flex-col">
        <Station name="Owner" tone="loop" session={owner} note={path.deed}>
          <SessionLink id={path.owner} session={owner} wraps />
        </Station>
        {arrow}
        {carrier && (
          <>
            <Station name={sentenceCase(carrier.kind)} note={inProject(carrier.name)}>
              <p className="truncate font-medium">{baseName(carrier.name)}</p>
            </Station>
            {arrow}
          </>
        )}
        <Station name={`${hook.event} hook`} note={hook.command ?? "The client did not record its command."}>
          <p title={hook.name} className="wrap-anywhere line-clamp-2 font-medium">
            {hook.name}
          </p>
        </Station>
        {arrow}
        <Station name="Victim" tone="danger" session={victim} note={`It was ${outcomeOf(path)}.`}>
          <SessionLink id={path.victim} session={victim} wraps />
        </Station>
      </div>
      <div className="flex items-baseline gap-3">
        <p className="shrink-0 text-muted text-xs">What crossed</p>
        <blockquote className="wrap-anywhere line-clamp-3 border-loop border-l-2 pl-2.5">
          {oneLine(path.words, 600)}
        </blockquote>
      </div>
      <div className="flex flex-wrap items-center justify-between gap-x-8 gap-y-3">
        <dl className="flex min-w-0 flex-1 basis-96 gap-8">
          {path.costs.map((cost) => (
            <Cost key={cost.name} {...cost} />
          ))}
          <Cost
            name="Files changed"
            value={changedFiles.length}
            note={changedFiles.map(inProject).join(", ")}
          />
        </dl>
        <ButtonLink href={sessionHref(path.victim, path.saidId)}>
          <span>
            <span className="max-sm:hidden">Open the victim's timeline at the</span>
            <span className="sm:hidden">See the</span> first foreign {path.said}
          </span>
          <ArrowRight />
        </ButtonLink>
      </div>
    </>
  );
}

interface StationProps {
  name: string;
  tone?: Tone;
  session?: Session;
  note: string;
  children: ReactNode;
}

const Station = ({ name, tone = "neutral", session, note, children }: StationProps) => (
  <fieldset
    aria-label={name}
    className={cx(
      "min-w-0 rounded-md px-3 py-2.5",
      tone === "neutral" ? "md:flex-3" : "md:flex-4",
      toneFill[tone],
    )}
  >
    <div className={cx("mb-1 flex h-4.5 items-center justify-between font-medium text-xs", toneText[tone])}>
      <span className="truncate">{name}</span>
      {session && <SessionState session={session} />}
    </div>
    {children}
    <p title={note} className="wrap-anywhere mt-0.5 line-clamp-3 text-muted text-xs">
      {Array.from(note.matchAll(/.[^/]*\/?/gs), (step) => (
        <Fragment key={step.index}>
          {step[0]}
          <wbr />
        </Fragment>
      ))}
    </p>
  </fieldset>
);

const Cost = ({ name, value, note }: { name: string; value: number; note?: string }) => (
  <div className={note ? "min-w-0" : "shrink-0"}>
    <dt className="whitespace-nowrap text-muted text-xs">{name}</dt>
    <dd className="flex items-baseline gap-2">
      <span className="font-semibold text-base tabular-nums">{formatCount(value)}</span>
      {note && (
        <code title={note} className="truncate text-muted text-xs">
          {note}
        </code>
      )}
    </dd>
  </div>
);
