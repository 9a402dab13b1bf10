// The entry of forward.cjs. Everything of OpenTelemetry is in that bundle, and only `hookscope forward` loads it.
import { setTimeout as sleep } from "node:timers/promises";
import { plural } from "@/domain/text/format";
import { openBackend } from "@/lib/actions/forward/backend";
import { createCourier } from "@/lib/actions/forward/courier";
import { destinationOf } from "@/lib/actions/forward/destination";
import { createForwarder } from "@/lib/actions/forward/forward";
import { follow } from "@/lib/runtime/follow";
import { version } from "@/package.json";
import { caughtUp } from "./context";
import { say, warn } from "./output";

export interface Options {
  once?: boolean;
  content?: boolean;
}

/** Counted from the start, and short of the 30 s that the manual promises. A long import leaves the least. */
const PATIENCE = { mostMs: 22_000, leastMs: 10_000 };
/** News waits this long, so that what the transcript adds to a run goes in the same span. */
const SETTLE_MS = 2000;

export async function forward({ once = false, content = false }: Options): Promise<void> {
  const destination = destinationOf(process.env);
  const { name, key } = destination;
  const backend = openBackend(destination, version);
  const context = await caughtUp();
  const courier = createCourier(backend, {
    name,
    patienceMs: once ? Math.max(PATIENCE.mostMs - performance.now(), PATIENCE.leastMs) : Infinity,
    warn: (message) => warn(`hookscope: ${message}`),
  });
  const forwarder = createForwarder(context, courier, { key, content, unfinished: once });

  if (once) {
    await forwarder.forward(forwarder.head());
    const { sent, rejected } = courier.totals;
    const lost = rejected > 0 ? `, which rejected ${rejected}` : "";
    return say(sent === 0 ? `Nothing new for ${name}.` : `Sent ${plural(sent, "span")} to ${name}${lost}.`);
  }

  say(`Forwarding to ${name}, ${content ? "with" : "without"} content. Press Ctrl-C to stop.`);
  let reported: string | null = null;
  follow(context, context, ({ recordingError }) => {
    if (recordingError && recordingError !== reported) warn(`hookscope: ${recordingError}`);
    reported = recordingError;
  });
  for (let settled = forwarder.head(); ; ) {
    await forwarder.forward(settled);
    settled = forwarder.head();
    await sleep(SETTLE_MS);
  }
}
