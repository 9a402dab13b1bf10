import { groupBy, unique } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import type { RunRow } from "@/domain/hooks/tally";
import { digestOf } from "@/domain/kinds";
import { formatList, oneLine } from "@/domain/text/format";
import { foldEffects } from "@/lib/claude/dispatch/fold";
import { selectHooks } from "@/lib/claude/dispatch/select";
import { triggerOf } from "@/lib/claude/dispatch/trigger";
import { adviceFor, isAnothers } from "@/lib/findings/analysis/hooks/advice";
import {
  type Author,
  authorOf,
  capitalised,
  culpritOf,
  definitionsNow,
  laterFirings,
} from "@/lib/findings/analysis/hooks/authors";
import { recurring, sinceThen } from "@/lib/findings/analysis/recurring";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookConflict: Rule = {
  kind: "hook-conflict",
  title: "Hook conflict",
  severity: "warning",
  alarms: false,
  content: { quotes: "the rewritten inputs" },
  manual: {
    meaning:
      "Two hooks answered one call with different `updatedInput`. Hooks run side by side on the original input, so " +
      "the last to finish wins, and the other's change is dropped.",
    advice: "Make both changes in one hook, or narrow one with `if`.",
  },
  find: (history, from) =>
    recurring(from, (from) => conflictsFrom(history, from)).map(({ last, all }) =>
      toDraft(history, last, all),
    ),
  affected: sinceThen,
};

const remedy = {
  label: "Let only one hook rewrite a call",
  detail:
    'Make both changes in one hook, or give one an "if" that keeps it off these calls. Their order in the settings does not decide.',
};

/** The rewrites of one call, in the order in which they came. */
interface Conflict {
  identity: string;
  at: Date;
  last: RunRow;
  sides: { run: RunRow; author: Author }[];
}

function conflictsFrom(history: History, from?: Date): Conflict[] {
  const sessionIds = unique(
    history.hookTallies({ having: "rewrite", from }).map(({ sessionId }) => sessionId),
  );
  return sessionIds.flatMap((sessionId) => {
    const rewrites = history
      .hookAnswers({ sessionId, having: "rewrite" })
      .filter(({ toolUseId }) => toolUseId);
    return [...groupBy(rewrites, ({ event, toolUseId }) => event + toolUseId).values()]
      .filter((runs) => runs.some(({ rewriteHash }) => rewriteHash !== runs[0].rewriteHash))
      .map((runs) => {
        const sides = runs.map((run) => ({ run, author: authorOf(history, run, run.at) }));
        const last = runs.at(-1) ?? runs[0];
        return {
          identity: sides
            .map(({ author }) => author.identity)
            .sort()
            .join(),
          at: last.at,
          last,
          sides,
        };
      });
  });
}

function toDraft(history: History, conflict: Conflict, all: readonly Conflict[]): Draft {
  const { identity, last } = conflict;
  const call = callOf(history, last);
  const runs = conflict.sides.map(
    ({ run }) => history.event("hook.run", run.id)?.data ?? { event: run.event },
  );
  const { byRun } = foldEffects(triggerOf(last.event, call?.data), runs);
  const sides = conflict.sides.map((side, nth) => {
    const { input, overruledBy } = byRun[nth]?.find(({ kind }) => kind === "rewrote") ?? {};
    return { ...side, input, lost: overruledBy !== undefined };
  });
  const titles = (lost: boolean) =>
    formatList(sides.flatMap((side) => (side.lost === lost ? side.author.title : [])));
  const open = !isSettled(history, conflict, call);
  const culprits = sides.map(({ author }) => culpritOf(author));
  return {
    identity,
    open,
    summary:
      `${sides.length} hooks rewrote one ${last.tool} call differently. The updatedInput of ${titles(true)} was dropped` +
      (titles(false) ? `, because ${titles(false)} finished later.` : "."),
    hook: sides.find(({ lost }) => lost)?.author.command,
    story: [
      { text: `The model called ${last.tool}.`, event: call },
      ...sides.map(({ run, author, lost }) => ({
        text: `${capitalised(author.title)} rewrote the input, ${lost ? "in vain" : "and its version was used"}.`,
        event: run,
      })),
    ],
    repeats: all.map(({ last }) => last).reverse(),
    facts: sides.flatMap(({ input, lost }) =>
      input ? { label: lost ? "Dropped" : "Used", value: oneLine(JSON.stringify(input), 1000) } : [],
    ),
    // If one of the hooks is the user's own, that is the one to change.
    fixes: open ? adviceFor(culprits.find((hook) => !hook || !isAnothers(hook)) ?? culprits[0], remedy) : [],
  };
}

/** More than a model makes at once. */
const CALLS_READ = 50;

function callOf(history: History, { sessionId, toolUseId, at }: RunRow) {
  const row = history
    .rows(["PreToolUse"], { sessionId, to: at, latest: CALLS_READ })
    .find((call) => call.toolUseId === toolUseId);
  return row && history.event("PreToolUse", row.id);
}

/** The hooks no longer meet on such a call, or the same call has since been made with no conflict. */
function isSettled(history: History, { sides, last }: Conflict, call: ReturnType<typeof callOf>): boolean {
  const session = history.session(last.sessionId);
  if (!session) return false;
  const trigger = triggerOf(last.event, call?.data ?? { tool_name: last.tool }, {
    project: session.project ?? undefined,
  });
  const stillRuns = (author: Author) =>
    author.definitions.length === 0 ||
    selectHooks(trigger, definitionsNow(history, author, session)).some(({ fires }) => fires !== false);
  if (sides.filter(({ author }) => stillRuns(author)).length < 2) return true;

  const label = call && digestOf(call.kind, call.data).label;
  return sides.every(({ author, run }) =>
    laterFirings(history, author, run).some(({ firings }) =>
      firings.some((firing) => label && firing.label === label),
    ),
  );
}
