import { groupBy } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import type { Lapse, Prevention } from "@/domain/loops/guard";
import { oneLine, relativeTo, shortId } from "@/domain/text/format";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookSkipped: Rule = {
  kind: "hook-skipped",
  title: "Hook skipped",
  severity: "warning",
  alarms: false,
  content: { needs: "prompts" },
  manual: {
    meaning:
      "The loop guard did more in a bystander than withhold a foreign block. The `lapse` field of its " +
      "`hijack.prevented` event says what: the script was not run (`skipped`) or was cut short " +
      "(`interrupted`), a block held other words beside the loop's prompt (`mixed`), or the state file " +
      "changed or went and was left so (`state`).",
    advice:
      "Give the script's other checks a Stop hook of their own. For `state`, see whether the loop needs " +
      "starting again.",
  },
  find,
};

const CHECKS = "Whatever else its script checks";

const lapseTexts: Record<Lapse, (file: string, prevention: Prevention) => string> = {
  skipped: (file) =>
    `was skipped by the loop guard, because another session's run of it was using ${file}. ${CHECKS} was not checked.`,
  interrupted: (file) =>
    `was cut short by the loop guard, because sessions must take turns at ${file}. ${CHECKS} may not have been checked.`,
  mixed: (_, { alsoWithheld = "", by }) =>
    `gave one block for the loop and for more. The ${by ?? "loop guard"} withheld all of it, with "${oneLine(alsoWithheld, 120)}".`,
  state: (file, { by }) =>
    `was running when ${file} changed or went. The ${by ?? "loop guard"} could not tell whether the hook did that or somebody cancelled or started a loop, and put nothing back.`,
};

function find(history: History): Draft[] {
  const lapses = history
    .events(["hijack.prevented"])
    .flatMap((event) => (event.data.lapse ? { event, lapse: event.data.lapse } : []));
  const incidents = groupBy(lapses, ({ event: { data }, lapse }) =>
    [lapse, data.owner, data.stateFile].join(),
  );

  return [...incidents].map(([identity, times]) => {
    const { event, lapse } = times.at(-1) ?? times[0];
    const { owner, plugin, stateFile, command, prompt } = event.data;
    const what = lapseTexts[lapse](relativeTo(history.worktree, stateFile), event.data);
    const summary = `In session ${shortId(event.sessionId ?? "")}, the Stop hook of ${plugin} ${what}`;
    const fix =
      lapse === "state"
        ? { label: "Look at the loop", detail: `If nobody ended it, start it again in ${shortId(owner)}.` }
        : {
            label: "Give the check a Stop hook of its own",
            detail: "The loop guard leaves a hook alone if it is not the one that names the state file.",
          };
    return {
      identity,
      open: isOwnerAtWork(history, event.data, lapse),
      summary,
      hook: command,
      sessionIds: [...new Set(times.flatMap(({ event }) => event.sessionId ?? [])), owner],
      facts: [{ label: "The loop's prompt", value: prompt }],
      story: [{ text: summary, event }],
      repeats: times.map(({ event }) => event),
      fixes: [{ action: "manual", ...fix }],
    };
  });
}

/** A lapse can happen again while the loop runs. A loop that was lost is missed while its owner lives. */
function isOwnerAtWork(history: History, { owner, stateFile }: Prevention, lapse: Lapse): boolean {
  const loops = history.loops.filter(({ path }) => path === stateFile);
  return lapse === "state" || loops.length === 0
    ? history.session(owner)?.status === "live"
    : loops.some((loop) => loop.status === "active" && (loop.owner ?? owner) === owner);
}
