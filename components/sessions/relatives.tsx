import { CornerDownRight, CornerLeftUp } from "lucide-react";
import { Link } from "@/components/navigation/link";
import type { Session } from "@/domain/sessions/session";
import { shortId } from "@/domain/text/format";
import { sessionHref, sessionTitle } from "./session-link";

const MOST_CHILDREN = 3;

/** The session that this one was cleared or forked from, and those that came from it. */
export function Relatives({ session, among }: { session: Session; among: Session[] }) {
  const parent = among.filter(({ id }) => id === session.parentId);
  const children = among.filter(({ parentId }) => parentId === session.id).slice(0, MOST_CHILDREN);
  return [...parent, ...children].map((relative) => {
    const [Icon, word] =
      relative.id === session.parentId ? [CornerLeftUp, "from"] : [CornerDownRight, "into"];
    return (
      <Link
        key={relative.id}
        href={sessionHref(relative.id)}
        title={`Cleared or forked ${word}: ${sessionTitle(relative)}`}
        className="flex shrink-0 items-center gap-1 text-muted text-xs hover:text-accent"
      >
        <Icon />
        {word} <code>{shortId(relative.id)}</code>
      </Link>
    );
  });
}
