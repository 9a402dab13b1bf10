import { ArrowRight, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { ShortId, sessionHref, sessionTitle } from "@/components/sessions/session-link";
import { lookOf } from "@/components/timeline/event-look";
import { cx } from "@/components/ui/classes";
import { Ago } from "@/components/ui/time";
import { groupBy } from "@/domain/collections";
import type { EventHit } from "@/domain/events/search";
import type { Session } from "@/domain/sessions/session";
import { baseName, shortId } from "@/domain/text/format";
import type { Answer } from "./use-search";

export interface Option {
  key: string;
  /** Absent for an event of no session, which has no page. */
  href?: string;
  content: ReactNode;
}

export interface PageLink {
  name: string;
  href: string;
}

/** What the palette offers, under each heading that has anything. */
export function optionsOf(pages: readonly PageLink[], { query, results }: Answer): [string, Option[]][] {
  const typed = query.trim().toLowerCase();
  const groups = {
    Pages: pages.filter(({ name }) => name.toLowerCase().startsWith(typed)).map(pageOption),
    Sessions: results?.sessions.map(sessionOption) ?? [],
    Events: distinct(results?.events ?? []).map(eventOption),
  };
  return Object.entries(groups).filter(([, options]) => options.length > 0);
}

/** A tool call is two events, a last reply is in its Stop too, and a loop repeats itself. The newest stands for all. */
function distinct(hits: readonly EventHit[]): EventHit[] {
  const firsts = (all: readonly EventHit[], keyOf: (hit: EventHit) => unknown) =>
    [...groupBy(all, (hit) => `${hit.sessionId}:${keyOf(hit)}`).values()].flatMap((same) => same.slice(0, 1));
  const calls = firsts(hits, ({ id, tool, toolUseId }) => (tool && toolUseId) || id);
  return firsts(calls, ({ snippet }) => snippet.join(""));
}

const pageOption = ({ name, href }: PageLink): Option => ({
  key: href,
  href,
  content: (
    <>
      <ArrowRight className="text-muted" />
      {name}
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
      <Aside at={session.lastEventAt}>{baseName(session.project ?? "")}</Aside>
    </>
  ),
});

function eventOption(hit: EventHit): Option {
  const { icon: Icon, name, prose } = lookOf(hit);
  // biome-ignore lint/suspicious/noArrayIndexKey: a piece is nothing but its place.
  const pieces = hit.snippet.map((text, nth) => (nth % 2 ? <Match key={nth}>{text}</Match> : text));
  return {
    key: String(hit.id),
    href: hit.sessionId === null ? undefined : sessionHref(hit.sessionId, hit.id),
    content: (
      <>
        <Icon className={hit.failed ? "text-danger" : "text-muted"} />
        <span className="w-25 shrink-0 truncate text-muted">{name}</span>
        {hit.hook && <span className="max-w-1/3 shrink-0 truncate font-medium text-xs">{hit.hook}</span>}
        <span className={cx("truncate", !prose && "font-mono text-xs")}>{pieces}</span>
        <Aside at={hit.at}>{hit.sessionTitle ?? shortId(hit.sessionId ?? "")}</Aside>
      </>
    ),
  };
}

const Match = ({ children }: { children: string }) => (
  <mark className="rounded-xs bg-warning-soft font-semibold text-warning">{children}</mark>
);

const Aside = ({ at, children }: { at: Date; children: string }) => (
  <span className="ml-auto flex shrink-0 gap-2 pl-2 text-muted text-xs">
    <span className="max-w-36 truncate">{children}</span>
    <span className="w-18 text-right">
      <Ago at={at} />
    </span>
  </span>
);
