import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "@/domain/errors";
import { formatDuration, plural } from "@/domain/text/format";
import type { Failure } from "./answer";
import type { Backend } from "./backend";
import type { Span } from "./span";

export interface CourierOptions {
  /** The backend's, for messages. */
  name: string;
  /** How much time may be lost to failures in all. With a limit, a failure that will not pass is final. */
  patienceMs: number;
  warn(message: string): void;
}

export type Courier = ReturnType<typeof createCourier>;

const BACKOFF = { firstMs: 1000, mostMs: 30_000 };
const LONGEST_WAIT_MS = 3_600_000;

/** Sends spans until the backend has accepted them, or patience runs out. */
export function createCourier(backend: Backend, { name, patienceMs, warn }: CourierOptions) {
  const totals = { sent: 0, rejected: 0 };
  let leftMs = patienceMs;
  let reported: string | undefined;

  function report({ reason }: Failure): void {
    if (reason !== reported) warn(`${name} ${reason}. Trying again.`);
    reported = reason;
  }

  const giveUp = (why: string) =>
    new Refusal(`${why} Gave up after ${plural(totals.sent, "span")}. The rest waits for the next run.`);

  async function deliver(spans: Span[]): Promise<void> {
    for (let backoffMs = BACKOFF.firstMs; ; backoffMs = Math.min(2 * backoffMs, BACKOFF.mostMs)) {
      const began = performance.now();
      const { answer, setback } = await backend.send(spans, Math.max(leftMs, BACKOFF.firstMs));
      if (setback || !answer.accepted) leftMs -= performance.now() - began;
      if (setback) report(setback);

      if (answer.accepted) {
        const { rejected, message } = answer;
        totals.sent += spans.length;
        totals.rejected += rejected;
        const what =
          rejected > 0 ? `rejected ${rejected} of ${plural(spans.length, "span")} for good` : "warns";
        if (rejected > 0 || message) warn(`${name} ${what}${message ? `: ${message}` : "."}`);
        if (reported && !setback) warn(`${name} accepts spans again.`);
        if (!setback) reported = undefined;
        return;
      }
      if (answer.tooLarge && spans.length > 1) {
        const half = spans.length >> 1;
        await deliver(spans.slice(0, half));
        return deliver(spans.slice(half));
      }

      const { passing, retryAfterMs } = answer;
      // An attempt that patience cut short says less than the one before.
      const reason = (leftMs <= 0 && reported) || answer.reason;
      const waitMs = Math.min(Math.max(retryAfterMs ?? 0, backoffMs), LONGEST_WAIT_MS);
      if (waitMs >= leftMs || (!passing && patienceMs < Infinity)) {
        const asked = retryAfterMs ? `, and asks for a pause of ${formatDuration(retryAfterMs)}` : "";
        throw giveUp(`${name} ${reason}${asked}.`);
      }
      report(answer);
      leftMs -= waitMs;
      await sleep(waitMs);
    }
  }

  return {
    totals,
    deliver,
    /** Waits for another forwarder, which takes of the same patience. */
    async waitFor(isMyTurn: () => boolean): Promise<void> {
      while (!isMyTurn()) {
        if (leftMs <= 0) throw giveUp(`Another \`hookscope forward\` is still sending to ${name}.`);
        const began = performance.now();
        await sleep(100);
        leftMs -= performance.now() - began;
      }
    },
  };
}
