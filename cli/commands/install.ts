import { Command, Option } from "commander";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { say, warn } from "@/cli/output";
import { type Places, placesOf } from "@/lib/actions/context";
import { type InstallPlan, install, planInstall } from "@/lib/actions/install";
import { folderFault } from "@/lib/claude/session-folder";
import { type Scope, scopes } from "@/lib/claude/settings";
import { slashCommandAuthor, slashCommandFile, slashCommands } from "@/lib/claude/slash-commands";
import { OLDEST_CLIENT } from "@/lib/claude/versions";
import { plural } from "@/lib/text/format";

export const installCommand = new Command("install")
  .description("add the recorder to Claude Code's settings")
  .addOption(new Option("--scope <scope>", "which settings file").choices(scopes).default("user"))
  .option("--dry-run", "print the change as a diff, and write nothing")
  .action(({ scope, dryRun }: { scope: Scope; dryRun?: boolean }) => {
    const places = placesOf(process.env);
    const plan = dryRun ? preview(places, scope) : apply(places, scope);
    warnOfLimits(places, plan);
  });

function preview(places: Places, scope: Scope): InstallPlan {
  const plan = planInstall(places, { scope });
  const { file, before, after } = plan;
  const patch = createTwoFilesPatch(file, file, before, after, undefined, undefined, {
    headerOptions: FILE_HEADERS_ONLY,
  });
  say(plan.changed ? patch.replaceAll("\r\n", "\n").trimEnd() : `${file} is up to date.`);
  return plan;
}

function apply(places: Places, scope: Scope): InstallPlan {
  const done = install(places, { scope });
  const client = done.clientVersion ? ` of Claude Code ${done.clientVersion}` : "";
  const what = `${plural(done.events.length, "event")}${client}, through ${done.file}`;
  say(done.changed ? `Recording ${what}.` : `Already recording ${what}. The scripts are up to date.`);
  if (done.backup) say(`The file as it was: ${done.backup}`);
  if (done.changed) say("Start a session, then run `hookscope` to open the console.");
  return done;
}

function warnOfLimits({ claude }: Places, { clientVersion }: InstallPlan): void {
  if (!clientVersion) {
    warn(
      `Claude Code was not found, so these are only the events that ${OLDEST_CLIENT} knows. For the rest, put \`claude\` on PATH or set HOOKSCOPE_CLAUDE, and install again.`,
    );
  }
  for (const name of slashCommands.filter((name) => slashCommandAuthor(claude, name) === "user")) {
    warn(
      `${slashCommandFile(claude, name)} is not hookscope's, so /hookscope:${name} stays your own command.`,
    );
  }
  const fault = folderFault(claude.sessionFolders);
  if (fault) {
    warn(
      `${claude.sessionFolders} ${fault}, so sessions will get no folder. Set HOOKSCOPE_SESSIONS_DIR to a folder of your own, and install again.`,
    );
  }
}
