import { Command } from "commander";
import { type ListOptions, pluginDirOption, projectFolder } from "@/cli/list";
import { say, sayJson } from "@/cli/output";
import { Refusal } from "@/domain/errors";
import { plural } from "@/domain/text/format";
import { type CheckResult, doctor } from "@/lib/actions/install/doctor/doctor";
import { projectRoot } from "@/lib/claude/sessions/project-root";
import { statOf } from "@/lib/platform/files";
import { placesOf } from "@/lib/runtime/context";

export const doctorCommand = new Command("doctor")
  .description("check hookscope's install, and everyone's hooks without running them")
  .option("--project <folder>", "the project to check, if not this one", projectFolder)
  .addOption(pluginDirOption())
  .option("--json", "print each check, as JSON Lines")
  .action(({ project, json, pluginDir }: ListOptions & { pluginDir?: string[] }) => {
    const places = placesOf(process.env);
    const here = process.cwd();
    const folder =
      project ?? (statOf(`${here}/.claude`) ? here : projectRoot(places.claude, places.env, null, here));
    if (!statOf(folder)?.isDirectory())
      throw new Refusal(`${folder} is not a folder. Give --project a project's.`);

    const verdicts = doctor(places, folder, pluginDir);
    const count = verdicts.flatMap(({ problems }) => problems).length;
    for (const verdict of verdicts) (json ? sayJson : sayVerdict)(verdict);
    const isPartial = verdicts.some(({ unchecked }) => unchecked.length > 0);
    const found = count > 0 ? plural(count, "problem") : "No problems";
    if (!json) {
      say(`\n${found}${isPartial ? " in what could be checked" : ""} for ${folder}.`);
      say("No hook of yours was run: `hookscope findings` tells what they did in sessions.");
    }
    if (count > 0) process.exitCode = 1;
  });

function sayVerdict({ status, claim, problems, unchecked, notes }: CheckResult): void {
  const indent = " ".repeat(9);
  const passed = unchecked.length > 0 ? "partly" : status;
  say(`${(status === "failed" ? "FAILED" : passed).padEnd(indent.length)}${claim}`);
  for (const { summary, fix } of problems) {
    say(`${indent}- ${summary}\n${indent}  ${fix.label}. ${fix.detail}`);
    if (fix.command) say(`${indent}  $ ${fix.command}`);
  }
  for (const note of notes) say(`${indent}- ${note}`);
  for (const what of unchecked) say(`${indent}- not checked: ${what}`);
}
