import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import type { Loop } from "@/domain/loops/loop";
import { relativeTo, shortId } from "@/domain/text/format";
import { shellQuote } from "@/domain/text/shell";
import { loopsAffected } from "@/lib/findings/analysis/loops/affected";
import { isolateFixes } from "@/lib/findings/analysis/loops/isolation";
import {
  beginning,
  cancelFix,
  driverOf,
  isAstray,
  lastStopOf,
  nameOf,
  stateFileOf,
} from "@/lib/findings/analysis/loops/life";
import { type LoopRun, loopRuns } from "@/lib/findings/analysis/loops/runs";
import type { Draft, DraftStep, Rule } from "@/lib/findings/rule";

export const loopStranded: Rule = {
  kind: "loop-stranded",
  title: "Loop stranded",
  severity: "warning",
  alarms: false,
  content: { needs: "prompts" },
  manual: {
    meaning:
      "A loop looks active and will not run again. Its owner stopped in another folder after `cd`, ran " +
      "`/clear` or died, or the id in the state file's name is no session's.",
    advice: "Go back to the folder, resume the owner, or cancel the loop. An isolated loop survives `cd`.",
  },
  find,
  affected: loopsAffected,
};

interface Stranding {
  why: string;
  event?: DraftStep["event"];
  fixes: Fix[];
}

function find(history: History): Draft[] {
  return loopRuns(history).flatMap((run) => {
    const { loop, blocks } = run;
    const owner = driverOf(run);
    if (!loop?.active || !owner || ["limit", "promise"].includes(loop.endReason ?? "")) return [];
    const stranding = misnamed(history, run, loop) ?? leftBehind(history, run, loop, owner);
    if (!stranding || lastStopOf(history, run)) return [];
    const { why, event, fixes } = stranding;
    // A loop that has blocked anybody since is running after all.
    if (blocks.some(({ at }) => !event || at > event.at)) return [];

    const open = loop.status === "active";
    const where = loop.declaredOwner === null ? " in its owner" : "";
    const state = open ? `looks active and will not run again${where}` : "was left stranded";
    return {
      identity: loop.id,
      open,
      summary: `${nameOf(run)} ${state}: ${why}.`,
      sessionIds: history.session(owner) ? [owner] : [],
      story: [beginning(history, run), { text: `It was stranded when ${why}.`, event }],
      fixes: open ? [...fixes, cancelFix(loop)] : [],
    };
  });
}

function misnamed(history: History, { start }: LoopRun, loop: Loop): Stranding | undefined {
  const { declaredOwner: id, path } = loop;
  if (id === null || history.session(id)) return undefined;
  // An id in a field may be that of a session in a container, unless we saw another session put it there.
  const place = path.includes(id) ? "in the name of" : start && "in";
  return place
    ? { why: `the id ${place} ${stateFileOf(loop)}, ${id}, is no session's`, fixes: [] }
    : undefined;
}

function leftBehind(history: History, run: LoopRun, loop: Loop, owner: string): Stranding | undefined {
  const session = history.session(owner);
  const span = {
    sessionId: owner,
    from: run.blocks.at(-1)?.at ?? run.startedAt,
    to: loop.endedAt ?? undefined,
  };
  const steps = history
    .rows(["SessionStart", "SessionEnd", "UserPromptSubmit", "PostToolUse", "Stop", "stop.block"], span)
    .filter(({ agentId }) => agentId === null);
  const last = steps.at(-1);
  const resume: Fix = {
    action: "manual",
    label: `Resume ${shortId(owner)}`,
    detail: "The loop goes on at that session's next Stop.",
    command: `cd ${shellQuote(session?.project ?? loop.folder)} && claude --resume ${shellQuote(owner)}`,
  };

  const lifecycle = steps.findLast(({ kind }) => kind.startsWith("Session"));
  if (lifecycle?.kind === "SessionEnd" && lifecycle.label === "clear" && session?.status !== "live") {
    return { why: "its owner ran /clear, and goes on under a new id", event: lifecycle, fixes: [resume] };
  }
  if (session?.status === "dead" && session.lastEventAt <= (loop.endedAt ?? history.now)) {
    return { why: "its owner's process died", event: last ?? beginning(history, run).event, fixes: [resume] };
  }

  // A session that goes into a folder and comes back within its turn has lost nothing.
  const stop = steps.findLast(({ kind }) => kind === "Stop");
  const cwdAt = (step: typeof last) => step && history.event(step.kind, step.id)?.data.cwd;
  const cwd = cwdAt(stop);
  if (!cwd || !isAstray(run, cwd) || cwdAt(last) === loop.folder) return undefined;
  const goBack: Fix = {
    action: "manual",
    label: "Go back to the loop's folder",
    detail: `Ask ${shortId(owner)} to run this. The loop goes on at its next Stop.`,
    command: `cd ${shellQuote(loop.folder)}`,
  };
  return {
    why: `its owner ran cd and stopped in ${relativeTo(loop.folder, cwd)}, from where the hook cannot find ${stateFileOf(loop)}`,
    event: stop,
    fixes: [...isolateFixes(history, run.loop, "Carry it on in any folder"), goBack],
  };
}
