import { CornerDownRight, CornerLeftUp } from "lucide-react";
import { Link } from "@/components/navigation/link";
import { nameIn, namesOf } from "@/domain/sessions/names";
import type { Session } from "@/domain/sessions/session";
import { sessionHref, sessionTitle } from "./session-link";

const MOST_CHILDREN = 3;

/** The session that this one was cleared or forked from, and those that came from it. */
export function Relatives({ session, among }: { session: Session; among: Session[] }) {
  const parent = among.filter(({ id }) => id === session.parentId);
  const children = among.filter(({ parentId }) => parentId === session.id).slice(0, MOST_CHILDREN);
  const names = namesOf([...parent, ...children], [session]);
  return [...parent, ...children].map((relative) => {
    const [Icon, word] =
      relative.id === session.parentId ? [CornerLeftUp, "from"] : [CornerDownRight, "into"];
    return (
      <Link
        key={relative.id}
        href={sessionHref(relative.id)}
        title={`Cleared or forked ${word}: ${sessionTitle(relative)}`}
        className="flex min-w-0 items-center gap-1 text-muted text-xs hover:text-accent"
      >
        <Icon />
        <span className="truncate">
          {word} {nameIn(names, relative.id)}
        </span>
      </Link>
    );
  });
}
