import { spawn } from "node:child_process";
import { json } from "node:stream/consumers";
import { Command, InvalidArgumentError } from "commander";
import * as z from "zod";
import { caughtUp } from "@/cli/context";
import { titled } from "@/cli/names";
import { say, sayJson, warn } from "@/cli/output";
import { isOwnLoop } from "@/domain/loops/own-loop";
import { shortId } from "@/domain/text/format";
import { runsIn } from "@/lib/actions/install/install";
import { type Cancelled, cancelLoop } from "@/lib/actions/loops/cancel";
import { type Cancellation, holdCancellation } from "@/lib/actions/loops/hold-cancellation";
import { isolateLoop } from "@/lib/actions/loops/isolate";
import { runSlashCommand } from "@/lib/actions/loops/run-slash-command";
import { describeTerms, endlessWarning, parseLimit, startLoop } from "@/lib/actions/loops/start";
import { claimTicket } from "@/lib/claude/loops/own-loop";
import { currentSession } from "@/lib/claude/sessions/current";
import { homePaths } from "@/lib/home/paths";
import { placesOf } from "@/lib/runtime/context";

export const loopCommand = new Command("loop").description("start a loop, or act on one");

interface StartOptions {
  maxIterations?: number;
  completionPromise?: string;
  session?: string;
}

loopCommand
  .command("start")
  .description("start a loop that only its own session feels")
  .argument("<prompt...>", "what the session is told each time that it tries to stop")
  .option("--max-iterations <n>", "end after this many turns, the current one included", wholeNumber)
  .option("--completion-promise <text>", "end when the model replies with <promise>TEXT</promise>")
  .option("--session <id>", "the owner (default: the session that runs this)")
  .action((words: string[], { session, ...terms }: StartOptions) => {
    const { env } = process;
    const places = placesOf(env);
    const sessionId = session ?? currentSession(places.claude, env) ?? null;
    const loop = startLoop(places, { ...terms, prompt: words.join(" "), sessionId, cwd: process.cwd() });

    const { loopId, declaredOwner: owner } = loop;
    say(owner ? `Started loop ${loopId} in session ${owner}.` : `${claimTicket(loopId)}.`);
    say(describeTerms(loop));
    const warning = endlessWarning(loop);
    if (warning) warn(warning);
    if (!runsIn(places, loop.folder)) {
      warn("Warning: hookscope's Stop hook is not installed, so nothing drives it. Run `hookscope install`.");
    }
  });

loopCommand
  .command("isolate")
  .description("carry another plugin's loop on in its owner alone, which frees any other session")
  .argument("<id>", "an id from `hookscope loops`")
  .action(async (id: string) => finish(await isolateLoop(await caughtUp({}), id)));

loopCommand
  .command("cancel")
  .description("end a loop, for its owner and for any session that it has captured")
  .argument("<id>", "an id from `hookscope loops`")
  .action(async (id: string) => finish(await cancelLoop(await caughtUp({}), id)));

const submissionSchema = z.object({ session_id: z.string(), cwd: z.string(), prompt: z.string() });

// The recorder runs this, with UserPromptSubmit's payload, for our slash commands.
loopCommand.command("slash", { hidden: true }).action(async () => {
  const { session_id: sessionId, ...submission } = submissionSchema.parse(await json(process.stdin));
  const answer = await runSlashCommand(placesOf(process.env), { sessionId, ...submission });
  if (answer) sayJson(answer);
});

loopCommand
  .command("hold <trash-id> [iteration]", { hidden: true })
  .action((trashId: string, iteration?: string) =>
    holdCancellation(
      homePaths(process.env),
      { trashId, iteration: iteration ? Number(iteration) : null },
      { persistent: true },
    ),
  );

function wholeNumber(text: string): number {
  const limit = parseLimit(text);
  if (limit === undefined) throw new InvalidArgumentError("It must be a whole number; 0 is no limit.");
  return limit;
}

function finish(removed: Cancelled): void {
  if (!isOwnLoop(removed.loop)) holdInBackground(removed);
  say(titled(removed.summary));
  say(`${removed.loop.path} is in the trash. To undo: hookscope restore ${shortId(removed.trashId)}`);
}

/** A Stop hook that has read the state file may write it back long after this command has exited. */
function holdInBackground({ trashId, iteration }: Cancellation): void {
  const args = [...process.argv.slice(1, 2), "loop", "hold", "--", trashId, String(iteration ?? "")];
  spawn(process.execPath, args, { detached: true, stdio: "ignore" })
    .on("error", ({ message }) =>
      warn(`Cannot watch for the loop's return (${message}). Check \`hookscope loops\`.`),
    )
    .unref();
}
