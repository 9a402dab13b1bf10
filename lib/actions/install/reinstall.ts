import { foldersWithSettings } from "@/db/queries/settings";
import { Refusal } from "@/domain/errors";
import { scopes, settingsFile } from "@/lib/claude/settings/edit";
import type { Context } from "@/lib/runtime/context";
import { refuseIfVoid } from "./check-install";
import { install } from "./install";

/** Puts our hooks back into the user's settings file, or into that of a known project. */
export async function reinstall(context: Context, file: string): Promise<string> {
  const projects = ["", ...foldersWithSettings(context.db).map(({ folder }) => folder)];
  const target = projects
    .flatMap((project) => scopes.map((scope) => ({ scope, project })))
    .find(
      ({ scope, project }) =>
        (project || scope === "user") && settingsFile(context.claude, scope, project) === file,
    );
  if (!target)
    throw new Refusal(`${file} is no settings file that hookscope knows. Run \`hookscope install\`.`);
  refuseIfVoid(context, target.scope, install(context, target));
  await context.refresh();
  return `Recording again, through ${file}.`;
}
