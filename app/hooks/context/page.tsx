import { MessageSquareText } from "lucide-react";
import { notFound } from "next/navigation";
import { LATELY, ScopeChoices, scopeOf } from "@/app/hooks/scope";
import { ToldList } from "@/components/hooks/told-list";
import { Link } from "@/components/navigation/link";
import { Pager } from "@/components/navigation/pager";
import { contextPage, type SearchProps } from "@/components/navigation/pages";
import { SessionLink } from "@/components/sessions/session-link";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { namesFor } from "@/db/queries/names";
import { getSession } from "@/db/queries/sessions";
import { sum } from "@/domain/collections";
import { hooksUnder } from "@/domain/hooks/report";
import type { ToldByHook } from "@/domain/hooks/told";
import { plural, shortId } from "@/domain/text/format";
import { gatherHooks, gatherSessionHooks } from "@/lib/actions/hooks/gather-hooks";
import { reportTold } from "@/lib/actions/hooks/report-told";
import { consoleHost } from "@/lib/runtime/console-host";

export const metadata = { title: "What hooks told the model" };

/** How many of a hook's texts are shown among other hooks', and on a page of its own. */
const [FEW, PAGE] = [3, 40];

export default async function ContextPage(props: SearchProps) {
  const params = await contextPage.load(props);
  const { hook: chosen, page } = params;
  const host = consoleHost();
  const session = params.session === null ? undefined : (getSession(host.db, params.session) ?? notFound());
  const scope = scopeOf(host, params);
  const all = session ? gatherSessionHooks(host, session) : gatherHooks(host, scope.project, LATELY).hooks;
  const isOne = all.some(({ key }) => key === chosen);
  const texts = isOne ? { offset: (page - 1) * PAGE, limit: PAGE } : { offset: 0, limit: FEW };
  const told = reportTold(host.db, hooksUnder(chosen, all), texts);
  const sizeOf = (hooks: ToldByHook[]) => sum(hooks.map(({ chars }) => chars));
  const groups = scope.group(told).sort((a, b) => sizeOf(b.hooks) - sizeOf(a.hooks));
  const runs = told.flatMap((hook) => hook.texts.flatMap((text) => text.runs));
  const names = namesFor(
    host.db,
    runs.map(({ sessionId }) => shortId(sessionId)),
  );

  const href = (hook?: string, page?: number) =>
    contextPage.href({ ...(session ? { session: session.id } : scope.params), hook, page });
  const more = ({ key, textCount }: ToldByHook) =>
    isOne ? (
      <Pager page={page} pages={Math.ceil(textCount / PAGE)} href={(page) => href(key, page)} />
    ) : (
      <Link href={href(key)} className="text-accent hover:underline">
        All {plural(textCount, "text")}
      </Link>
    );

  return (
    <Page
      title={session ? "Told the model" : "Hooks"}
      note={`Hooks added ${plural(sizeOf(told), "character")} to the model’s context${chosen ? " here" : ""}.`}
      actions={
        <>
          {chosen && <ButtonLink href={href()}>All hooks</ButtonLink>}
          {session && <SessionLink id={session.id} session={session} />}
        </>
      }
    >
      {!session && <ScopeChoices scope={scope} page={contextPage} />}
      {told.length > 0 ? (
        <div className="flex flex-col gap-3">
          <ToldList groups={groups} more={more} names={names} />
          <p className="text-muted text-xs">
            Sizes are in characters, as the hook gave them. The reasons of blocks are in the timeline.
            {!session && ` The figures cover each project’s latest ${LATELY.sessions} sessions.`}
          </p>
        </div>
      ) : (
        <EmptyState icon={MessageSquareText} title="No hook added any context">
          What hooks give the model with <code className="text-xs">additionalContext</code>, or print at a
          session’s start or on a prompt, appears here.
        </EmptyState>
      )}
    </Page>
  );
}
