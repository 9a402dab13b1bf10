import { Command, CommanderError } from "commander";
import { codeOf, messageOf } from "@/lib/text/refusal";
import { description, version } from "@/package.json";
import { installCommand } from "./commands/install";
import { serveByDefault, serveCommand } from "./commands/serve";
import { uninstallCommand } from "./commands/uninstall";
import { warn } from "./output";

const program = new Command("hookscope").description(description).version(version);
program.addCommand(serveCommand);
program.addCommand(installCommand);
program.addCommand(uninstallCommand);

/** Commander would exit 1 on wrong usage, and does not pass this setting to commands that it is given. */
function throwOnUsage(command: Command): void {
  command.exitOverride().showHelpAfterError("Add --help for usage.");
  command.commands.forEach(throwOnUsage);
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  warn(`hookscope: ${messageOf(error)}`);
  return 1;
}

// The reader has seen enough, as in `hookscope events | head`.
process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : exitCodeOf(error)));

throwOnUsage(program);
program.parseAsync(serveByDefault(process.argv.slice(2)), { from: "user" }).catch((error: unknown) => {
  process.exitCode = exitCodeOf(error);
});
