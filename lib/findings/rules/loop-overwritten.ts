import { groupBy } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import { isOwnLoop, keepsPromise } from "@/domain/loops/own-loop";
import { isOver } from "@/domain/sessions/session";
import { oneLine, plural, shortId } from "@/domain/text/format";
import { shellQuote } from "@/domain/text/shell";
import { loopsAffected } from "@/lib/findings/analysis/loops/affected";
import {
  beginning,
  driverOf,
  folderOf,
  isRunning,
  lastStopOf,
  nameOf,
  promptOf,
  stateFileOf,
} from "@/lib/findings/analysis/loops/life";
import { gist } from "@/lib/findings/analysis/loops/prompt-text";
import { isRalph, type LoopRun, loopAttempts } from "@/lib/findings/analysis/loops/runs";
import { REPORT_LAG_MS } from "@/lib/findings/analysis/loops/starts";
import type { Draft, Rule } from "@/lib/findings/rule";

export const loopOverwritten: Rule = {
  kind: "loop-overwritten",
  title: "Loop overwritten",
  severity: "error",
  alarms: false,
  betweenSessions: true,
  content: { needs: "prompts" },
  manual: {
    meaning:
      "A session started a loop in the state file that another session's loop was running in, and the " +
      "first loop is gone. The finding has its prompt, limit and promise, and is open until its owner " +
      "ends or starts a loop.",
    advice: "Run the finding's command, which starts the lost loop again in a file of its own.",
  },
  find,
  affected: loopsAffected,
};

interface Loss {
  lost: LoopRun;
  next: LoopRun;
  victim: string;
  writer: string;
}

function find(history: History): Draft[] {
  const runs = loopAttempts(history);
  const losses = [...groupBy(runs.filter(mayShareFile), folderOf).values()].flatMap((neighbours) =>
    neighbours.flatMap((next, index): Loss[] => {
      const lost = neighbours.findLast((run, nth) => nth < index && sharesFile(run, next));
      const [victim, writer] = [lost && driverOf(lost), driverOf(next)];
      if (!lost || !victim || !writer || victim === writer) return [];
      const loss = { lost, next, victim, writer };
      return wasUnderWay(history, loss) && isGone(history, loss) ? [loss] : [];
    }),
  );

  const incidents = groupBy(losses, ({ lost, victim, writer }) =>
    [victim, writer, gist(promptOf(lost))].join(),
  );
  return Array.from(incidents, ([identity, repeats]) => {
    const { lost, next, victim, writer } = repeats.at(-1) ?? repeats[0];
    const [began, overwrite] = [beginning(history, lost), beginning(history, next)];
    const file = lost.loop ?? next.loop;
    const status = history.session(victim)?.status ?? "unknown";
    const restarted = runs.some((run) => run.owner === victim && run.startedAt > next.startedAt);
    const { maxIterations: limit, completionPromise: promise } = lost;
    const done = plural(lost.blocks.filter(({ at }) => at <= next.startedAt).length, "block");
    const restart = [
      `hookscope loop start --session ${shellQuote(victim)}`,
      limit && `--max-iterations ${limit}`,
      promise && `--completion-promise ${shellQuote(promise)}`,
      `-- ${shellQuote(promptOf(lost))}`,
    ];
    return {
      identity,
      open: !restarted && (status === "live" || (!isOver(status) && isRunning(history, next))),
      summary: `${nameOf(lost)} is gone: session ${shortId(writer)} started "${oneLine(promptOf(next), 60)}" in the same state file${file ? `, ${stateFileOf(file)}` : ""}.`,
      sessionIds: [victim, writer],
      story: [
        began,
        { ...overwrite, text: `${overwrite.text} It replaced ${shortId(victim)}'s after ${done}.` },
      ],
      repeats: repeats.flatMap(({ next }) => beginning(history, next).event ?? []),
      facts: [
        { label: "Lost prompt", value: promptOf(lost) },
        { label: "Its limit", value: limit ? plural(limit, "iteration") : "None" },
        { label: "Its promise", value: promise ?? "None" },
      ],
      link: began.event &&
        overwrite.event && {
          cause: { sessionId: writer, eventId: overwrite.event.id },
          effect: { sessionId: victim, eventId: began.event.id },
          through: { kind: "state file", name: file?.path ?? "Unknown state file" },
        },
      fixes: restarted
        ? []
        : [
            {
              action: "manual",
              label: "Start the lost loop again",
              detail: "A hookscope loop has a file to itself, which no other session can overwrite.",
              command: restart.filter(Boolean).join(" "),
            },
          ],
    };
  });
}

const mayShareFile = ({ loop }: LoopRun) =>
  !loop || !(isOwnLoop(loop) || (loop.declaredOwner && loop.path.includes(loop.declaredOwner)));

const commandOf = ({ start }: LoopRun) => start?.name.replace(/^\/.*:/, "/");

const sharesFile = (a: LoopRun, b: LoopRun) =>
  a.loop && b.loop
    ? a.loop.path === b.loop.path
    : commandOf(a) === commandOf(b) || (isRalph(a) && isRalph(b));

/** To write over what a finished loop or a finished session left behind takes nothing from anybody. */
function wasUnderWay(history: History, { lost, next: { startedAt }, victim }: Loss): boolean {
  const session = history.session(victim);
  if (!session || (isOver(session.status) && session.lastEventAt < startedAt)) return false;
  const span = { sessionId: victim, from: lost.startedAt, to: startedAt };
  if (history.rows(["SessionStart", "SessionEnd"], span).at(-1)?.kind === "SessionEnd") return false;
  return (lastStopOf(history, lost)?.at ?? startedAt) >= startedAt;
}

/** Where no scan saw both files, the two loops may have had one each. What became of the first one tells. */
function isGone(history: History, { lost, next, victim }: Loss): boolean {
  const { loop, blocks, maxIterations, completionPromise } = lost;
  if (loop && next.loop) return loop.endReason === "replaced" && lost.startedAt < next.startedAt;
  if (loop && Number(loop.endedAt) < +next.startedAt - REPORT_LAG_MS) return false;

  const wentOn = blocks.some(({ at }) => at > next.startedAt);
  if (wentOn) return next.loop !== undefined && gist(promptOf(lost)) === gist(promptOf(next));
  if (next.blocks.some(({ sessionId }) => sessionId === victim)) return true;
  const span = { sessionId: victim, from: lost.startedAt, mentioning: ["cancel"] };
  const stop = lastStopOf(history, lost);
  if (
    history.rows(["UserPromptSubmit"], { ...span, to: stop?.at }).some(({ label }) => label.startsWith("/"))
  )
    return false;
  if (next.loop) return true;

  // A command that the client did not know, or whose script failed, started nothing.
  if (blocks.length + next.blocks.length === 0) return false;
  // Its owner was let go, though nothing that ends the loop had happened.
  if (!stop || !(isRalph(lost) || (blocks.length > 0 && maxIterations))) return false;
  const reply = history
    .events(["model.reply"], { sessionId: victim, from: lost.startedAt, to: stop.at })
    .at(-1);
  if (completionPromise && keepsPromise(reply?.data.text ?? "", completionPromise)) return false;
  return !maxIterations || blocks.length < maxIterations - 1;
}
