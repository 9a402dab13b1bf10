import { existsSync } from "node:fs";
import { Command } from "commander";
import { openAndUpgrade } from "@/cli/open";
import { say, warn } from "@/cli/output";
import { formatList } from "@/domain/text/format";
import { purge } from "@/lib/actions/install/purge";
import { uninstall } from "@/lib/actions/install/uninstall";
import { type Places, placesOf } from "@/lib/runtime/context";

export const uninstallCommand = new Command("uninstall")
  .description("take the recorder out of Claude Code's settings, in every scope")
  .option("--purge", "also delete everything that was recorded, the trash and the backups")
  .action(async (options: { purge?: boolean }) => {
    const places = placesOf(process.env);
    await (options.purge ? deleteData(places) : keepData(places));
    const { sessionFolders } = places.claude;
    if (existsSync(sessionFolders)) {
      say(`Session folders remain in ${sessionFolders}, since running sessions may be using them.`);
    }
  });

async function keepData(places: Places): Promise<void> {
  const refresh = async () => openAndUpgrade(places.env).refresh();
  const { files, loss } = await uninstall({ ...places, refresh });
  sayRemoved(files);
  if (loss) warn(loss);
  if (!existsSync(places.home.root)) return;
  say(`Recorded data, the trash and backups remain in ${places.home.root}.`);
  say("`hookscope uninstall --purge` deletes them.");
}

async function deleteData(places: Places): Promise<void> {
  const { home, claude } = places;
  const hadData = existsSync(home.root);
  const { files, sharedWith } = await purge(places);
  sayRemoved(files);
  if (sharedWith.length > 0) {
    say(`Deleted the history and the trash of ${claude.config} in ${home.root}.`);
    say(`Kept those of ${formatList(sharedWith)}, and all backups.`);
    say("To delete the rest, run this again with CLAUDE_CONFIG_DIR set to each.");
  } else if (hadData) say(`Deleted hookscope's data in ${home.root}.`);
  if (existsSync(home.settings)) say(`Kept ${home.settings}, so that a reinstall follows it.`);
}

function sayRemoved(files: readonly string[]): void {
  for (const file of files) say(`Removed the recorder from ${file}.`);
  if (files.length === 0) say("The recorder was not in any settings file.");
}
