import { lookOf } from "@/components/timeline/event-look";
import { cx } from "@/components/ui/classes";
import type { EventHit, HitGroup } from "@/domain/events/search";
import { oneLine, shortId } from "@/domain/text/format";

export const titleOf = ({ sessionId, title }: HitGroup) =>
  sessionId === null ? "Outside any session" : oneLine(title ?? "") || `Session ${shortId(sessionId)}`;

/** What a group does not show, as "19 more". Undefined when that is nothing. */
export function moreOf({ events, total, exact }: HitGroup): string | undefined {
  const more = total - events.length;
  if (more > 0) return `${more.toLocaleString("en-US")}${exact ? "" : "+"} more`;
  return exact ? undefined : "Look for more";
}

/** The cells of a result: its kind, its hook if it is a run, and the text around the match. */
export function Hit({ hit }: { hit: EventHit }) {
  const { icon: Icon, name, prose } = lookOf(hit);
  const [lead = "", ...rest] = hit.snippet;
  // The text of a call starts with its tool, which has a cell of its own.
  const snippet = [lead.startsWith(`${name} | `) ? lead.slice(`${name} | `.length) : lead, ...rest];
  // biome-ignore lint/suspicious/noArrayIndexKey: a piece is nothing but its place.
  const pieces = snippet.map((text, nth) => (nth % 2 ? <Match key={nth}>{text}</Match> : text));
  return (
    <>
      <Icon className={hit.failed ? "text-danger" : "text-muted"} />
      <span className="w-25 shrink-0 truncate text-muted max-sm:sr-only">{name}</span>
      {hit.hook && <span className="max-w-1/3 shrink-0 truncate font-medium text-xs">{hit.hook}</span>}
      <span className={cx("truncate", !prose && "font-mono text-xs")}>{pieces}</span>
    </>
  );
}

const Match = ({ children }: { children: string }) => (
  <mark className="rounded-xs bg-warning-soft font-semibold text-warning">{children}</mark>
);
