import { groupBy, sum, unique } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import type { RunRow } from "@/domain/hooks/tally";
import { formatBytes, plural } from "@/domain/text/format";
import { hasTool } from "@/lib/claude/dispatch/events";
import { adviceFor } from "@/lib/findings/analysis/hooks/advice";
import {
  type Author,
  authorOf,
  capitalised,
  culpritOf,
  isRemoved,
  laterFirings,
  placeFacts,
} from "@/lib/findings/analysis/hooks/authors";
import { recurring, sinceThen } from "@/lib/findings/analysis/recurring";
import type { Draft, Rule } from "@/lib/findings/rule";

/** A shorter text is a reminder, which is repeated on purpose. */
const MIN_CHARS = 1000;
const MIN_COPIES = 4;
/** In the copies after the first. */
const MIN_WASTE = 20_000;
/** So many firings with no second copy show that the hook has stopped. */
const QUIET_FIRINGS = 3;

export const contextFlood: Rule = {
  kind: "context-flood",
  title: "Context flood",
  severity: "warning",
  alarms: false,
  content: "none",
  manual: {
    meaning:
      `A hook gave one session the same text, of ${plural(MIN_CHARS, "character")} or more, at least ${MIN_COPIES} times, and the ` +
      `repeats came to ${plural(MIN_WASTE, "character")}. Each copy stays in the conversation.`,
    advice: "Give it once, from a SessionStart hook or in `CLAUDE.md`.",
  },
  find,
  affected: sinceThen,
};

const remedy = {
  label: "Give the text once",
  detail:
    "Print it from a SessionStart hook, which runs again after each compaction, or put it in CLAUDE.md.",
};

/** Each of these begins a conversation that does not have the text yet. */
const freshStarts = ["SessionStart", "SubagentStart", "Setup"];

/** The copies of each long text that a session was given whole. */
function copiesIn(history: History, sessionId: string, from?: Date) {
  const runs = history
    .hookAnswers({ sessionId, having: "context", from })
    .filter((run) => run.contextChars >= MIN_CHARS && !run.contextCut && !freshStarts.includes(run.event));
  return [
    ...groupBy(runs, ({ event, hook, contextHash }) => JSON.stringify([event, hook, contextHash])).values(),
  ];
}

const charsOf = (runs: readonly RunRow[]) => sum(runs.map(({ contextChars }) => contextChars));

function find(history: History, from?: Date): Draft[] {
  const floodsFrom = (from?: Date) =>
    unique(history.hookTallies({ having: "context", from }).map(({ sessionId }) => sessionId))
      .flatMap((sessionId) => copiesIn(history, sessionId))
      .filter((copies) => copies.length >= MIN_COPIES && charsOf(copies.slice(1)) >= MIN_WASTE)
      .map((copies) => {
        const run = copies.at(-1) ?? copies[0];
        const author = authorOf(history, run, run.at);
        return { identity: author.identity, at: run.at, author, run, copies };
      });

  return recurring(from, floodsFrom).map(({ last: { identity, author, run, copies }, all }) => {
    const open = !isRemoved(history, author, run.sessionId) && !hasStopped(history, author, run);
    const size = `${plural(run.contextChars, "character")} (${formatBytes(run.contextChars)})`;
    const occasions = plural(
      copies.length,
      hasTool(run.event) ? "call" : run.event.includes("Prompt") ? "prompt" : "event",
    );
    return {
      identity,
      open,
      summary: `${capitalised(author.title)} added the same ${size} to ${occasions} of one session: ${copies.length} copies, ${formatBytes(charsOf(copies))} in all, which every later request carries.`,
      hook: author.command,
      story: [
        { text: "The model was given the text.", event: copies[0] },
        { text: `It was given copy ${copies.length}.`, event: run },
      ],
      repeats: all.flatMap(({ copies }) => copies).sort((a, b) => +a.at - +b.at),
      facts: placeFacts(author),
      fixes: open ? adviceFor(culpritOf(author), remedy) : [],
    };
  });
}

const hasStopped = (history: History, author: Author, last: RunRow) =>
  laterFirings(history, author, last).some(
    ({ sessionId, firings }) =>
      firings.length >= QUIET_FIRINGS &&
      !copiesIn(history, sessionId, firings[0]?.at).some(
        ([{ event, hook }, second]) => second && event === last.event && hook === last.hook,
      ),
  );
