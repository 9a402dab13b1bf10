import { Search, SearchX } from "lucide-react";
import type { inferParserType } from "nuqs/server";
import { searchAndName } from "@/app/_lib/search";
import { type SearchProps, searchPage } from "@/components/navigation/pages";
import { ResultGroup } from "@/components/search/result-group";
import { SearchForm } from "@/components/search/search-form";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { listProjects } from "@/db/queries/inbox";
import { searchKinds } from "@/domain/events/search";
import { plural } from "@/domain/text/format";
import { consoleHost } from "@/lib/runtime/console-host";

export const metadata = { title: "Search" };

type Params = inferParserType<typeof searchPage.params>;

const PER_PAGE = { groups: 15, events: 50 };

/** Midnight on this machine, some days after the start of one. */
function midnight(day: string, later = 0): Date {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + later);
  return time;
}

/** A page has several sessions or, with `session`, more of one. */
function find({ q, project, kind, from, to, session, page }: Params) {
  const slice = (limit: number) => ({ offset: (page - 1) * limit, limit });
  const { groups, events, hasMoreGroups } = searchAndName(consoleHost(), q ?? "", {
    projects: project.length > 0 ? project : undefined,
    kinds: kind.length > 0 ? kind.flatMap((name) => searchKinds[name].kinds) : undefined,
    from: from ? midnight(from) : undefined,
    before: to ? midnight(to, 1) : undefined,
    ...(session
      ? { sessionId: session, events: slice(PER_PAGE.events), groups: { limit: 1 } }
      : { groups: slice(PER_PAGE.groups) }),
  });
  const only = session && events.length > 0 && groups[0];
  if (!only) return { groups: session ? [] : groups, goesOn: hasMoreGroups };
  return {
    groups: [{ ...only, events }],
    goesOn: only.total > page * PER_PAGE.events,
    note: `${only.exact ? "" : "At least "}${plural(only.total, "result")} in one session, the newest first.`,
  };
}

export default async function SearchPage(props: SearchProps) {
  const params = await searchPage.load(props);
  const { q, project, kind, from, to, session, page } = params;
  const href = (change: Partial<Params>) => searchPage.href({ ...params, page: 1, ...change });
  const { groups, goesOn, note = "By session, the newest first." } = find(params);
  const projects = listProjects(consoleHost().db).map(({ path }) => path);
  const isNarrowed = Boolean(project[0] ?? kind[0] ?? from ?? to ?? session) || page > 1;

  return (
    <Page
      title="Search"
      note={note}
      actions={session && <ButtonLink href={href({ session: null })}>All sessions</ButtonLink>}
    >
      <div className="flex flex-col gap-3">
        <SearchForm projects={projects} />
        {groups.map((group) => (
          <ResultGroup
            key={group.sessionId}
            group={group}
            moreHref={session || !group.sessionId ? undefined : href({ session: group.sessionId })}
          />
        ))}
        {!q && (
          <EmptyState icon={Search} title="Type what you remember">
            Case, accents and punctuation are ignored, and the last word may be unfinished.
          </EmptyState>
        )}
        {q && groups.length === 0 && (
          <EmptyState
            icon={SearchX}
            title={`Nothing ${isNarrowed ? "here " : ""}has all of these words`}
            action={isNarrowed && <ButtonLink href={searchPage.href({ q })}>Search everything</ButtonLink>}
          >
            Of a long file or a tool's long output, only the start and the end are searched.
          </EmptyState>
        )}
        {(page > 1 || goesOn) && (
          <nav aria-label="Pages" className="flex justify-end gap-2">
            {page > 1 && <ButtonLink href={href({ page: page - 1 })}>Newer</ButtonLink>}
            {goesOn && <ButtonLink href={href({ page: page + 1 })}>Older</ButtonLink>}
          </nav>
        )}
      </div>
    </Page>
  );
}
