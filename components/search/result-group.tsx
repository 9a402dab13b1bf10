import { Ellipsis } from "lucide-react";
import { Link } from "@/components/navigation/link";
import { ShortId, sessionHref } from "@/components/sessions/session-link";
import { panelClass } from "@/components/ui/page";
import { ProjectName } from "@/components/ui/path";
import { DateAndTime } from "@/components/ui/time";
import type { EventHit, HitGroup } from "@/domain/events/search";
import { Hit, moreOf, titleOf } from "./hit";

const rowClass = "flex h-7.5 items-center gap-2.5 px-3";
const linkClass = `${rowClass} -outline-offset-2 hover:bg-hover`;

/** One session's results. `moreHref` leads to all of them, unless this is that page. */
export function ResultGroup({ group, moreHref }: { group: HitGroup; moreHref?: string }) {
  const { sessionId, project, events } = group;
  const more = moreOf(group);
  return (
    <div className={panelClass}>
      <div className={`${rowClass} bg-canvas`}>
        <h2 className="truncate font-semibold">
          {sessionId === null ? (
            titleOf(group)
          ) : (
            <Link href={sessionHref(sessionId)} className="hover:underline">
              {titleOf(group)}
            </Link>
          )}
        </h2>
        {sessionId !== null && group.title && <ShortId id={sessionId} />}
        <span className="ml-auto max-w-1/3 shrink-0 truncate text-muted">
          <ProjectName path={project} />
        </span>
      </div>
      <ul aria-label={`Results in ${titleOf(group)}`} className="*:border-t">
        {events.map((hit) => (
          <li key={hit.id}>
            {sessionId === null ? (
              <div className={rowClass}>
                <Cells hit={hit} />
              </div>
            ) : (
              <Link href={sessionHref(sessionId, hit.id)} className={linkClass}>
                <Cells hit={hit} />
              </Link>
            )}
          </li>
        ))}
        {moreHref && more && (
          <li>
            <Link href={moreHref} className={`${linkClass} text-muted`}>
              <Ellipsis />
              {more} in this session
            </Link>
          </li>
        )}
      </ul>
    </div>
  );
}

const Cells = ({ hit }: { hit: EventHit }) => (
  <>
    <Hit hit={hit} />
    <span className="ml-auto shrink-0 pl-2 text-xs">
      <DateAndTime at={hit.at} />
    </span>
  </>
);
