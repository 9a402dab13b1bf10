import { existsSync } from "node:fs";
import { Command, Option } from "commander";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { openAndUpgrade } from "@/cli/open";
import { say, warn } from "@/cli/output";
import { explain } from "@/db/faults";
import { messageOf } from "@/domain/errors";
import { plural } from "@/domain/text/format";
import { checkInstall } from "@/lib/actions/install/check-install";
import { sandboxProblem } from "@/lib/actions/install/doctor/sandbox-check";
import { type InstallOptions, type InstallPlan, install, planInstall } from "@/lib/actions/install/install";
import { tappedFiles, tapRisk, tapState } from "@/lib/actions/install/install-tap";
import { installsForGuard } from "@/lib/actions/install/remember-install";
import { folderFault } from "@/lib/claude/sessions/folder";
import { scopes, settingsFile } from "@/lib/claude/settings/edit";
import { modFolder, modModule } from "@/lib/claude/settings/own-mod";
import { tapLimit } from "@/lib/claude/settings/shell-prefix";
import { slashCommandAuthor, slashCommandFile, slashCommands } from "@/lib/claude/settings/slash-commands";
import { OLDEST_CLIENT } from "@/lib/claude/versions";
import { rescueForgotten } from "@/lib/ingest/retention/forgotten";
import { type Places, placesOf } from "@/lib/runtime/context";

export const installCommand = new Command("install")
  .description("add the recorder to Claude Code's settings")
  .addOption(new Option("--scope <scope>", "which settings file").choices(scopes).default("user"))
  .option("--tap", "also record every other hook's input, output and time")
  .option("--no-tap", "switch the tap off, and with it the loop guard")
  .option("--guard", "keep a loop's Stop hook out of other sessions; implies --tap")
  .option("--no-guard", "switch the loop guard off")
  .option("--export-session-id", "give the Bash tool CLAUDE_SESSION_ID, which nested clients' hooks inherit")
  .option("--no-export-session-id", "stop exporting CLAUDE_SESSION_ID")
  .option("--notices", "tell a session that it is captured, or that a safety hook is failing (the default)")
  .option("--no-notices", "give no notices in sessions' terminals")
  .option("--force", "write the tap even into settings that other machines or containers may share")
  .option("--dry-run", "print the change as a diff, and write nothing")
  .action(async ({ dryRun, ...options }: InstallOptions & { dryRun?: boolean }) => {
    const places = placesOf(process.env);
    const run = (options: InstallOptions) => (dryRun ? preview : apply)(places, options);
    // The loop guard is one switch, so the taps that it brought go from every file.
    const elsewhere = (options.guard === false ? installsForGuard(places) : []).filter(
      ({ scope, project }) =>
        settingsFile(places.claude, scope, project) !==
        settingsFile(places.claude, options.scope, process.cwd()),
    );
    const plan = run(options);
    for (const target of elsewhere) run({ ...target, guard: false, isSwitch: true });
    if (!dryRun) describeSwitches(places, plan, options);
    if (plan.tap) (dryRun ? warn : say)(tapRisk(places, plan.file));
    warnOfLimits(places, plan);
    if (!dryRun) await upgradeData(places);
  });

/** An upgrade is not done while old secrets are stored. The hooks work all the same, so a failure only warns. */
async function upgradeData({ env, home }: Places): Promise<void> {
  if (!existsSync(home.database)) return;
  try {
    await openAndUpgrade(env).update("running");
  } catch (error) {
    warn(`The recorded data could not be brought up to date: ${messageOf(explain(error, home.database))}`);
  }
}

function preview(places: Places, options: InstallOptions): InstallPlan {
  const plan = planInstall(places, options);
  const { file, before, after } = plan;
  const patch = createTwoFilesPatch(file, file, before, after, undefined, undefined, {
    headerOptions: FILE_HEADERS_ONLY,
  });
  say(plan.changed ? patch.replaceAll("\r\n", "\n").trimEnd() : `${file} is up to date.`);
  return plan;
}

function apply(places: Places, options: InstallOptions): InstallPlan {
  const done = install(places, options);
  rescueForgotten(places.home);
  const client = done.clientVersion ? ` of Claude Code ${done.clientVersion}` : "";
  const what = `${plural(done.events.length, "event")}${client}, through ${done.file}`;
  const { faults, isVoid, unchecked } = checkInstall(places, options.scope, done);
  if (isVoid) {
    say(`The recorder is in ${done.file}, but nothing will be recorded through it yet.`);
    process.exitCode = 1;
  } else if (done.recorder)
    say(done.changed ? `Recording ${what}.` : `Already recording ${what}. The scripts are up to date.`);
  else if (done.changed) say(`Removed the tap from ${done.file}, and the recorder that came with it.`);
  else say(`Left ${done.file} without the recorder. \`hookscope install\` with no switch adds it.`);
  if (done.backup) say(`The file as it was, less its secrets: ${done.backup}`);
  if (faults) warn(`${faults.summary} ${faults.fix.label}.`);
  if (unchecked) say(`Not checked: whether Claude Code accepts the rest of that file (${unchecked}).`);
  if (done.recorder && done.changed && existsSync(modModule(places.claude)))
    say(`A mod, in ${modFolder(places.claude)}, asks before another session's loop takes one over.`);
  if (done.recorder && done.changed && !isVoid)
    say("Start a session, then run `hookscope` to open the console.");
  return done;
}

function describeSwitches(
  places: Places,
  plan: InstallPlan,
  { tap, guard, exportSessionId, notices }: InstallOptions,
): void {
  if (plan.tap || (tap ?? guard) !== undefined) say(describeTap(places));
  if (notices !== undefined) say(`Notices in the terminal are ${notices ? "on" : "off"}.`);
  if (exportSessionId !== undefined) {
    say(
      `Sessions that start from now on ${exportSessionId ? "get" : "get no"} CLAUDE_SESSION_ID in the Bash tool.`,
    );
  }
}

function describeTap(places: Places): string {
  const { tap, guard } = tapState(places);
  if (!tap) return "The tap and the loop guard are off.";
  return `The tap is on, through ${tappedFiles(places).join(" and ")}. The loop guard is ${guard ? "on" : "off"}.`;
}

function warnOfLimits(places: Places, { clientVersion, tap }: InstallPlan): void {
  const { claude } = places;
  const limit = tap && clientVersion && tapLimit(clientVersion);
  if (limit) warn(limit);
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
  const sandbox = sandboxProblem(places, process.cwd());
  if (sandbox) warn(`${sandbox.summary} ${sandbox.fix.detail}`);
  const fault = folderFault(claude.sessionFolders);
  if (fault) {
    warn(
      `${claude.sessionFolders} ${fault}, so sessions will get no folder. Set HOOKSCOPE_SESSIONS_DIR to a folder of your own, and install again.`,
    );
  }
}
