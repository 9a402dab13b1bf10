import { mayBeSame } from "@/domain/cleanup/retention";
import { groupBy, unique } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import type { EnvFileState } from "@/domain/sessions/env";
import { baseName, formatList, oneLine, shortId } from "@/domain/text/format";
import {
  type EnvDraft,
  type Export,
  envAffected,
  envDrafts,
  finalExports,
} from "@/lib/findings/analysis/files/env-files";
import { foreignId } from "@/lib/findings/analysis/files/foreign-id";
import { activeSessionIds, isInUse } from "@/lib/findings/analysis/recency";
import type { Affected, Draft, Rule } from "@/lib/findings/rule";

export const envStale: Rule = {
  kind: "env-stale",
  title: "Env stale",
  severity: "warning",
  alarms: false,
  content: { needs: "exported values, unless the env file was missing" },
  manual: {
    meaning:
      "A session's env file exports another session's id, which is an error unless a later export hides " +
      "it. Or `CLAUDE_ENV_FILE` was empty when hookscope or its library had something to export. The " +
      "finding has the expected and actual values.",
    advice:
      "Take the id from `session_id` in the hook's input, and export from a Setup or SessionStart hook.",
  },
  find: (history) => [...envDrafts(history, foreignIdsIn(history)), ...skipped(history)],
  affected,
};

function affected(history: History, since: Date): Affected {
  const skips = history.rows(["env.skipped"], { sessionIds: activeSessionIds(history, since), latest: 1 });
  return skips.length > 0 ? "all" : envAffected(history, since, foreignIdsIn(history));
}

const foreignIdsIn = (history: History) => (files: readonly EnvFileState[], sessionId: string) =>
  [...finalExports(files).values()].flatMap((exports) =>
    exports.flatMap((found) => {
      const other = foreignId(history, sessionId, found);
      return other ? misnamed(sessionId, found, other, found === exports.at(-1)) : [];
    }),
  );

function misnamed(sessionId: string, found: Export, other: string, wins: boolean): EnvDraft {
  const { name, value, file, lastLine } = found;
  const expected = value.replace(other, () => sessionId);
  const effect = wins ? "Its commands act as that session." : "Only a later hook's export hides it.";
  return {
    identity: name,
    severity: wins ? "error" : "warning",
    summary: `Session ${shortId(sessionId)} exports another session's id: ${name} is ${value}, and should be ${expected}. ${effect}`,
    story: [
      { text: `${baseName(file)} exported ${name} with the id of session ${shortId(other)}.`, about: found },
    ],
    facts: [
      { label: "Expected", value: expected },
      { label: "Actual", value },
      { label: "Place", value: `${file}:${lastLine}` },
    ],
    fixes: [
      {
        action: "manual",
        label: "Take the id from the hook's input",
        detail: `The hook must export the session_id of its payload, not one that it inherited or kept in a shared file. Mend line ${lastLine} of ${file} too, since a resume reads it again.`,
      },
    ],
  };
}

/** One finding for the work tree: the cause is the client or the hook's event, not the session. */
function skipped(history: History): Draft[] {
  const misses = [...groupBy(history.events(["env.skipped"]), ({ sessionId }) => sessionId ?? "")].flatMap(
    ([sessionId, skips]) => {
      const exports = history.events(["env.export"], { sessionId });
      const inUse = isInUse(history, history.session(sessionId));
      return skips.flatMap((skip) => {
        const made = exports.find(
          ({ data }) => data.name === skip.data.name && mayBeSame(data.value, skip.data.value),
        );
        return made && made.at <= skip.at ? [] : { skip, sessionId, open: inUse && !made };
      });
    },
  );
  const told = misses.findLast(({ open }) => open) ?? misses.at(-1);
  if (!told) return [];

  const own = misses.filter(({ sessionId }) => sessionId === told.sessionId);
  const due = [...new Map(own.map(({ skip }) => [skip.data.name, skip])).values()].sort((a, b) =>
    a.data.name.localeCompare(b.data.name),
  );
  const names = formatList(unique(due.map(({ data }) => data.name)));
  return [
    {
      identity: "no env file",
      open: told.open,
      summary: `CLAUDE_ENV_FILE was empty when a hook of session ${shortId(told.sessionId)} had ${names} to export, so its Bash tool went without.`,
      story: due.map((event) => ({ text: `${event.data.name} had no file to be exported to.`, event })),
      repeats: Array.from(groupBy(misses, ({ sessionId }) => sessionId).values(), ([{ skip }]) => skip),
      facts: due.map(({ data }) => ({
        label: data.name,
        value: `expected ${oneLine(data.value)}, but not exported`,
      })),
      fixes: [
        {
          action: "manual",
          label: "Export from a Setup or SessionStart hook",
          detail:
            "Hooks of most other events get no env file. If it was one of these two, update Claude Code.",
        },
      ],
    },
  ];
}
