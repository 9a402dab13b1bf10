import { groupBy, sum } from "@/domain/collections";
import type { EventRow } from "@/domain/events/event";
import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { shortNameOf } from "@/domain/hooks/name";
import { oneLine, plural, shortId } from "@/domain/text/format";
import { type Block, tokensAfter } from "@/lib/findings/analysis/turns";
import type { Draft } from "@/lib/findings/rule";
import { whyOutOfReach } from "./isolation";
import { streaksIn } from "./streaks";

/** A Stop hook that is no loop's, and that the client has overridden or never gets to. */
export function hookRunaway(
  history: History,
  name: string,
  all: readonly Block[],
  overrides: Map<Block, EventRow>,
): Draft | undefined {
  const streaks = streaksIn(history, all);
  const going = streaks.filter(({ isGoing }) => isGoing);
  const faulty = new Set([...streaks.flatMap(({ blocks }) => blocks), ...overrides.keys()]);
  const block = going.at(-1)?.blocks.at(-1) ?? all.findLast((block) => faulty.has(block));
  if (!block) return undefined;

  const sessions = new Set(all.flatMap((block) => (faulty.has(block) ? block.sessionId : [])));
  const blocks = all.filter(({ sessionId }) => sessions.has(sessionId));
  const override = overrides.get(block);
  const { command, reason } = block.data;
  const sessionId = block.sessionId ?? "";
  const hook = command ? `The Stop hook \`${shortNameOf({ command })}\`` : "A Stop hook";
  const [will, keeps] = going.length > 0 ? ["will", "keeps"] : ["would", "kept"];
  const how = override
    ? ", until the client overrode it"
    : `: it ${keeps} blocking with "${oneLine(reason, 80)}", and a tool call in between ${keeps} the client from overriding it`;
  const awaitsNextStop =
    !!override &&
    history.session(sessionId)?.status === "live" &&
    history.rows(["Stop"], { sessionId, from: override.at }).length === 0;
  const detail = "Have the hook exit 0 when its input has `stop_hook_active: true`.";
  return {
    identity: `hook ${name}`,
    open: going.length > 0 || awaitsNextStop,
    summary: `${hook} ${will} not let session ${shortId(sessionId)} stop${how}. ${costOf(history, blocks)}`,
    hook: command,
    story: [
      { text: `The hook kept blocking with "${oneLine(reason, 80)}".`, event: block },
      { text: "The client overrode the hook and ended the turn.", event: override },
    ],
    repeats: blocks,
    fixes: [
      ...going.flatMap((streak) => releaseFixes(history, streak.sessionId)),
      { action: "manual", label: "Give the hook a way out", detail },
    ],
  };
}

function releaseFixes(history: History, sessionId: string): Fix[] {
  if (whyOutOfReach(history, sessionId)) return [];
  const detail = "It stops at its next Stop. The hook stays as it is, and can hold it again.";
  return [{ action: "release", sessionId, label: `Let ${shortId(sessionId)} stop once`, detail }];
}

export function costOf(history: History, blocks: readonly Block[]): string {
  const bySession = [...groupBy(blocks, ({ sessionId }) => sessionId ?? "")];
  const tokens = sum(bySession.map(([sessionId, own]) => tokensAfter(history, sessionId, own)));
  return `So far: ${plural(blocks.length, "block")} and ${plural(tokens, "token")}.`;
}
