import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { SessionLink, type SessionsById, sessionHref } from "@/components/sessions/session-link";
import { SessionState } from "@/components/sessions/session-state";
import { ButtonLink } from "@/components/ui/button";
import { cx, type Tone, toneFill, toneText } from "@/components/ui/classes";
import type { Hijack } from "@/domain/findings/finding";
import type { Session } from "@/domain/sessions/session";
import { formatCount, oneLine, relativeTo } from "@/domain/text/format";

/** Who did it, through which hook, to whom, and what it cost. */
export function HijackDetails({ hijack, sessions }: { hijack: Hijack; sessions: SessionsById }) {
  const owner = sessions.get(hijack.owner);
  const victim = sessions.get(hijack.victim);
  const inProject = (path: string) => relativeTo(hijack.project, path);
  const arrow = <ArrowRight className="self-center text-muted" />;

  return (
    <>
      <div className="flex gap-2">
        <Party name="Owner" tone="loop" session={owner} note={hijack.ownerEvidence}>
          <SessionLink id={hijack.owner} session={owner} />
        </Party>
        {arrow}
        <Party name="Stop hook" tone="neutral" note={hijack.hook ?? "The client did not record its command."}>
          <p className="truncate font-medium">{hijack.plugin ?? "Unknown plugin"}</p>
        </Party>
        {arrow}
        <Party name="Victim" tone="danger" session={victim} note={`Told to: ${oneLine(hijack.prompt)}`}>
          <SessionLink id={hijack.victim} session={victim} />
        </Party>
      </div>
      <div className="flex flex-wrap items-center justify-between gap-x-8 gap-y-3">
        <dl className="flex min-w-0 flex-1 basis-96 gap-8">
          <Cost name="Iterations taken" value={hijack.blocksInVictim} />
          <Cost name="Tokens spent" value={hijack.tokens} />
          <Cost
            name="Files changed"
            value={hijack.filesChanged.length}
            note={hijack.filesChanged.map(inProject).join(", ")}
          />
        </dl>
        <ButtonLink href={sessionHref(hijack.victim, hijack.firstBlockId)}>
          Open the victim's timeline at the first foreign block
          <ArrowRight />
        </ButtonLink>
      </div>
    </>
  );
}

interface PartyProps {
  name: string;
  tone: Tone;
  session?: Session;
  note: string;
  children: ReactNode;
}

const Party = ({ name, tone, session, note, children }: PartyProps) => (
  <fieldset aria-label={name} className={cx("min-w-0 flex-1 rounded-md px-3 py-2.5", toneFill[tone])}>
    <div className={cx("mb-1 flex h-4.5 items-center justify-between font-medium text-xs", toneText[tone])}>
      {name}
      {session && <SessionState session={session} />}
    </div>
    {children}
    <p title={note} className="wrap-anywhere mt-0.5 line-clamp-2 text-muted text-xs">
      {note}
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
