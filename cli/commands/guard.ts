import { closeSync, openSync, writeSync } from "node:fs";
import { devNull } from "node:os";
import { text } from "node:stream/consumers";
import { Command } from "commander";
import * as z from "zod";
import { foreseeHijack } from "@/lib/actions/guard";
import { openContext } from "@/lib/actions/open";
import { spoolFact } from "@/lib/home/spool";

/** A session is waiting to stop. Past this, its hook runs as it would without the guard. */
const PATIENCE_MS = 5000;

const stopSchema = z.object({ hook_event_name: z.literal("Stop"), session_id: z.string(), cwd: z.string() });

/** What hooks/guard.sh asks, with a Stop's payload as input. Only the answer `prevent` keeps the hook from running. */
export const guardCommand = new Command("guard").argument("<command>").action(async (command: string) => {
  const patience = setTimeout(() => process.exit(1), PATIENCE_MS).unref();
  const { session_id: sessionId, cwd } = stopSchema.parse(JSON.parse(await text(process.stdin)));
  const context = openContext(process.env);
  await context.ingest.readSpool();
  clearTimeout(patience);

  const prevention = foreseeHijack(context, { sessionId, cwd, command });
  if (prevention) spoolFact(context.home, sessionId, { kind: "hijack.prevented", data: prevention });
  answer(prevention ? "prevent" : "run");
  await context.ingest.poll();
});

/** The shell waits for the end of our output and not for our exit. Node expects descriptor 1 to stay taken. */
function answer(verdict: string): void {
  writeSync(1, verdict);
  closeSync(1);
  openSync(devNull, "w");
}
