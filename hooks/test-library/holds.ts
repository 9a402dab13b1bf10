import { hold } from "@/lib/testing/script";
import type { Hold, Step } from "./types";

const abandonments = new WeakMap<object, (error: unknown) => void>();

export function holdStep(reply: Step): Hold {
  const held = hold();
  const step = () => held().then(() => reply);
  const abandoned = new Promise<never>((_, reject) => abandonments.set(step, reject));
  const reached = Promise.race([held.reached, abandoned]);
  // A test need not ask.
  reached.catch(() => {});
  return Object.assign(step, { reached, release: held.release });
}

/** Whoever still waits for a hold of this script would wait for ever. */
export function abandonHolds(script: readonly Step[], error: unknown): void {
  for (const step of script) if (typeof step === "function") abandonments.get(step)?.(error);
}
