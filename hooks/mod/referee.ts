import type { Choice, HooksDone, ModStop, Opening, Ruling } from "@/domain/loops/mod";
import type { Child, Client } from "./client";
import { scripts } from "./places";

/** A referee that is silent for this long is ended, and the session goes on without it. */
const PATIENCE_MS = 15_000;

export async function startReferee($: Client, project: string): Promise<Child> {
  const env = { CLAUDE_PROJECT_DIR: project };
  const { token } = await $.process.open({ argv: [`${scripts}/hookscope`, "mod"], env });
  return { token };
}

/** Sends a message and gives the reply, or undefined if the referee has failed. */
export async function tell($: Client, referee: Child, message: ModStop): Promise<Opening | undefined>;
export async function tell($: Client, referee: Child, message: HooksDone): Promise<Ruling | undefined>;
export async function tell($: Client, referee: Child, message: Choice): Promise<unknown>;
export async function tell($: Client, referee: Child, message: unknown): Promise<unknown> {
  try {
    await $.process.send({ ...referee, text: `${JSON.stringify(message)}\n` });
    let reply = "";
    while (!/\S.*\n/.test(reply)) {
      const piece = await hear($, referee);
      if ("exit" in piece) return undefined;
      if (piece.stream === "stdout") reply += piece.text;
    }
    return JSON.parse(reply);
  } catch {
    return undefined;
  }
}

/** It goes on to update the log, for which the session does not wait. */
export async function dismiss($: Client, referee: Child): Promise<void> {
  try {
    await $.process.end(referee);
    while (!("exit" in (await hear($, referee))));
  } catch {
    // It has gone already.
  }
}

function hear($: Client, referee: Child) {
  const timer = $.clock.after(PATIENCE_MS, () => void $.process.close(referee).catch(() => {}));
  return $.process.read(referee).finally(() => timer.cancel());
}
