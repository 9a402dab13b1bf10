import { ArrowRight, Ellipsis, Search, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { searchPage } from "@/components/navigation/pages";
import { ShortId, sessionHref, sessionTitle } from "@/components/sessions/session-link";
import { ProjectName } from "@/components/ui/path";
import { Ago } from "@/components/ui/time";
import { type EventHit, type HitGroup, MAX_QUERY } from "@/domain/events/search";
import type { Session } from "@/domain/sessions/session";
import { Hit, moreOf, titleOf } from "./hit";
import type { Answer } from "./use-search";

interface Option {
  key: string;
  /** Absent for an event of no session, which has no page. */
  href?: string;
  content: ReactNode;
}

interface OptionGroup {
  key: string;
  heading: string;
  aside?: ReactNode;
  /** It stays in sight below the others, and has no heading there. */
  pinned?: boolean;
  options: Option[];
}

export interface PageLink {
  name: string;
  href: string;
}

/** What the palette offers, under each heading that has anything. */
export function optionsOf(pages: readonly PageLink[], { query, results }: Answer): OptionGroup[] {
  const typed = query.trim().toLowerCase();
  const q = query.trim().slice(0, MAX_QUERY);
  const { sessions = [], groups = [], hasMoreGroups } = results ?? {};
  const named = (heading: string, options: Option[]) => ({ key: heading, heading, options });
  const all = linkOption(
    searchPage.href({ q }),
    Search,
    hasMoreGroups ? "All results, in more sessions" : "All results",
  );
  return [
    named(
      "Pages",
      pages
        .filter(({ name }) => name.toLowerCase().startsWith(typed))
        .map(({ href, name }) => linkOption(href, ArrowRight, name)),
    ),
    named("Sessions", sessions.map(sessionOption)),
    ...groups.map((group) => hitGroup(group, q)),
    { ...named("By project, kind or date", groups.length > 0 ? [all] : []), pinned: true },
  ].filter(({ options }) => options.length > 0);
}

function hitGroup(group: HitGroup, q: string): OptionGroup {
  const { sessionId: session, project, events } = group;
  const more = session !== null && moreOf(group);
  const rest = more ? [linkOption(searchPage.href({ q, session }), Ellipsis, `${more} in this session`)] : [];
  return {
    key: `in ${session}`,
    heading: titleOf(group),
    aside: <ProjectName path={project} />,
    options: [...events.map(eventOption), ...rest],
  };
}

const linkOption = (href: string, Icon: typeof Search, text: string): Option => ({
  key: href,
  href,
  content: (
    <>
      <Icon className="text-muted" />
      {text}
    </>
  ),
});

const sessionOption = (session: Session): Option => ({
  key: sessionHref(session.id),
  href: sessionHref(session.id),
  content: (
    <>
      <SquareTerminal className="text-muted" />
      <span className="truncate">{sessionTitle(session)}</span>
      <ShortId id={session.id} />
      <Aside at={session.lastEventAt}>
        <span className="max-w-36 truncate max-sm:hidden">
          <ProjectName path={session.project} />
        </span>
      </Aside>
    </>
  ),
});

const eventOption = (hit: EventHit): Option => ({
  key: String(hit.id),
  href: hit.sessionId === null ? undefined : sessionHref(hit.sessionId, hit.id),
  content: (
    <>
      <Hit hit={hit} />
      <Aside at={hit.at} />
    </>
  ),
});

const Aside = ({ at, children }: { at: Date; children?: ReactNode }) => (
  <span className="ml-auto flex shrink-0 gap-2 pl-2 text-muted text-xs">
    {children}
    <span className="w-18 text-right">
      <Ago at={at} />
    </span>
  </span>
);
