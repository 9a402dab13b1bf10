import { spawn } from "node:child_process";
import { Command } from "commander";
import { caughtUp } from "@/cli/context";
import { say, warn } from "@/cli/output";
import { cancelLoop } from "@/lib/actions/cancel-loop";
import { type Cancellation, holdCancellation } from "@/lib/actions/cancel-loop-hold";
import { homePaths } from "@/lib/home/paths";
import { shortId } from "@/lib/text/format";

export const loopCommand = new Command("loop").description("act on a loop");

loopCommand
  .command("cancel")
  .description("end a loop, for its owner and for any session that it has captured")
  .argument("<id>", "an id from `hookscope loops`")
  .action(async (id: string) => {
    const cancelled = await cancelLoop(await caughtUp({}), id);
    holdInBackground(cancelled);
    say(cancelled.summary);
    say(`${cancelled.loop.path} is in the trash. To undo: hookscope restore ${shortId(cancelled.trashId)}`);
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

/** A Stop hook that has read the state file may write it back long after this command has exited. */
function holdInBackground({ trashId, iteration }: Cancellation): void {
  const args = [...process.argv.slice(1, 2), "loop", "hold", "--", trashId, String(iteration ?? "")];
  spawn(process.execPath, args, { detached: true, stdio: "ignore" })
    .on("error", ({ message }) =>
      warn(`Cannot watch for the loop's return (${message}). Check \`hookscope loops\`.`),
    )
    .unref();
}
