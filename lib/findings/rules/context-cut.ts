import { unique } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import { CONTEXT_LIMIT } from "@/domain/hooks/effect";
import type { RunRow } from "@/domain/hooks/tally";
import { plural } from "@/domain/text/format";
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

const LIMIT = plural(CONTEXT_LIMIT, "character");

export const contextCut: Rule = {
  kind: "context-cut",
  title: "Context cut",
  severity: "warning",
  alarms: false,
  content: "none",
  manual: {
    meaning: `A hook gave the model more than ${LIMIT} of context. Claude Code saved the text to a file, and the model got only a short preview.`,
    advice: "Print less, split the text over several hooks, or move what never changes to `CLAUDE.md`.",
  },
  find,
  affected: sinceThen,
};

const remedy = {
  label: `Keep it within ${LIMIT}`,
  detail:
    "The limit is for each hook, so the text can be split over several. What never changes belongs in CLAUDE.md.",
};

function find(history: History, from?: Date): Draft[] {
  const cutsFrom = (from?: Date) =>
    unique(history.hookTallies({ having: "cut", from }).map(({ sessionId }) => sessionId))
      .flatMap((sessionId) => history.hookAnswers({ sessionId, having: "cut", from }))
      .map((run) => {
        const author = authorOf(history, run, run.at);
        return { ...run, author, identity: author.identity };
      });

  return recurring(from, cutsFrom).map(({ last, all }) => {
    const { identity, author, sessionId, contextChars } = last;
    const open = !isRemoved(history, author, sessionId) && !hasFitSince(history, author, last);
    const size = plural(contextChars, "character");
    return {
      identity,
      open,
      summary: `${capitalised(author.title)} gave ${size} of context. The limit is ${LIMIT}, so the model got only a short preview, and the path of a file with the rest.`,
      hook: author.command,
      story: [{ text: `The hook's ${size} were cut to a preview.`, event: last }],
      repeats: all.toReversed(),
      facts: placeFacts(author),
      fixes: open ? adviceFor(culpritOf(author), remedy) : [],
    };
  });
}

/** Silence shows that only at a session's start. At a prompt or a call, the hook may have had nothing to say. */
const hasFitSince = (history: History, author: Author, last: RunRow) =>
  laterFirings(history, author, last).some(({ sessionId, firings: [firing] }) => {
    if (!firing) return false;
    const answers = history.hookAnswers({ sessionId, having: "context", from: firing.at });
    return (
      last.event === "SessionStart" ||
      answers.some(({ event, hook }) => event === last.event && hook === last.hook)
    );
  });
