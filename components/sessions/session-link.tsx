import { Link } from "@/components/navigation/link";
import { cx } from "@/components/ui/classes";
import type { Session } from "@/domain/sessions/session";
import { oneLine, shortId } from "@/domain/text/format";

/** The sessions that a page mentions, by id. One that was never recorded is absent. */
export type SessionsById = ReadonlyMap<string, Session>;

export const sessionHref = (id: string, eventId?: number) =>
  `/sessions/${encodeURIComponent(id)}${eventId === undefined ? "" : `?event=${eventId}`}`;

export const sessionTitle = ({ title }: Session) => oneLine(title ?? "") || "Untitled session";

/** Beside a title it gives way in a narrow window. */
export const ShortId = ({ id }: { id: string }) => (
  <code title={id} className="shrink-0 font-normal text-muted text-xs max-sm:not-first:hidden">
    {shortId(id)}
  </code>
);

interface SessionLinkProps {
  id: string;
  session: Session | undefined;
  /** Onto a second line, where the link is narrow. */
  wraps?: boolean;
}

export function SessionLink({ id, session, wraps }: SessionLinkProps) {
  if (!session) return <ShortId id={id} />;
  return (
    <Link href={sessionHref(id)} className="group flex min-w-0 items-baseline gap-2">
      <span
        className={cx("font-medium group-hover:underline", wraps ? "wrap-anywhere line-clamp-2" : "truncate")}
      >
        {sessionTitle(session)}
      </span>{" "}
      <ShortId id={id} />
    </Link>
  );
}
