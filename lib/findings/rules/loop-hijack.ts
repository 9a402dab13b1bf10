import { groupBy } from "@/domain/collections";
import type { Fix, HijackFields, Link } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { shortNameOf } from "@/domain/hooks/name";
import { keepsPromise } from "@/domain/loops/own-loop";
import { isOver } from "@/domain/sessions/session";
import { formatList, oneLine, plural, relativeTo, shortId } from "@/domain/text/format";
import { loopsAffected } from "@/lib/findings/analysis/loops/affected";
import { counterMove } from "@/lib/findings/analysis/loops/counter-move";
import { whyUnguarded } from "@/lib/findings/analysis/loops/guard-cover";
import { isolateFixes, whyOutOfReach } from "@/lib/findings/analysis/loops/isolation";
import { hasJoined } from "@/lib/findings/analysis/loops/joined";
import { driverOf, promptOf } from "@/lib/findings/analysis/loops/life";
import { gist } from "@/lib/findings/analysis/loops/prompt-text";
import { type LoopRun, loopRuns } from "@/lib/findings/analysis/loops/runs";
import { pluginOf } from "@/lib/findings/analysis/loops/starts";
import { type Aftermath, aftermathOf, type Block } from "@/lib/findings/analysis/turns";
import { type Draft, type DraftStep, findingId, type Rule } from "@/lib/findings/rule";
import { loopUnscoped } from "./loop-unscoped";

export const loopHijack: Rule<HijackFields> = {
  kind: "loop-hijack",
  title: "Loop hijack",
  severity: "error",
  alarms: true,
  betweenSessions: true,
  content: { needs: "prompts" },
  manual: {
    meaning:
      "A loop that one session (the **owner**) started has blocked the Stop of another (the **victim**), " +
      "which now does the owner's work. It happens when a plugin keeps one state file for the project and " +
      "names no session in it. The finding tells the hook, the iterations and tokens that the victim " +
      "used, the files that it edited, and whether it ended the loop.",
    advice:
      "[Isolate the loop](loops.md#free-a-captured-session), which frees the victim and keeps the " +
      "owner running. You can also cancel the loop, or let the victim stop once.",
  },
  find,
  affected: loopsAffected,
  notice({ status, owner, victim, evidence, loopId, freedAtId }, session, history) {
    if (session.id !== victim) return undefined;
    const news = `this session was captured by the loop of session ${shortId(owner)}, and given its work.`;
    // A Stop that waits long for its notice looks as if it had got through.
    const isHeld = freedAtId === null || freedAtId === history.lastPayload(victim)?.id;
    if (isHeld && isEndingLoop(history, victim, evidence))
      return `${news} It has now ended that loop, which may have to be started again.`;
    return status === "open" || (isHeld && loopId === null) ? news : undefined;
  },
};

function find(history: History): Draft<HijackFields>[] {
  const captures = loopRuns(history)
    .flatMap(capturesBy)
    .filter(({ victim, owner, run }) => !hasJoined(history, victim, { owner, startedAt: run.startedAt }));
  const incidents = groupBy(captures, ({ owner, victim, prompt }) => [owner, victim, gist(prompt)].join());
  return Array.from(incidents, ([identity, repeats]) => draftOf(history, identity, repeats));
}

interface Capture {
  run: LoopRun;
  owner: string;
  victim: string;
  prompt: string;
  blocks: [Block, ...Block[]];
}

function capturesBy(run: LoopRun): Capture[] {
  const owner = driverOf(run);
  return [...groupBy(run.blocks, ({ sessionId }) => sessionId)].flatMap(([victim, blocks]) =>
    owner && victim && victim !== owner ? { run, owner, victim, prompt: promptOf(run), blocks } : [],
  );
}

function draftOf(history: History, identity: string, repeats: [Capture, ...Capture[]]): Draft<HijackFields> {
  const capture = repeats.at(-1) ?? repeats[0];
  const { run, owner, victim, prompt } = capture;
  const blocks = repeats.flatMap(({ blocks }) => blocks) as Capture["blocks"];
  const [first, last = first] = [blocks[0], blocks.at(-1)];
  const ownBlocks = repeats.flatMap(({ run }) => run.blocks).filter(({ sessionId }) => sessionId === owner);

  const aftermath = aftermathOf(history, victim, blocks);
  const { filesChanged, tokens, freedBy } = aftermath;
  const victimEndedLoop = endedByVictim(history, capture, aftermath);
  const hook = blocks.findLast(({ data }) => data.command)?.data.command ?? null;
  const held = !freedBy && !isOver(history.session(victim)?.status ?? "unknown");
  const open = run.loop ? run.loop.status === "active" : held;

  const facts = { ...capture, blocks, hook, victimEndedLoop, ...aftermath };
  const story = tell(facts, counterMove(history, first, run.loop?.path), history.session(victim)?.project);
  const plugin = run.loop?.plugin ?? (run.start && pluginOf(history, run.start)) ?? null;
  const hookName = hook && shortNameOf({ command: hook, plugin: plugin ? { name: plugin } : null });
  const summary = [
    `Session ${shortId(victim)} was captured by the loop that session ${shortId(owner)} started:`,
    `${hookName ? `the Stop hook \`${hookName}\`` : "a Stop hook"} blocked it ${plural(blocks.length, "time")}`,
    `with "${oneLine(prompt, 80)}"${victimEndedLoop ? ", and it ended the owner's loop" : ""}.`,
    whyUnguarded(history, run, last.at, victim),
  ]
    .join(" ")
    .trimEnd();

  return {
    identity,
    open,
    sessionIds: [owner, victim],
    summary,
    evidence: blocks.map(({ id }) => id),
    story,
    fixes: open ? fixesFor(history, capture, held) : [],
    link: linkOf(capture),
    replaces: repeats.flatMap(({ run }) =>
      run.loop ? findingId(loopUnscoped.kind, history.worktree, run.loop.id) : [],
    ),
    repeats: blocks,
    owner,
    victim,
    ownerEvidence: ownerEvidence(run),
    hook,
    plugin,
    prompt,
    loopId: run.loop?.id ?? null,
    stateFile: run.loop?.path ?? null,
    blocksInVictim: blocks.length,
    blocksInOwner: ownBlocks.length,
    firstBlockId: first.id,
    freedAtId: freedBy?.id ?? null,
    filesChanged,
    tokens,
    victimEndedLoop,
  };
}

/** A loop ends at the first Stop after its last iteration, or at the Stop of a reply that keeps its promise. */
function endedByVictim(
  history: History,
  { run, victim }: Capture,
  { freedBy, lastReply }: Aftermath,
): boolean {
  const { loop, blocks, maxIterations, completionPromise } = run;
  if (!freedBy || !["Stop", "model.reply"].includes(freedBy.kind) || (loop && loop.status !== "ended"))
    return false;
  if (completionPromise && keepsPromise(lastReply?.data.text ?? "", completionPromise)) return true;

  const last = blocks.at(-1);
  if (!last || !maxIterations || blocks.length < maxIterations - 1) return false;
  const stops = history.rows(["Stop"], { from: new Date(+last.at + 1), to: freedBy.at });
  return (stops[0]?.sessionId ?? last.sessionId) === victim;
}

/** The plugin's hook runs beside ours, so the Stop at which a victim would be told can also be the loop's last. */
function isEndingLoop(history: History, victim: string, blockIds: readonly number[]): boolean {
  const stop = history.lastPayload(victim);
  const run = loopRuns(history).findLast(({ blocks }) => blocks.some(({ id }) => blockIds.includes(id)));
  const capture = run && capturesBy(run).find((one) => one.victim === victim);
  if (!capture || stop?.kind !== "Stop") return false;
  return endedByVictim(history, capture, { ...aftermathOf(history, victim, capture.blocks), freedBy: stop });
}

function linkOf({ run, owner, victim, blocks }: Capture): Link | undefined {
  const cause = run.start?.event ?? run.blocks.find(({ sessionId }) => sessionId === owner);
  if (!cause) return undefined;
  return {
    cause: { sessionId: cause.sessionId ?? owner, eventId: cause.id },
    effect: { sessionId: victim, eventId: blocks[0].id },
    through: { kind: "state file", name: run.loop?.path ?? "Unknown state file" },
  };
}

function ownerEvidence({ loop, start, owner }: LoopRun): string {
  if (owner && loop?.declaredOwner === owner) return "The state file names it.";
  if (!start) return "Nothing shows who started the loop; it was the first session that the loop blocked.";
  const did = start.form === "prompt" ? "It was given this prompt" : `It ran ${start.name}`;
  return loop ? `${did} as the state file appeared.` : `${did} with this prompt before the first block.`;
}

type Facts = Capture & Aftermath & Pick<HijackFields, "hook" | "victimEndedLoop">;

function tell(facts: Facts, move: DraftStep[], project?: string | null): DraftStep[] {
  const { run, owner, victim, blocks, filesChanged, freedBy, victimEndedLoop } = facts;
  const [a, b] = [shortId(owner), shortId(victim)];

  const ownerless = run.loop && !run.loop.declaredOwner;
  const stateFile = ownerless
    ? ` Its state file, ${relativeTo(project, run.loop?.path ?? "")}, names no owner.`
    : "";
  const files = filesChanged.map((path) => relativeTo(project, path));
  const named = files.length > 4 ? [...files.slice(0, 3), plural(files.length - 3, "other file")] : files;
  const changed = files.length > 0 ? ` and changed ${formatList(named)}` : "";

  return [
    run.start
      ? { text: `${a} started a loop with ${run.start.name}.${stateFile}`, event: run.start.event }
      : {
          text: `The loop was driving ${a}.${stateFile}`,
          event: run.blocks.find(({ sessionId }) => sessionId === owner),
        },
    {
      text: `${b} tried to stop. The Stop hook blocked it and handed it the prompt of ${a}.`,
      event: blocks[0],
    },
    ...move,
    {
      text: `${b} used up ${plural(blocks.length, "iteration")} of the loop of ${a}${changed}.`,
      event: blocks.at(-1),
    },
    {
      text: victimEndedLoop ? `${b} stopped, which ended the loop of ${a}.` : `${b} got free.`,
      event: freedBy,
    },
  ];
}

function fixesFor(history: History, { run, owner, victim }: Capture, held: boolean): Fix[] {
  const { loop } = run;
  const [a, b] = [shortId(owner), shortId(victim)];
  const release: Fix = {
    action: "release",
    sessionId: victim,
    label: `Let ${b} stop once`,
    detail: `${b} stops at its next Stop. The loop stays as it is, and can capture it again.`,
  };
  const ifHeld = held && !whyOutOfReach(history, victim) ? [release] : [];
  if (!loop) {
    const detail = `hookscope does not know this plugin's state file. Press Esc in ${b}, then run the plugin's cancel command; that ends the loop of ${a} too.`;
    return [...ifHeld, { action: "manual", label: "Cancel the loop in its plugin", detail }];
  }
  const detail = held
    ? `This ends the loop of ${a} too. ${b} stops at its next Stop, and the state file is kept in the trash.`
    : `This ends the loop of ${a}, which could capture another session. The state file is kept in the trash.`;
  const cancel: Fix = { action: "cancel-loop", loopId: loop.id, label: "Cancel the loop", detail };
  return [...isolateFixes(history, loop, `Free ${b}, keep ${a} running`), cancel, ...ifHeld];
}
