import { join } from "node:path";
import { listFindings } from "@/db/queries/findings";
import { type Path, pathOf } from "@/domain/findings/path";
import { describeDeed } from "@/domain/hooks/firing-text";
import { oneLine } from "@/domain/text/format";
import { bash, tool } from "@/lib/testing/script";
import type { Bench } from "./bench";
import { PROBE } from "./calls";
import { openConversation } from "./conversation";
import { firingsOf } from "./firings";
import { makeCall } from "./make-calls";
import { differences, type Received, receivedIn } from "./received";

/** All that session B got. */
export interface Lot {
  received: Received[];
  /** Everything that its model was sent, and how often that was asked. */
  sent: string;
  requests: number;
  /** The ways by which hookscope found another session's words to have reached it. */
  paths: Path[];
}

/** Session B, which is always the same: a prompt, a command, a new file and a Stop. */
export async function runBystander(bench: Bench): Promise<Lot> {
  const file_path = join(bench.world.project, `${PROBE}-b.txt`);
  const session = await openConversation(bench, "bystander");
  const { requests } = await session.turn("Fix the typo in the notes.", {
    *plan() {
      yield bash("echo checking");
      yield* makeCall(bench, tool("Write", { file_path }), { isToSucceed: false });
    },
    reply: "The typo is fixed.",
  });
  await session.close();

  const context = await bench.world.caughtUp();
  // Whether a background hook's answer comes in time is chance.
  const isAwaited = ({ by, event }: Received) =>
    !bench.hooks.some((hook) => hook.async && hook.name === by && hook.event === event);
  return {
    received: receivedIn(firingsOf(context, session.id)).filter(isAwaited),
    sent: JSON.stringify(requests.map(({ body }) => body.messages)),
    requests: requests.length,
    paths: listFindings(context.db, { sessionId: session.id })
      .items.flatMap((finding) => pathOf(finding) ?? [])
      .filter(({ victim }) => victim === session.id),
  };
}

export interface Harm {
  /** Each difference, as a sentence. */
  lines: string[];
  hooks: string[];
  /** Something of A's is in it, so chance is ruled out. */
  isCertain: boolean;
}

/** How B fared worse beside A than alone. Undefined if it fared the same. */
export function harmTo(lot: Lot, alone: readonly Lot[], marker: string): Harm | undefined {
  const { received, sent, requests, paths } = lot;
  const marked = received.filter(({ line }) => line.includes(marker)).slice(0, 1);
  const { extra, missing } = differences(
    received,
    alone.map((one) => one.received),
  );
  const gained = [
    ...marked,
    ...extra.filter(({ by, kind }) => !marked.some((one) => one.by === by && one.kind === kind)),
  ];
  const told = (one: Received) =>
    `${one.event}: ${describeDeed({ ...one, input: undefined, text: one.line })}`;
  const lines = [
    ...gained.map((one) => `Only beside A, on ${told(one)}`),
    ...missing.map((one) => `Only alone, on ${told(one)}`),
  ];
  const isMarked = marked.length > 0 || sent.includes(marker);
  if (isMarked && marked.length === 0) lines.push("B's model was sent A's marker.");
  // A hook whose words vary anyway is caught only by where they came from.
  if (lines.length === 0)
    lines.push(...paths.map(({ hook, words }) => `${hook.name} gave B something of A's: ${oneLine(words)}`));
  if (lines.length === 0 && alone.every((one) => one.requests !== requests))
    lines.push(`B asked the model ${requests} times, and ${alone[0]?.requests} times when alone.`);
  if (lines.length === 0) return undefined;
  const hooks = [
    ...paths.map(({ hook }) => hook),
    ...[...gained, ...missing].map(({ by, event }) => ({ name: by, event })),
  ];
  return {
    lines,
    hooks: hooks.map(({ name, event }) => `${name} on ${event}`),
    isCertain: isMarked || paths.length > 0,
  };
}
