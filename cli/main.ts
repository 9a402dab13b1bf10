import { Command, CommanderError } from "commander";
import { explain } from "@/db/faults";
import { codeOf, messageOf, Refusal } from "@/domain/errors";
import { homePaths } from "@/lib/home/paths";
import { description, version } from "@/package.json";
import { demoCommand } from "./commands/demo";
import { doctorCommand } from "./commands/doctor";
import { drainCommand } from "./commands/drain";
import { emitCommand } from "./commands/emit";
import { eventsCommand } from "./commands/events";
import { exportCommand } from "./commands/export";
import { findingsCommand } from "./commands/findings";
import { forgetCommand } from "./commands/forget";
import { forwardCommand } from "./commands/forward";
import { guardCommand } from "./commands/guard";
import { hooksCommand } from "./commands/hooks";
import { importCommand } from "./commands/import";
import { installCommand } from "./commands/install";
import { loopCommand } from "./commands/loop";
import { loopsCommand } from "./commands/loops";
import { modCommand } from "./commands/mod";
import { noticesCommand } from "./commands/notices";
import { reapCommand } from "./commands/reap";
import { reaperCommand } from "./commands/reaper";
import { rebuildCommand } from "./commands/rebuild";
import { releaseCommand } from "./commands/release";
import { restoreCommand } from "./commands/restore";
import { serveByDefault, serveCommand } from "./commands/serve";
import { sessionsCommand } from "./commands/sessions";
import { statusCommand } from "./commands/status";
import { taskCommand } from "./commands/task";
import { tasksCommand } from "./commands/tasks";
import { testCommand } from "./commands/test";
import { trashCommand } from "./commands/trash";
import { uninstallCommand } from "./commands/uninstall";
import { whyCommand } from "./commands/why";
import { titled } from "./names";
import { warn } from "./output";

const program = new Command("hookscope").description(description).version(version);
program.addCommand(serveCommand);
program.addCommand(demoCommand);
program.addCommand(installCommand);
program.addCommand(uninstallCommand);
program.addCommand(sessionsCommand);
program.addCommand(eventsCommand);
program.addCommand(findingsCommand);
program.addCommand(loopsCommand);
program.addCommand(loopCommand);
program.addCommand(tasksCommand);
program.addCommand(taskCommand);
program.addCommand(hooksCommand);
program.addCommand(whyCommand);
program.addCommand(testCommand);
program.addCommand(releaseCommand);
program.addCommand(emitCommand);
program.addCommand(reapCommand);
program.addCommand(trashCommand);
program.addCommand(restoreCommand);
program.addCommand(doctorCommand);
program.addCommand(statusCommand);
program.addCommand(exportCommand);
program.addCommand(importCommand);
program.addCommand(forwardCommand);
program.addCommand(forgetCommand);
program.addCommand(rebuildCommand);
program.addCommand(guardCommand, { hidden: true });
program.addCommand(modCommand, { hidden: true });
program.addCommand(drainCommand, { hidden: true });
program.addCommand(noticesCommand, { hidden: true });
program.addCommand(reaperCommand, { hidden: true });

program.hook("preAction", () => {
  if (process.platform !== "win32") return;
  throw new Refusal(
    "Native Windows is not supported, since the hooks are POSIX shell scripts. Run Claude Code and hookscope inside WSL.",
  );
});

/** Commander would exit 1 on wrong usage, and does not pass this setting to commands that it is given. */
function throwOnUsage(command: Command): void {
  command.exitOverride().showHelpAfterError("Add --help for usage.");
  command.commands.forEach(throwOnUsage);
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const message = messageOf(explain(error, homePaths(process.env).database));
  warn(`hookscope: ${error instanceof Refusal ? titled(message) : message}`);
  return 1;
}

// The reader has seen enough, as in `hookscope events | head`.
process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : exitCodeOf(error)));

throwOnUsage(program);
program.parseAsync(serveByDefault(process.argv.slice(2)), { from: "user" }).catch((error: unknown) => {
  process.exitCode = exitCodeOf(error);
});
