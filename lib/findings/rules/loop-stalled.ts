import type { EventRow } from "@/domain/events/event";
import type { History } from "@/domain/findings/history";
import { isOwnLoop } from "@/domain/loops/own-loop";
import { isOver } from "@/domain/sessions/session";
import { oneLine, shortId } from "@/domain/text/format";
import { loopsAffected } from "@/lib/findings/analysis/loops/affected";
import {
  beginning,
  cancelFix,
  driverOf,
  identityOf,
  isRunning,
  lastStopOf,
  nameOf,
} from "@/lib/findings/analysis/loops/life";
import { type LoopRun, loopRuns } from "@/lib/findings/analysis/loops/runs";
import type { Draft, Rule } from "@/lib/findings/rule";

export const loopStalled: Rule = {
  kind: "loop-stalled",
  title: "Loop stalled",
  severity: "warning",
  alarms: true,
  content: { needs: "prompts" },
  manual: {
    meaning:
      "A loop's owner is live but not working. Its turn ended in an API error such as a rate limit, after " +
      "which no Stop hook runs, or a permission prompt has waited ten minutes.",
    advice: "Answer the permission prompt, or send the session any prompt.",
  },
  find,
  affected: loopsAffected,
};

const PATIENCE_MS = 600_000;
/** A `-p` session exits when its turn fails, and then nothing is left waiting. */
const EXIT_MS = 5000;

const halts = ["StopFailure", "PermissionRequest", "Notification"];
const progress = [
  ...["UserPromptSubmit", "model.reply", "PostToolUse", "PostToolUseFailure", "PermissionDenied"],
  ...["Stop", "SubagentStop", "Interrupt", "SessionEnd"],
];

interface Stall {
  halt: EventRow;
  end?: EventRow;
}

function find(history: History): Draft[] {
  return loopRuns(history).flatMap((run) => {
    const { loop } = run;
    const owner = history.session(driverOf(run) ?? "");
    if (!owner || (loop && isOwnLoop(loop) && !loop.active)) return [];
    const stalls = stallsOf(history, run, owner.id, isOver(owner.status) ? owner.lastEventAt : history.now);
    const latest = stalls.at(-1);
    if (!latest) return [];

    const { halt, end } = latest;
    const open = !end && !isOver(owner.status) && isRunning(history, run);
    const [who, failed] = [shortId(owner.id), halt.kind === "StopFailure"];
    const subject = oneLine([halt.tool, halt.label].filter(Boolean).join(": "), 80);
    const cause = `${failed ? "its turn ended in an API error" : "a permission prompt went unanswered"}${subject && ` (${subject})`}`;
    const since = `${halt.at.toISOString().slice(0, 16).replace("T", " ")} UTC`;
    const step = failed
      ? {
          label: `Prompt ${who} again`,
          detail:
            'No Stop hook runs after a failed turn. Once the error has passed, any prompt, such as "go on", restarts the loop.',
        }
      : {
          label: `Answer the prompt in ${who}`,
          detail: "To keep the loop from asking again, allow the tool with /permissions.",
        };
    return {
      identity: identityOf(run),
      open,
      summary: `${nameOf(run)} ${open ? "has stood still since" : "stalled at"} ${since}: ${cause}.`,
      story: [
        beginning(history, run),
        { text: `${who} stalled: ${cause}.`, event: halt },
        { text: `${who} ${end?.kind === "SessionEnd" ? "ended" : "went on"}.`, event: end },
      ],
      repeats: stalls.map(({ halt }) => halt),
      fixes: open ? [{ action: "manual", ...step }, ...(loop ? [cancelFix(loop)] : [])] : [],
    };
  });
}

function stallsOf(history: History, run: LoopRun, sessionId: string, lastAlive: Date): Stall[] {
  const ended = run.loop?.endedAt ?? undefined;
  const isHalt = ({ kind, id, agentId }: EventRow) =>
    kind === "Notification"
      ? history.event("Notification", id)?.data.notification_type === "permission_prompt"
      : kind === "PermissionRequest" || (kind === "StopFailure" && agentId === null);
  const first = history.rows(halts, { sessionId, from: run.startedAt, to: ended }).find(isHalt);
  if (!first) return [];

  const to = lastStopOf(history, run)?.at ?? ended;
  const stalls: Stall[] = [];
  for (const row of history.rows([...halts, ...progress], { sessionId, from: first.at, to })) {
    const current = stalls.at(-1);
    if (!current || current.end || row.kind === "StopFailure") {
      if (!isHalt(row)) continue;
      if (current) current.end ??= row;
      stalls.push({ halt: row });
    } else if (progress.includes(row.kind) && [null, current.halt.agentId].includes(row.agentId)) {
      current.end = row;
    }
  }
  return stalls.filter(({ halt, end }) => {
    // No event marks the answer to a prompt: the tool's own running time is not waiting.
    const waited = +(end?.at ?? to ?? lastAlive) - +halt.at - (end?.durationMs ?? 0);
    if (halt.kind !== "StopFailure") return waited >= PATIENCE_MS;
    return end?.kind !== "SessionEnd" || waited >= EXIT_MS;
  });
}
