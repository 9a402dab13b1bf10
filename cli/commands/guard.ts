import { writeSync } from "node:fs";
import { text } from "node:stream/consumers";
import { Command } from "commander";
import * as z from "zod";
import { openAndUpgrade } from "@/cli/open";
import { type GuardedRun, referee } from "@/lib/actions/loops/guard/referee";
import { sweepGuardFiles } from "@/lib/actions/loops/guard/sweep";
import { pluginHookOf } from "@/lib/claude/loops/plugin-hook";

const stopSchema = z.object({
  hook_event_name: z.literal("Stop"),
  session_id: z.string(),
  cwd: z.string(),
  last_assistant_message: z.string().catch(""),
});

/** The referee that hooks/guard.sh starts beside a plugin's Stop hook, with the same input. */
export const guardCommand = new Command("guard")
  .argument("<run>")
  .argument("<command>")
  .action(async (run: string, command: string) => {
    const stop = stopSchema.parse(JSON.parse(await text(process.stdin)));
    const context = openAndUpgrade(process.env);
    const hook = pluginHookOf(context.claude, process.env.CLAUDE_PLUGIN_ROOT ?? "", command);
    const { session_id: sessionId, cwd, last_assistant_message: lastMessage } = stop;
    await referee(context, { run, sessionId, cwd, hook, lastMessage, rule });
    await context.update("running");
    sweepGuardFiles(context.home, run);
  });

const rule: GuardedRun["rule"] = (ruling) => {
  try {
    writeSync(1, `${ruling}\n`);
  } catch {
    // The shell needed no ruling, or was killed.
  }
};
