import { Link } from "@/components/navigation/link";
import { Named } from "@/components/sessions/named";
import { sessionHref } from "@/components/sessions/session-link";
import type { EventOrigin } from "@/domain/findings/origin";
import { deedOf, standingNames } from "@/domain/findings/path";
import { baseName, oneLine } from "@/domain/text/format";

/** Which other session a hook had its words from. It passes no verdict: that is for a finding. */
export function OriginNote({ origin }: { origin: EventOrigin }) {
  const { owner, sourceId, said, standing, carrier, words } = origin;
  return (
    <section aria-label="Origin" className="wrap-anywhere rounded-md bg-loop-soft px-3 py-2">
      <h3 className="font-medium text-loop text-xs">Origin</h3>
      <p>
        The {said} goes back to{" "}
        <Link href={sessionHref(owner, sourceId)} className="underline hover:text-accent">
          <Named text={deedOf(origin)} />
        </Link>
        , {standingNames[standing]}.
        {carrier && (
          <>
            {" "}
            It came by way of{" "}
            <code title={carrier} className="text-xs">
              {baseName(carrier)}
            </code>
            .
          </>
        )}
      </p>
      <blockquote className="mt-1.5 border-loop border-l-2 pl-2.5">{oneLine(words, 300)}</blockquote>
    </section>
  );
}
