import { join } from "node:path";
import { createInterface } from "node:readline";
import { Command } from "commander";
import * as z from "zod";
import { openAndUpgrade } from "@/cli/open";
import { HEARTBEAT_MS } from "@/domain/loops/mod";
import { sweepGuardFiles } from "@/lib/actions/loops/guard/sweep";
import { refereeStop } from "@/lib/actions/loops/mod/referee";
import { guardFolder } from "@/lib/home/guard-files";

const stopSchema = z.object({
  sessionId: z.string(),
  cwd: z.string(),
  lastMessage: z.string(),
  paths: z.array(z.string()),
  mayAct: z.boolean(),
});

const doneSchema = z.object({
  result: z.object({
    block: z.string().optional(),
    additionalContext: z.array(z.string()).optional(),
    preventContinuation: z.literal(true).optional(),
  }),
  hasOtherMods: z.boolean(),
});

const choiceSchema = z.enum(["stop", "join", "unanswered"]);

/** The referee that the mod starts at a Stop. domain/loops/mod.ts has what they say. */
export const modCommand = new Command("mod").action(async () => {
  const lines = createInterface(process.stdin)[Symbol.asyncIterator]();
  let heartbeat: NodeJS.Timeout | undefined;

  async function hear<Message>(schema: z.ZodType<Message>): Promise<Message | undefined> {
    const { value, done } = await lines.next();
    if (done) return undefined;
    heartbeat = setInterval(() => process.stdout.write("\n"), HEARTBEAT_MS).unref();
    return schema.parse(JSON.parse(value));
  }
  function say(message: object): void {
    clearInterval(heartbeat);
    process.stdout.write(`${JSON.stringify(message)}\n`);
  }
  const exchange =
    <Reply>(schema: z.ZodType<Reply>) =>
    (message: object) => {
      say(message);
      return hear(schema);
    };

  // A client that has exited is no reason to leave a state file as its hook left it.
  process.stdout.removeAllListeners("error").on("error", () => {});
  try {
    const stop = await hear(stopSchema);
    if (!stop) return;
    const context = openAndUpgrade(process.env);
    const run = join(guardFolder(context.home, "runs"), `${process.pid}-${Date.now()}`);
    const mod = { open: exchange(doneSchema), rule: exchange(choiceSchema), dismiss: say };
    await refereeStop(context, { ...stop, run }, mod);
    sweepGuardFiles(context.home, run);
    await context.update("running");
  } finally {
    process.stdin.destroy();
  }
});
