import { dirname } from "node:path";
import { removeGuardFiles } from "@/lib/actions/loops/guard/remove-files";
import { withoutOwnHooks } from "@/lib/claude/settings/edit";
import { readSettings, replaceSettings } from "@/lib/claude/settings/file";
import { readLedger } from "@/lib/claude/settings/installed";
import { withoutTap } from "@/lib/claude/settings/shell-prefix";
import type { HomePaths } from "@/lib/home/paths";
import { spoolObservation } from "@/lib/home/spool";
import { removeIfEmpty } from "@/lib/platform/remove";
import type { Context, Places } from "@/lib/runtime/context";
import { redactSettingsBackups } from "./back-up-settings";
import { drainRawPayloads } from "./drain-payloads";
import { editedFiles } from "./install";
import { removeMod } from "./install-mod";
import { removeScripts } from "./install-scripts";

export interface Uninstalled {
  /** The settings files that had our hooks. */
  files: string[];
  /** What was waiting to be stored and could not be, as a sentence. */
  loss?: string;
}

/** Takes our hooks out, and leaves what was recorded. It works without a database. */
export async function uninstall(
  places: Omit<Context, "db">,
  { project = process.cwd() }: { project?: string } = {},
): Promise<Uninstalled> {
  const files = removeRecorder(places, project);
  for (const path of files) logRemoval(places.home, path);
  redactSettingsBackups(places.home);
  return { files, loss: await drainRawPayloads(places) };
}

/** Takes our hooks out of every settings file that has them, and returns those files. */
export function removeRecorder(places: Places, project: string): string[] {
  const ledger = readLedger(places);
  const files = editedFiles(places, [project]);
  const plan = (file: string) => {
    const settings = readSettings(file);
    const blanks = ledger[file]?.blanks ?? {};
    return { settings, rest: withoutOwnHooks({ file, text: withoutTap(settings, blanks) }, blanks) };
  };
  // A file that is refused must be met before any other has changed.
  files.forEach(plan);

  const cleaned: string[] = [];
  for (const file of files) {
    // Planned afresh, since two of the names may lead to one file.
    const { settings, rest } = plan(file);
    if (rest === settings.text) continue;
    replaceSettings(settings, rest);
    cleaned.push(file);
  }
  removeMod(places);
  removeScripts(places);
  removeGuardFiles(places.home);
  for (const file of cleaned) if (ledger[file]?.madeFolder) removeIfEmpty(dirname(file));
  return cleaned;
}

function logRemoval(home: HomePaths, path: string): void {
  const summary = `Removed the recorder from ${path}`;
  try {
    spoolObservation(home, null, { kind: "action", data: { action: "uninstall", summary, path } });
  } catch {
    // A full or broken data folder is a reason to uninstall, and must not make it look as if that failed.
  }
}
