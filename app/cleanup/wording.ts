import type { Question } from "@/components/actions/outcome";
import { amountOf } from "@/domain/cleanup/describe-leftovers";
import { type Leftover, leftoverNouns, totalBytes } from "@/domain/cleanup/leftover";
import { unique } from "@/domain/collections";
import { formatBytes, formatList, plural, shortId } from "@/domain/text/format";

/* What the page's dialogs and toasts say. */

export const sessionName = (sessionId: string | null) =>
  sessionId ? `session ${shortId(sessionId)}` : "what has no session";

const SHOWN = 3;

const firstFew = (lines: readonly string[], rest: (count: number) => string) =>
  lines.length > SHOWN + 1 ? [...lines.slice(0, SHOWN), rest(lines.length - SHOWN)] : lines;

/** One by its path, and several by their kinds and sessions. */
export function nameOf(items: readonly Leftover[]): string {
  const [only, other] = items;
  if (only && !other) return `The ${leftoverNouns[only.kind]} ${only.path}`;
  const kinds = unique(items.map(({ kind }) => kind)).map((kind) =>
    plural(items.filter((item) => item.kind === kind).length, leftoverNouns[kind]),
  );
  const owners = unique(items.map(({ sessionId }) => sessionId)).map((id) =>
    id ? sessionName(id) : "no known session",
  );
  return `${formatList(kinds)}, of ${formatList(firstFew(owners, (count) => plural(count, "other session")))}`;
}

const warningsOf = (items: readonly Leftover[]) =>
  firstFew(
    items.flatMap(({ warning }) => (warning ? `${warning}.` : [])),
    (count) => `${plural(count, "other")} hold what a resume would miss.`,
  );

export const leftLines = (left: readonly { path: string; reason: string }[]) =>
  firstFew(
    left.map(({ path, reason }) => `Left ${path}: ${reason}.`),
    (count) => `Left ${plural(count, "other")}.`,
  );

export const heldBackLines = (heldBack: readonly Leftover[]) =>
  heldBack.length === 0
    ? []
    : [
        `Held back ${plural(heldBack.length, "leftover")} that a resume would miss. To take one, use its own button or its session's, or pick its kind.`,
      ];

export const deletionQuestion = (items: readonly Leftover[], notes: readonly string[]): Question => ({
  title: `Delete ${amountOf(items)} for good?`,
  text: [`${nameOf(items)}.`, ...warningsOf(items), "This cannot be undone.", ...notes].join("\n"),
  verb: `Delete ${formatBytes(totalBytes(items))}`,
});

export const unknownSessionQuestion = (
  sessionId: string,
  items: readonly Leftover[],
  notes: readonly string[],
): Question => ({
  title: `Is ${sessionName(sessionId)} over?`,
  text: [
    `Its process cannot be seen from here. If it still runs, it loses ${amountOf(items)} to the trash.`,
    ...warningsOf(items),
    ...notes,
  ].join("\n"),
  verb: "Reap it",
});
