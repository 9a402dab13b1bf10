import { groupBy, unique } from "@/domain/collections";
import type { EventRow } from "@/domain/events/event";
import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import type { Loop } from "@/domain/loops/loop";
import { isOwnLoop } from "@/domain/loops/own-loop";
import { formatList, plural } from "@/domain/text/format";
import { loopsAffected } from "@/lib/findings/analysis/loops/affected";
import { costOf, hookRunaway } from "@/lib/findings/analysis/loops/hook-runaway";
import {
  beginning,
  cancelFix,
  driverOf,
  identityOf,
  isRunning,
  nameOf,
  promptOf,
  stateFileOf,
  wasTakenAway,
} from "@/lib/findings/analysis/loops/life";
import { isRalph, type LoopRun, loopRuns } from "@/lib/findings/analysis/loops/runs";
import { streaksIn } from "@/lib/findings/analysis/loops/streaks";
import { type Block, hookBlocks, stopBlocks } from "@/lib/findings/analysis/turns";
import type { Draft, Rule } from "@/lib/findings/rule";

export const loopRunaway: Rule = {
  kind: "loop-runaway",
  title: "Loop runaway",
  severity: "warning",
  alarms: false,
  content: { needs: "prompts, unless the client overrode the hook" },
  manual: {
    meaning:
      "Nothing will end a loop: it has no limit and no completion promise, `--max-iterations=3` went into " +
      "its prompt, or its blocks go on while the counter stands still or `active` is false. Also raised " +
      "when Claude Code overrides any Stop hook for blocking too often in a row, or one blocks a turn 25 " +
      "times with the same words.",
    advice:
      "Give the loop a limit, or cancel it. A Stop hook of your own should exit 0 when its input has " +
      "`stop_hook_active: true`.",
  },
  find,
  affected: loopsAffected,
};

/** A limit that the plugin's parser did not know for one, and took as part of the prompt. */
const STRAY_LIMIT = /(?:--|[–—])max[-_]iterations?[= ]+\d+/;
/** Two plugins that share a state file both block each Stop, this close together. */
const SAME_STOP_MS = 20;
const OVERRIDDEN = "it blocked so many Stops in a row that the client overrode its hook";

function find(history: History): Draft[] {
  const runs = loopRuns(history);
  const overrides = overriddenBlocks(history);
  const looped = new Set(runs.flatMap(({ blocks }) => blocks));
  const strays = hookBlocks(history).filter((block) => !looped.has(block));

  const ofLoops = [...groupBy(runs, identityOf)].flatMap(([identity, repeats]) => {
    const run = repeats.at(-1) ?? repeats[0];
    const { blocks } = run;
    const [owner, last] = [driverOf(run), blocks.at(-1)];
    const override = blocks.flatMap((block) => overrides.get(block) ?? []).at(-1);
    const faults = faultsOf(history, run);
    if (faults.length === 0 && !override) return [];

    const open = (faults.length > 0 || (!!last && overrides.has(last))) && isRunning(history, run);
    const which = formatList([...faults, ...(override ? [OVERRIDDEN] : [])]);
    return {
      identity,
      open,
      summary: `${nameOf(run)} ${open ? "is" : "was"} out of control: ${which}. ${costOf(history, blocks)}`,
      sessionIds: unique([owner, ...blocks.map(({ sessionId }) => sessionId)].flatMap((id) => id ?? [])),
      hook: last?.data.command,
      story: [
        beginning(history, run),
        { text: `It has blocked ${plural(blocks.length, "Stop")}.`, event: last },
        { text: "The client overrode the hook and ended the turn.", event: override },
      ],
      repeats: blocks,
      fixes: open ? fixesFor(history, run, faults.length > 0) : [],
    };
  });

  const ofHooks = [...groupBy(strays, ({ data }) => data.command ?? data.reason)].flatMap(
    ([name, blocks]) => hookRunaway(history, name, blocks, overrides) ?? [],
  );
  return [...ofLoops, ...ofHooks];
}

/** The blocks that the client did not obey, each with its word on that. */
function overriddenBlocks(history: History): Map<Block, EventRow> {
  const overrides = stopBlocks(history).length > 0 ? history.rows(["stop.override"]) : [];
  const blocks = groupBy(overrides.length > 0 ? stopBlocks(history) : [], ({ sessionId }) => sessionId);
  return new Map(
    overrides.flatMap((override) => {
      const block = blocks.get(override.sessionId)?.findLast(({ at }) => at <= override.at);
      return block && override.agentId === null ? [[block, override] as const] : [];
    }),
  );
}

function faultsOf(history: History, run: LoopRun): string[] {
  const { loop, blocks, completionPromise } = run;
  if (loop && isOwnLoop(loop) && !loop.active) return [];
  const [stray] = STRAY_LIMIT.exec(promptOf(run)) ?? [];
  // Another plugin's command may have a limit of its own that no transcript shows.
  const unlimited = loop ? loop.maxIterations === 0 : isRalph(run) && (!run.maxIterations || !!stray);
  const ignoresSwitch =
    loop?.inactiveSince && !isOwnLoop(loop) && Number(blocks.at(-1)?.at) >= +loop.inactiveSince;
  return [
    unlimited && stray && `"${stray}" was taken as part of its prompt, so it has no limit`,
    unlimited && !stray && !completionPromise && "it has no limit and no completion promise",
    isStuck(history, run) && `its counter stands still at ${loop?.iteration} while the blocks go on`,
    isAdrift(history, run) && "it keeps blocking with the same words, and no limit is in sight",
    ignoresSwitch && "its hook goes on blocking although `active` is false",
  ].filter((fault) => typeof fault === "string");
}

/** A plugin with no state file to ask is taken at its command's word, for as long as it keeps to it. */
function isAdrift(history: History, run: LoopRun): boolean {
  const { loop, blocks, maxIterations, completionPromise } = run;
  if (loop || isRalph(run)) return false;
  const hasEnd = maxIterations ? blocks.length <= maxIterations : !!completionPromise;
  return !hasEnd && streaksIn(history, blocks).length > 0;
}

/** Sessions that race can lose each other's counts, but one session's blocks come one after the other. */
function isStuck(history: History, { loop, blocks }: LoopRun): boolean {
  if (!loop || loop.iteration === null || !(loop.status === "active" || wasTakenAway(loop))) return false;
  // A plugin may keep two files for one task, and count each block in only one of them.
  const isTwin = ({ path, prompt, owner }: Loop) =>
    path !== loop.path && prompt === loop.prompt && owner === loop.owner;
  if (!isOwnLoop(loop) && history.loops.some((other) => other.plugin === loop.plugin && isTwin(other)))
    return false;
  const counted = Math.max(loop.iteration, 1);
  return [...groupBy(blocks, ({ sessionId }) => sessionId).values()].some(
    (own) => own.filter(({ at }, index) => +at - +(own[index - 1]?.at ?? 0) > SAME_STOP_MS).length > counted,
  );
}

function fixesFor(history: History, run: LoopRun, isEndless: boolean): Fix[] {
  const { loop } = run;
  if (!loop) {
    const detail = "Press Esc in its session, then run the plugin's cancel command.";
    return [{ action: "manual", label: "Cancel the loop in its plugin", detail }];
  }
  const [label, detail] = !isEndless
    ? [
        "Give it work to do",
        "The client allows only so many blocks with no tool call between them. The next prompt restarts the loop.",
      ]
    : isStuck(history, run)
      ? [
          "Mend its counter",
          `In ${stateFileOf(loop)}, write the line as \`iteration: ${run.blocks.length + 1}\`, with the space.`,
        ]
      : [
          "Give it a limit",
          `In ${stateFileOf(loop)}, set \`max_iterations\` to the iteration at which it should end.`,
        ];
  return [cancelFix(loop), { action: "manual", label, detail }];
}
