import type { History } from "@/domain/findings/history";
import type { EnvFileState } from "@/domain/sessions/env";
import { baseName, oneLine } from "@/domain/text/format";
import {
  type EnvDraft,
  type Export,
  envAffected,
  envDrafts,
  finalExports,
} from "@/lib/findings/analysis/files/env-files";
import { foreignId } from "@/lib/findings/analysis/files/foreign-id";
import type { Draft, Rule } from "@/lib/findings/rule";

export const envConflict: Rule = {
  kind: "env-conflict",
  title: "Env conflict",
  severity: "warning",
  alarms: false,
  content: { quotes: "the values" },
  manual: {
    meaning:
      "Two hooks export different values for one variable. Claude Code sources the files of Setup, then " +
      "SessionStart, then CwdChanged, and the last wins. Extending a variable such as `PATH` is no " +
      "conflict.",
    advice: "Export the variable from one hook only.",
  },
  find,
  affected: (history, since) => envAffected(history, since, disagreementsIn),
};

function find(history: History): Draft[] {
  return envDrafts(history, (files, sessionId) =>
    disagreementsIn(files).flatMap(({ loser, winner }) => {
      const isStale = [loser, winner].some((found) => foreignId(history, sessionId, found));
      return isStale ? [] : conflict(loser, winner);
    }),
  );
}

const disagreementsIn = (files: readonly EnvFileState[]) =>
  [...finalExports(files).values()].flatMap((exports) => {
    const setters = exports.filter((found) => !found.extends);
    const winner = setters.at(-1);
    const loser = winner && setters.findLast((found) => disagree(found, winner));
    return winner && loser ? { loser, winner } : [];
  });

function disagree(one: Export, other: Export): boolean {
  if (one.variant === other.variant) return false;
  // A hook that writes `PATH=$PATH:bin` in double quotes leaves the old entries spelled out.
  const entries = new Set(one.value.split(":"));
  if (one.name.endsWith("PATH") && other.value.split(":").some((entry) => entries.has(entry))) return false;
  return one.expands === other.expands || !(one.expands ? mayGive(one, other) : mayGive(other, one));
}

/** Whether the shell could work a value out to be this literal one, as `$HOME/bin` may be `/home/me/bin`. */
function mayGive({ value: pattern }: Export, { value }: Export): boolean {
  const pieces = pattern.split(/\$\(.*\)|\$\{.*\}|`.*`|\$\w+/s);
  return value.startsWith(pieces[0] ?? "") && value.endsWith(pieces.at(-1) ?? "");
}

function conflict(loser: Export, winner: Export): EnvDraft {
  const { name } = winner;
  const said = ({ value, file }: Export) => `"${oneLine(value, 80)}" in ${baseName(file)}`;
  const fact = (label: string, { value, file, lastLine }: Export) => ({
    label,
    value: `${value}\n${file}:${lastLine}`,
  });
  return {
    identity: name,
    summary: `Two hooks export ${name}: ${said(winner)} wins over ${said(loser)}, because it is sourced later.`,
    story: [
      { text: `One hook set ${name} to ${said(loser)}.`, about: loser },
      { text: `Another set it to ${said(winner)}, which the Bash tool gets.`, about: winner },
    ],
    facts: [fact("Wins", winner), fact("Loses", loser)],
    fixes: [
      {
        action: "manual",
        label: `Export ${name} from one hook only`,
        detail:
          "A file is named after its hook's event and its place among that event's hooks, counted from 0.",
      },
    ],
  };
}
