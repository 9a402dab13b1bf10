import { groupBy } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import type { Holder } from "@/domain/sessions/holders";
import { formatList, shortId } from "@/domain/text/format";
import { shellQuote } from "@/domain/text/shell";
import { activeSessionIds } from "@/lib/findings/analysis/recency";
import type { Draft, Rule } from "@/lib/findings/rule";

export const sessionDuplicate: Rule = {
  kind: "session-duplicate",
  title: "Session duplicate",
  severity: "warning",
  alarms: false,
  betweenSessions: true,
  content: "none",
  manual: {
    meaning:
      "Two processes held one session at once, as after `claude --resume` in a second terminal. They " +
      "write to one transcript and one task list, and neither sees what the other does.",
    advice: "Exit one of them. For a second copy of a session, resume it with `--fork-session`.",
  },
  find,
  affected: (history, since) =>
    history.snapshots("holders", activeSessionIds(history, since)).length > 0 ? "all" : "none",
};

const byArrival = (a: Holder, b: Holder) =>
  (a.heldAt ?? 0) - (b.heldAt ?? 0) || Number(a.start) - Number(b.start) || a.pid - b.pid;

function find(history: History): Draft[] {
  return [...groupBy(history.snapshots("holders"), ({ sessionId }) => sessionId)].flatMap(
    ([sessionId, seen]) => {
      const occurrences = seen.flatMap(({ data }) => data.processes);
      const holders = [...new Map(occurrences.map((one) => [`${one.pid}:${one.start}`, one])).values()];
      const running = seen.at(-1)?.data.processes.filter(({ running }) => running) ?? [];
      const open = running.length > 1;
      const named = (open ? running : holders).sort(byArrival);

      const starts = history.rows(["SessionStart"], { sessionId });
      // Without the recorder, a process leaves no more than its prompts.
      const signs =
        starts.length > 0 ? starts : history.rows(["UserPromptSubmit"], { sessionId, to: seen[0].at });
      const story = named.map(({ pid, heldAt }, nth) => ({
        text: nth === 0 ? `Process ${pid} held the session.` : `Process ${pid} opened it too.`,
        event:
          (heldAt === undefined ? undefined : signs.findLast(({ at }) => +at <= heldAt)) ??
          signs.at(nth === 0 ? 0 : -1),
      }));
      const [first, last] = [story[0]?.event, story.at(-1)?.event];
      if (!first || !last) return [];

      const pids = formatList(named.map(({ pid }) => String(pid)));
      return {
        identity: sessionId,
        open,
        summary:
          `Processes ${pids} ${open ? "hold" : "held"} session ${shortId(sessionId)} at once. ` +
          "They write to one transcript and one task list, and neither sees what the other does.",
        story,
        count: holders.length - 1,
        link: {
          cause: { sessionId, eventId: last.id },
          effect: { sessionId, eventId: first.id },
          through: { kind: "session id", name: shortId(sessionId) },
        },
        fixes: open
          ? [
              {
                action: "manual",
                label: "Exit all but one, and fork the session instead",
                detail: "A fork has the same conversation under an id of its own.",
                command: `claude --resume ${shellQuote(sessionId)} --fork-session`,
              },
            ]
          : [],
      };
    },
  );
}
